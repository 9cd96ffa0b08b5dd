// The home page's summary of the checks that span files.

import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { icon } from "../parts/icons.js";
import { region } from "../parts/region.js";
import { get } from "../rest.js";

export function groupChecks(period, signal) {
  async function load() {
    const ask = (path, query) => get(path, { ...query, period_end: period, limit: 1 }, signal);
    const pairs = (await ask("/reconciliation")).total;
    const matched = pairs && (await ask("/reconciliation", { status: "MATCHED" })).total;
    const { total: breaks, documents_compared: compared } = await ask("/continuity");
    return { pairs, matched, breaks, compared };
  }

  const card = (name, sound, title, text) =>
    h("a.panel.check", { href: links.report(name, period), class: sound ? "good" : "warn" }, icon(sound ? "tick" : "warning"), h("span", h("strong", title), text), icon("right"));

  const draw = ({ pairs, matched, breaks, compared }) =>
    h(
      "div.columns",
      pairs > 0 &&
        card(
          "reconciliation",
          matched === pairs,
          t("Intercompany balances", "Внутригрупповые остатки"),
          t(`Pairs that match: ${whole(matched)} of ${whole(pairs)}`, `Сходится пар: ${whole(matched)} из ${whole(pairs)}`),
        ),
      compared > 0 &&
        card(
          "continuity",
          !breaks,
          t("Opening balances", "Начальные остатки"),
          t(`Documents compared: ${whole(compared)}; breaks: ${whole(breaks)}`, `Сверено документов: ${whole(compared)}, расхождений: ${whole(breaks)}`),
        ),
    );

  return region(signal, load, draw);
}
