// Every status has a word and a sign as well as a colour.

import { h } from "../dom.js";
import { t } from "../language.js";
import { icon } from "./icons.js";

const status = (tone, sign, label) => ({ tone, sign, label });

export const CELL_STATUSES = {
  MISSING: status("absent", "absent", t("Missing", "Не сдано")),
  IN_WORK: status("busy", "clock", t("In work", "В работе")),
  NEEDS_CHECK: status("warn", "warning", t("Needs a check", "Нужна проверка")),
  RECOGNIZED: status("plain", "tick", t("Recognised", "Распознано")),
  CONFIRMED: status("good", "lock", t("Confirmed", "Подтверждено")),
};

export const FILE_STATUSES = {
  SENDING: status("busy", "upload", t("Sending", "Отправляется")),
  REJECTED: status("bad", "failure", t("Not accepted", "Не принят")),
  DELETED: status("past", "close", t("Deleted", "Удалён")),
  UPLOADED: status("busy", "clock", t("In the queue", "В очереди")),
  PROCESSING: status("busy", "clock", t("Being read", "Распознаётся")),
  PROCESSED: status("plain", "tick", t("Processed", "Обработан")),
  SUPERSEDED: status("past", "history", t("Replaced", "Заменён")),
  ERROR: status("bad", "failure", t("Error", "Ошибка")),
};

export const PAIR_STATUSES = {
  DIFFERENT: status("bad", "unequal", t("Differs", "Расхождение")),
  MISSING: status("absent", "absent", t("No report", "Нет ведомости")),
  UNKNOWN: status("warn", "warning", t("Unreadable", "Не прочитано")),
  MATCHED: status("good", "tick", t("Matches", "Сходится")),
  HIDDEN: status("past", "lock", t("One side only", "Одна сторона")),
};

export const badge = ({ tone, sign, label }) => h(`span.badge.${tone}`, icon(sign), label);

export const isUnfinished = (file) => file.status === "UPLOADED" || file.status === "PROCESSING";

export function documentBadges(report) {
  const waiting = status("past", "clock", t("Not counted", "Не учитывается"));
  const standing = report.replaced_by_document_id ? FILE_STATUSES.SUPERSEDED : waiting;
  return h("span.badges", badge(CELL_STATUSES[report.status]), !report.is_current && badge(standing));
}

/** Counts by status that double as a filter. `choose` gets a status, or null for all. */
export function statusTiles(statuses, counts, chosen, choose) {
  const tile = ([name, { tone, sign, label }]) =>
    h(
      "button.tile",
      {
        class: counts[name] ? tone : "none",
        "data-key": `tile ${name}`,
        "aria-pressed": String(name === chosen),
        onclick: () => choose(name === chosen ? null : name),
      },
      h("strong", counts[name] ?? 0),
      " ",
      h("span", icon(sign), label),
    );
  return h("div.tiles", { role: "group", "aria-label": t("Filter by status", "Отбор по статусу") }, statuses.map(tile));
}
