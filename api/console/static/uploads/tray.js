// Sending files, and following each to its outcome in a tray that stays open across pages.

import { fill, h, refill } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { announceChange, onChange } from "../live.js";
import { outcomeOf } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { badge, FILE_STATUSES, isUnfinished } from "../parts/statuses.js";
import { get, sendFile } from "../rest.js";

const RECHECK_MS = 5000;
// Files are processed in about the order sent, so asking after the first few is enough for a while.
const FOLLOWED_AT_ONCE = 40;

let uploads = [];
let queue = Promise.resolve();
let following = false;

const isSending = (each) => each.status === "SENDING";
const isOver = (each) => !isSending(each) && !isUnfinished(each);

const summary = h("span.muted.spacer", { role: "status" });
const list = h("ul", { onclick: (event) => event.target.closest("a") && unfold(false) });
const fold = h("button.bare", { "aria-label": t("Show the uploads", "Показывать загрузки"), onclick: () => unfold(list.hidden) });
const clear = h("button.bare", { "aria-label": t("Clear the finished uploads", "Убрать завершённые загрузки"), onclick: clearFinished }, icon("close"));

export const tray = h("aside.tray", { hidden: true, "aria-label": t("Uploads", "Загрузки") }, h("header", h("h2", t("Uploads", "Загрузки")), summary, fold, clear), list);

/** One request a file and the oldest first, so that of two versions of a report the later one ends current. */
export function upload(files, company, periodEnd) {
  for (const file of files.toSorted((a, b) => a.lastModified - b.lastModified)) {
    const each = { name: file.name, company, status: "SENDING" };
    uploads.push(each);
    queue = queue.then(async () => {
      Object.assign(each, await deliver(file, company, periodEnd));
      draw();
      announceChange();
    });
  }
  unfold(true);
  draw();
  list.scrollTop = list.scrollHeight;
}

async function deliver(file, company, periodEnd) {
  try {
    const receipt = await sendFile(`/legal-entities/${company.id}/files`, { period_end: periodEnd }, file, { signal: new AbortController().signal, onProgress() {} });
    return { status: "UPLOADED", id: receipt.accepted[0].file_id };
  } catch (problem) {
    return { status: "REJECTED", refusal: problem.detail?.rejected?.[0] ?? { message: problem.message } };
  }
}

async function follow() {
  if (!uploads.length) return;
  if (following) return announceChange();
  following = true;
  // Finished files too, while there is room: a later one may have replaced them.
  const waiting = uploads.filter(isUnfinished);
  const finished = uploads.filter((each) => each.card && isOver(each));
  for (const each of [...waiting, ...finished.reverse()].slice(0, FOLLOWED_AT_ONCE)) {
    try {
      each.card = await get(`/files/${each.id}`);
      each.status = each.card.status;
    } catch (problem) {
      if (problem.status === 404) Object.assign(each, { status: "DELETED", id: null, card: null });
    }
  }
  following = false;
  draw();
}

/** Open, the tray covers the closing balances of a document. */
function unfold(open) {
  list.hidden = !open;
  fold.ariaExpanded = open;
  fill(fold, icon(open ? "down" : "up"));
}

function clearFinished() {
  uploads = uploads.filter((each) => !isOver(each));
  draw();
}

function draw() {
  const done = uploads.filter(isOver).length;
  const failed = uploads.filter((each) => FILE_STATUSES[each.status].tone === "bad").length;
  const text = t(`${done} of ${uploads.length} done`, `готово ${done} из ${uploads.length}`) + (failed ? t(`, ${failed} failed`, `, с ошибкой: ${failed}`) : "");
  tray.hidden = !uploads.length;
  if (text !== summary.textContent) fill(summary, text);
  refill(list, uploads.map(line));
}

function line({ id, name, company, status, card, refusal }) {
  const twin = refusal?.file_id && h("a", { href: links.file(refusal.file_id) }, t("Open it", "Открыть"));
  return h(
    "li",
    h("div.line", h(id ? "a.clipped" : "span.clipped", { href: id && links.file(id), title: name }, name), badge(FILE_STATUSES[status])),
    h("div.muted.clipped", company.name),
    refusal && h("span.reason", wording(refusal), " ", twin),
    card && outcomeOf(card),
  );
}

onChange(follow);
setInterval(() => uploads.some(isUnfinished) && !following && follow(), RECHECK_MS);
addEventListener("beforeunload", (event) => uploads.some(isSending) && event.preventDefault());
