// Empty states, failures, findings and passing messages.

import { h } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { icon } from "./icons.js";

const FINDINGS_LISTED = 200;
const TOAST_MS = 6000;

export const toasts = h("div.toasts", { "aria-live": "polite" });

export const loading = () => h("p.loading", { role: "status" }, t("Loading…", "Загрузка…"));

export const empty = (title, advice, ...actions) => h("div.empty", h("h2", title), advice && h("p", advice), actions);

export function notice(tone, ...content) {
  const sign = { good: "tick", warn: "warning", bad: "failure", busy: "clock", past: "history" }[tone];
  return h(`div.notice.${tone}`, { role: tone === "bad" ? "alert" : null }, icon(sign), h("div", content));
}

export function failure(problem, retry) {
  if (problem.status === 404) {
    const advice = t("It was deleted, or it belongs to a branch that you do not see.", "Объект удалён или относится к филиалу, который вам недоступен.");
    return empty(t("Not found", "Не найдено"), advice, h("a.button", { href: "#/" }, t("To the home page", "На главную")));
  }
  return notice("bad", problem.message, " ", h("button.link", { onclick: retry }, t("Try again", "Повторить")));
}

/** `linkOf(finding, index)` may give an element that leads to its row. */
export function findingList(findings, tone, linkOf = () => null) {
  if (!findings.length) return null;
  const rest = findings.length - FINDINGS_LISTED;
  const item = (finding, index) => h("li", notice(tone, wording(finding), " ", linkOf(finding, index), " ", h("code", finding.code)));
  return h(
    "ul.findings",
    { "data-key": `findings ${findings[0].code} ${findings[0].sheet}` },
    findings.slice(0, FINDINGS_LISTED).map(item),
    rest > 0 && h("li.muted", t(`and ${whole(rest)} more`, `и ещё ${whole(rest)}`)),
  );
}

/** A failure stays until it is closed. */
export function toast(tone, text) {
  const close = () => element.remove();
  const element = h("div.toast", notice(tone, text), h("button.bare", { onclick: close, "aria-label": t("Close", "Закрыть") }, icon("close")));
  toasts.append(element);
  if (tone !== "bad") setTimeout(close, TOAST_MS);
}
