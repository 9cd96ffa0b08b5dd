// The frame of a page over one period. The period stands in the address, and choosing another is a step that Back
// undoes. An address without one gets the period seen last, or else the latest quarter, or before the first
// report the quarter just ended. One with an impossible date gets a plain message.

import { basisNotes, closesOpeningFrom, hasVersion, staleWarning, versionPicker } from "../close/versions.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { isDate, localDate, nextQuarterEnd, periodName, quarterEnd, quarterEndsBefore } from "../periods.js";
import { getAll } from "../rest.js";
import { may } from "../session.js";
import { STANDING, view } from "../view.js";
import { optionElements } from "./fields.js";
import { heading } from "./headings.js";
import { empty, MISTYPED } from "./notices.js";
import { region } from "./region.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/**
 * The part of a page that is made anew for each period. `signal` aborts when that one is left.
 * @typedef {(period: string, signal: AbortSignal) => Child} Body
 */

// Choosing a period opens the page anew, and the arrow keys must be able to go on choosing.
let choosing = false;

const recentQuarters = () => quarterEndsBefore(localDate(Date.now()), 4);

/**
 * @param {Visit} visit
 * @param {object} page
 * @param {string} page.title
 * @param {string} [page.about]
 * @param {(period: string) => Child} [page.actions]
 * @param {Body} page.body
 */
export function periodPage(visit, { title, about, actions, body }) {
  return overPeriod(visit, body, (period, picker) =>
    heading(title, { about, beside: picker, actions: actions?.(period) }),
  );
}

/**
 * For a page that makes its own heading, in `body` or in `head`.
 * @param {Visit} visit
 * @param {Body} body
 * @param {(period: string, picker: Child) => Child} [head]
 */
export function overPeriod({ signal }, body, head) {
  const named = view.get("period");
  if (named !== null && !isDate(named)) return noSuchPeriod();
  const content = h("div.stack.grow");
  let shown = "";
  // The first files may be of several quarters, and come in any order.
  let hadNoReports = false;
  let stay = new AbortController();
  signal.addEventListener("abort", () => stay.abort());

  /** @param {string | null} period */
  function open(period) {
    // The quarter just ended stays out of the address, so that the page moves on to the first report's period.
    view.set({ period });
    const end = period ?? recentQuarters()[0];
    if (end === shown) return;
    shown = end;
    stay.abort();
    stay = new AbortController();
    fill(content, basisNotes(end, stay.signal), body(end, stay.signal));
  }

  if (view.period()) open(view.period());
  const load = () => Promise.all([getAll("/periods", {}), getAll("/closes", {})]);
  const top = region(signal, load, ([periods, closes]) => {
    const latest = periods.default_period_end;
    hadNoReports ||= !latest && !view.period();
    open((hadNoReports ? null : view.period()) ?? (latest && quarterEnd(latest)));
    const own = closes.items.filter((close) => close.period_end === shown);
    if (!hasVersion(own)) location.replace(view.link({ version: STANDING }));
    const versions = versionPicker(own);
    const mayChange = may("editor") && own[0]?.status !== "SIGNED" && !view.version();
    return [
      head ? head(shown, [picker(periods.items, shown), versions]) : versions && h("div.toolbar", versions),
      mayChange && staleWarning(closesOpeningFrom(closes.items, shown)),
    ];
  });
  return [top, content];
}

/**
 * @param {Api.ItemOf<"/periods">[]} periods the latest first
 * @param {string} chosen
 */
function picker(periods, chosen) {
  const ends = new Set([chosen, ...recentQuarters(), ...periods.map((each) => each.period_end)]);
  // The quarter after the latest shows what is expected before anything has come in.
  if (periods.length) ends.add(nextQuarterEnd(periods[0].period_end));
  const latestFirst = [...ends].sort().reverse();
  const options = latestFirst.map((end) => ({ value: end, label: periodName(end) }));
  const select = h(
    "select.period",
    { "aria-label": t("Period", "Период"), "data-key": "period" },
    optionElements(options, chosen),
  );
  select.addEventListener("change", () => {
    choosing = true;
    location.assign(view.link({ period: select.value, version: null, page: null }));
  });
  if (choosing) queueMicrotask(() => select.focus());
  choosing = false;
  return select;
}

function noSuchPeriod() {
  const label = t("Open this page for the current period", "Открыть страницу за текущий период");
  const wayOn = h("a.button", { href: view.link({ period: null }) }, label);
  return empty(t("The link names no real period", "В ссылке указан несуществующий период"), MISTYPED, wayOn);
}
