// Every status has a word and a sign as well as a colour.

import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { icon } from "./icons.js";

const status = (tone, sign, label) => ({ tone, sign, label });

export const CELL_STATUSES = {
  MISSING: status("absent", "absent", t("Missing", "Не сдано")),
  IN_WORK: status("busy", "clock", t("In work", "В работе")),
  NEEDS_CHECK: status("warn", "warning", t("Needs a check", "Требует проверки")),
  RECOGNIZED: status("plain", "tick", t("Recognised", "Распознан")),
  CONFIRMED: status("good", "lock", t("Confirmed", "Подтверждён")),
};

export const FILE_STATUSES = {
  QUEUED: status("busy", "clock", t("Waits to be sent", "Ждёт отправки")),
  SENDING: status("busy", "upload", t("Sending", "Отправляется")),
  NOT_SENT: status("bad", "failure", t("Not sent", "Не отправлен")),
  UNSURE: status("warn", "warning", t("No answer", "Нет ответа")),
  UNPLACED: status("warn", "warning", t("Whose is it?", "Чей это файл?")),
  KNOWN: status("past", "history", t("Sent before", "Уже загружен")),
  REJECTED: status("bad", "failure", t("Not accepted", "Не принят")),
  DELETED: status("past", "close", t("Deleted", "Удалён")),
  UPLOADED: status("busy", "clock", t("In the queue", "В очереди")),
  PROCESSING: status("busy", "clock", t("Being read", "Распознаётся")),
  PROCESSED: status("plain", "tick", t("Processed", "Обработан")),
  SUPERSEDED: status("past", "history", t("Replaced", "Заменён")),
  ERROR: status("bad", "failure", t("Error", "Ошибка")),
};

export const badge = ({ tone, sign, label }) => h(`span.badge.${tone}`, icon(sign), label);

export const isUnfinished = (file) => file.status === "UPLOADED" || file.status === "PROCESSING";

const WITHDRAWN = status("past", "close", t("Withdrawn", "Отозван"));
const NOT_COUNTED = status("warn", "clock", t("Not counted", "Не учитывается"));

/** Why the reports do not use a document, or null if they do. */
function standingOf(report) {
  if (report.withdrawn_at) return WITHDRAWN;
  if (report.replaced_by_document_id) return FILE_STATUSES.SUPERSEDED;
  return report.counts ? null : NOT_COUNTED;
}

/** Of an account card against the trial balance of its days. */
const CROSS_CHECKS = {
  MATCH: status("good", "tick", t("Agrees with the trial balance", "Сходится с ОСВ")),
  MISMATCH: status("bad", "unequal", t("Disagrees with the trial balance", "Расходится с ОСВ")),
  UNKNOWN: status("lacking", "absent", t("Not compared with a trial balance", "С ОСВ не сверена")),
};

export function documentBadges(report) {
  const more = standingOf(report) ?? CROSS_CHECKS[report.cross_check];
  return h("span.badges", badge(CELL_STATUSES[report.status]), more && badge(more));
}

/** A processed file gets its tick only if none of its documents needs someone. */
export function fileStatus({ status: name, documents }) {
  const standings = documents.map(standingOf);
  if (standings.length && standings.every((each) => each === WITHDRAWN)) return WITHDRAWN;
  if (name !== "PROCESSED") return FILE_STATUSES[name];
  if (standings.includes(NOT_COUNTED)) return NOT_COUNTED;
  return documents.some((report) => report.status === "NEEDS_CHECK" && !standingOf(report)) ? CELL_STATUSES.NEEDS_CHECK : FILE_STATUSES.PROCESSED;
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
      h("strong", whole(counts[name] ?? 0)),
      " ",
      h("span", icon(sign), label),
    );
  return h("div.tiles", { role: "group", "aria-label": t("Filter by status", "Отбор по статусу") }, statuses.map(tile));
}
