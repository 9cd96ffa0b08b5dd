// The tray: what became of each upload. It stays across pages, below them and never over them.

import { fill, h, refill } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { allCompanies, nameOf } from "../names.js";
import { action } from "../parts/actions.js";
import { companyOptions } from "../parts/companies.js";
import { ask, selectField } from "../parts/dialogs.js";
import { outcomeOf } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { badge, FILE_STATUSES, fileStatus } from "../parts/statuses.js";
import { cancel, clearFinished, isOver, isUnsent, sendAgain, uploads } from "./queue.js";

const ADVICE = {
  UNSURE: t("No answer came, so the file may or may not have arrived. Sending it again does no harm.", "Ответ не получен: неизвестно, дошёл ли файл. Повторная отправка ничего не испортит."),
  KNOWN: t("The company has sent this very file before. Nothing has changed.", "Организация уже присылала именно этот файл. Ничего не изменилось."),
};

const summary = h("span.muted", { role: "status" });
const offers = h("span.toolbar.spacer");
const list = h("ul");
const fold = h("button.bare", { "aria-label": t("Show the uploads", "Показывать загрузки"), onclick: () => unfold(list.hidden) });
const clear = h("button.bare", { "aria-label": t("Clear the finished uploads", "Убрать завершённые загрузки"), onclick: clearFinished }, icon("close"));
const element = h("aside.tray", { "aria-label": t("Uploads", "Загрузки") }, h("header", h("h2", t("Uploads", "Загрузки")), summary, offers, fold, clear), list);

export function tray() {
  uploads.addEventListener("change", draw);
  uploads.addEventListener("progress", showProgress);
  uploads.addEventListener("added", () => {
    unfold(true);
    requestAnimationFrame(() => list.scrollTo(0, list.scrollHeight));
  });
  addEventListener("hashchange", () => unfold(false));
  unfold(false);
  draw();
  return element;
}

function unfold(open) {
  list.hidden = !open;
  fold.ariaExpanded = open;
  fill(fold, icon(open ? "down" : "up"));
}

const statusOf = (each) => (each.card ? fileStatus(each.card) : FILE_STATUSES[each.status]);
const canResend = (each) => each.file && ["UNSURE", "NOT_SENT"].includes(each.status);

function draw() {
  const { items } = uploads;
  const count = (tone, label) => {
    const number = items.filter((each) => statusOf(each).tone === tone).length;
    return number ? `, ${label}: ${whole(number)}` : "";
  };
  const done = whole(items.filter(isOver).length);
  const text = t(`${done} of ${whole(items.length)} done`, `готово ${done} из ${whole(items.length)}`) + count("bad", t("failed", "с ошибкой")) + count("warn", t("to look at", "требуют внимания"));
  const [unplaced, unsent, lost] = [(each) => each.file && each.status === "UNPLACED", isUnsent, canResend].map((test) => items.filter(test));
  element.hidden = !items.length;
  if (text !== summary.textContent) fill(summary, text);
  refill(
    offers,
    unplaced.length > 0 && action("place", t("Say whose they are…", "Указать организации…"), () => place(unplaced), "primary"),
    lost.length > 1 && action("resend all", t("Send all again", "Отправить все заново"), () => lost.forEach((each) => sendAgain(each)), "link"),
    unsent.length > 1 && action("cancel all", t("Cancel all", "Отменить все"), () => unsent.toReversed().forEach(cancel), "link"),
  );
  refill(list, items.map(line));
}

function showProgress() {
  for (const bar of list.querySelectorAll("progress")) bar.value = uploads.items[bar.dataset.index].share;
}

function line(each, index) {
  const { id, name, member, companyId, status, card, refusal, file } = each;
  const twin = refusal?.file_id && h("a", { href: links.file(refusal.file_id) }, t("Open it", "Открыть"));
  const reason = ADVICE[status] ?? (refusal && wording(refusal));
  const bytesAreLost = !file && ["UNPLACED", "UNSURE", "NOT_SENT"].includes(status);
  return h(
    "li",
    h(id ? "a.clipped.strong" : "span.clipped.strong", { href: id && links.file(id), title: member ?? name }, name),
    h("span.muted.clipped", nameOf(companyId)),
    h("span", badge(statusOf(each))),
    h(
      "div.outcome",
      status === "SENDING" && h("progress", { value: each.share, "data-index": index, "aria-label": name }),
      reason && h("span", { class: status === "REJECTED" ? "reason" : null }, reason, " ", twin),
      bytesAreLost && h("span.muted", t("Drop the file again, on its company's row.", "Перетащите файл ещё раз, на строку его организации.")),
      isUnsent(each) && action(`cancel ${index}`, t("Cancel", "Отменить"), () => cancel(each), "link"),
      canResend(each) && action(`resend ${index}`, t("Send again", "Отправить заново"), () => sendAgain(each), "link"),
      card && outcomeOf(card, { offers: true }),
    ),
  );
}

/** One question for all the files whose headers do not say whose they are. */
async function place(unplaced) {
  const options = [["", t("Leave it for now", "Пока не загружать")], ...companyOptions(await allCompanies())];
  const fields = unplaced.map((each, index) => selectField(each.member ?? each.name, `file-${index}`, options, { hint: wording(each.refusal) }));
  const answer = await ask(t("Whose files are these?", "Чьи это файлы?"), fields, t("Upload", "Загрузить"));
  unplaced.forEach((each, index) => answer?.[`file-${index}`] && sendAgain(each, answer[`file-${index}`]));
}
