// The frame of a page over one period. The period stands in the address, and choosing another is a step that Back undoes.
// An address without one gets the period seen last, or else the latest; one with an impossible date gets a plain message.

import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { isDate, nextQuarterEnd, periodName } from "../periods.js";
import { getAll } from "../rest.js";
import { view } from "../view.js";
import { heading } from "./headings.js";
import { empty } from "./notices.js";
import { region } from "./region.js";
import { badge } from "./statuses.js";

// Choosing a period opens the page anew, and the arrow keys must be able to go on choosing.
let choosing = false;

/** `actions(period)` and `body(period, signal)` give elements. The period of `actions` is null while there is none at all. */
export const periodPage = (visit, { title, about, crumbs, actions = () => null, body }) =>
  overPeriod(visit, body, (period, picker) => heading(title, { about, crumbs, beside: picker, actions: actions(period) }));

/** For a page that makes its own heading, in `body` or in `head(period, picker)`. */
export function overPeriod({ signal }, body, head = () => null) {
  if (view.get("period") !== null && !isDate(view.get("period"))) return noSuchPeriod();
  const content = h("div.stack.grow");
  let shown, stay;
  signal.addEventListener("abort", () => stay?.abort());

  function show(period) {
    if (period === shown) return;
    stay?.abort();
    [shown, stay] = [period, new AbortController()];
    fill(content, body(period, stay.signal));
  }

  function draw([periods, closes]) {
    const period = view.period() ?? periods.default_period_end;
    view.set({ period });
    // With no document yet, any date gives the same empty page.
    show(period ?? `${new Date().getFullYear() - 1}-12-31`);
    return head(period, period && [picker(periods.items, period), signedBadge(closes.items, period)]);
  }

  if (view.period()) {
    view.set({ period: view.period() });
    show(view.period());
  }
  return [region(signal, () => Promise.all([getAll("/periods"), getAll("/closes")]), draw), content];
}

function picker(periods, chosen) {
  const ends = periods.map((each) => each.period_end);
  // The quarter after the latest shows what is expected before anything has come in.
  const offered = new Set([...ends, ...ends.slice(0, 1).map(nextQuarterEnd), chosen].sort().reverse());
  function onchange(event) {
    choosing = true;
    location.assign(view.link({ period: event.target.value, page: null }));
  }
  const options = [...offered].map((end) => h("option", { value: end, selected: end === chosen }, periodName(end)));
  const select = h("select.period", { "aria-label": t("Period", "Период"), "data-key": "period", onchange }, options);
  if (choosing) queueMicrotask(() => select.focus());
  choosing = false;
  return select;
}

function signedBadge(closes, period) {
  const isSigned = closes.some((close) => close.period_end === period && close.status === "SIGNED");
  return isSigned && h("a", { href: links.report("", period), "data-key": "signed" }, badge({ tone: "good", sign: "lock", label: t("Signed", "Подписан") }));
}

const noSuchPeriod = () =>
  empty(
    t("The link names no real period", "В ссылке указан несуществующий период"),
    t("It may have been cut short or mistyped.", "Возможно, она скопирована не полностью или с опечаткой."),
    h("a.button", { href: view.link({ period: null }) }, t("Open this page for the current period", "Открыть страницу за текущий период")),
  );
