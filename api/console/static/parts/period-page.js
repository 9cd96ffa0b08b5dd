// The frame of a report over one period. The choice follows the user from report to report.

import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { nextQuarterEnd, periodName } from "../periods.js";
import { getAll } from "../rest.js";
import { heading } from "./headings.js";
import { region } from "./region.js";

let chosen = null;

/** The last day of the period that the address names, or of the one chosen before. */
export function chosenPeriod(query) {
  if (/^\d{4}-\d\d-\d\d$/.test(query.get("period"))) chosen = query.get("period");
  return chosen;
}

/** `actions(period)` and `body(period, signal)` give elements. The signal aborts when the period is left. */
export function periodPage({ signal, query }, { name, title, about, actions = () => null, body }) {
  const content = h("div.stack");
  let shown, stay;
  let address = location.hash;
  chosenPeriod(query);
  signal.addEventListener("abort", () => stay?.abort());

  function draw(periods) {
    chosen ??= periods.default_period_end;
    // With no document yet, any date gives the same empty grid.
    const period = chosen ?? `${new Date().getFullYear() - 1}-12-31`;
    // An answer can come between a click on a link and its `hashchange`, and must not undo the click.
    if (chosen && location.hash === address) {
      history.replaceState(null, "", links.report(name, chosen));
      address = location.hash;
    }
    if (period !== shown) {
      stay?.abort();
      [shown, stay] = [period, new AbortController()];
      fill(content, body(period, stay.signal));
    }
    return heading(title, { about, beside: chosen && picker(periods), actions: actions(chosen) });
  }

  function picker({ items }) {
    const ends = items.map((each) => each.period_end);
    // The quarter after the latest shows what is expected before anything has come in.
    const offered = new Set([...ends, ...ends.slice(0, 1).map(nextQuarterEnd), chosen].sort().reverse());
    function onchange(event) {
      chosen = event.target.value;
      head.redraw();
    }
    const options = [...offered].map((end) => h("option", { value: end, selected: end === chosen }, periodName(end)));
    return h("select.period", { "aria-label": t("Period", "Период"), "data-key": "period", onchange }, options);
  }

  const head = region(signal, () => getAll("/periods"), draw);
  return [head, content];
}
