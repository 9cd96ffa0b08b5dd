// Empty states, failures, findings and passing messages.

import { h } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { icon } from "./icons.js";

const FINDINGS_LISTED = 200;
const TOAST_MS = 6000;
const READING_MS_A_LETTER = 60;

export const toasts = h("div.toasts", { "aria-live": "polite" });

export const loading = () => h("p.loading", { role: "status" }, t("Loading…", "Загрузка…"));

export const empty = (title, advice, ...actions) => h("div.empty", h("h2", title), advice && h("p", advice), actions);

export function notice(tone, ...content) {
  const sign = { good: "tick", warn: "warning", bad: "failure", busy: "clock", past: "history" }[tone];
  return h(`div.notice.${tone}`, { role: tone === "bad" ? "alert" : null }, icon(sign), h("div", content));
}

const homeButton = () => h("a.button", { href: "#/" }, t("To the home page", "На главную"));

export const noSuchPage = () =>
  empty(t("The link is wrong", "Неверная ссылка"), t("It may have been cut short or mistyped.", "Возможно, она скопирована не полностью или с опечаткой."), homeButton());

/** Why a page's data did not come. What a page asks for is taken from its address, so an invalid request is a bad link. */
export function failure(problem, retry) {
  if (problem.detail?.code === "VALIDATION_ERROR") return noSuchPage();
  if (problem.status === 403) return empty(t("This page is not open to you", "Эта страница вам недоступна"), problem.message, homeButton());
  if (problem.status === 404) {
    const advice = t("It was deleted, or it belongs to a branch that you do not see.", "Объект удалён или относится к филиалу, который вам недоступен.");
    return empty(t("Not found", "Не найдено"), advice, homeButton());
  }
  return notice("bad", problem.message, " ", h("button.link", { onclick: retry }, t("Try again", "Повторить")));
}

/** `linkOf(finding, index)` may give an element that leads to its row. The code is for programs, and stays in `data-code`. */
export function findingList(findings, tone, linkOf = () => null) {
  if (!findings.length) return null;
  const rest = findings.length - FINDINGS_LISTED;
  const item = (finding, index) => h("li", { "data-code": finding.code }, notice(tone, wording(finding), " ", linkOf(finding, index)));
  return h(
    "ul.findings",
    { "data-key": `findings ${findings[0].code} ${findings[0].sheet}` },
    findings.slice(0, FINDINGS_LISTED).map(item),
    rest > 0 && h("li.muted", t(`and ${whole(rest)} more`, `и ещё ${whole(rest)}`)),
  );
}

export const clearFailures = () => toasts.querySelector(".toast:has(.bad)")?.remove();

/** A failure stays until it is closed, the page is left or another message comes, so failures never pile up. `offer` is `[label, work]`. */
export function toast(tone, text, offer) {
  const close = () => element.remove();
  function onclick() {
    close();
    offer[1]().catch((problem) => toast("bad", problem.message));
  }
  const message = notice(tone, text, offer && [" ", h("button.link", { onclick }, offer[0])]);
  const element = h("div.toast", message, h("button.bare", { onclick: close, "aria-label": t("Close", "Закрыть") }, icon("close")));
  clearFailures();
  toasts.append(element);
  if (tone !== "bad") setTimeout(close, TOAST_MS + READING_MS_A_LETTER * text.length);
}
