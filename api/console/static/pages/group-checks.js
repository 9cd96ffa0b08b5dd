// The home page's summary of the checks that span files. It is green only when nothing is left unproven.

import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { icon } from "../parts/icons.js";
import { region } from "../parts/region.js";
import { get, getAll } from "../rest.js";

export function groupChecks(period, signal) {
  async function load() {
    const { items } = await getAll("/reconciliation", { period_end: period });
    const seen = items.filter((pair) => pair.status !== "HIDDEN");
    const matched = seen.filter((pair) => pair.status === "MATCHED");
    const continuity = await get("/continuity", { period_end: period, limit: 1 }, signal);
    return {
      pairs: seen.length,
      matched: matched.length,
      doubted: matched.filter((pair) => pair.needs_check).length,
      hidden: items.length - seen.length,
      compared: continuity.documents_compared,
      alone: continuity.documents_not_compared,
      breaks: continuity.total,
    };
  }

  function card(name, sound, title, facts) {
    const text = h("span", h("strong", title), facts.filter(Boolean).join(" · "));
    return h("a.panel.check", { href: links.report(name, period), class: sound ? "good" : "warn" }, icon(sound ? "tick" : "warning"), text, icon("right"));
  }

  const fact = (count, english, russian) => count > 0 && `${t(english, russian)}: ${whole(count)}`;

  const draw = ({ pairs, matched, doubted, hidden, compared, alone, breaks }) =>
    h(
      "div.columns",
      pairs + hidden > 0 &&
        card("reconciliation", matched === pairs && !doubted && !hidden, t("Intercompany balances", "Внутригрупповые остатки"), [
          pairs > 0 && t(`Pairs that match: ${whole(matched)} of ${whole(pairs)}`, `Сходится пар: ${whole(matched)} из ${whole(pairs)}`),
          fact(doubted, "Of them, with remarks", "Из них с замечаниями"),
          fact(hidden, "With another branch", "С другим филиалом"),
        ]),
      compared > 0 &&
        card("continuity", !breaks && !alone, t("Opening balances", "Начальные остатки"), [
          fact(compared, "Documents compared", "Сверено документов"),
          fact(breaks, "Differences", "Расхождений") || t("No differences", "Расхождений нет"),
          fact(alone, "Nothing to compare with", "Не с чем сравнить"),
        ]),
    );

  return region(signal, load, draw);
}
