// What blocks a close or casts doubt on it, each with a link to where it is dealt with.

import { h } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { icon } from "../parts/icons.js";

const SHOWN_AT_FIRST = 5;

export const STEP_PAGES = { collect: "completeness", check: "continuity", reconcile: "reconciliation", consolidate: "consolidation" };

function placeOf({ step, legal_entity_id: company, other_entity_id: other, document_id: report, file_id: file, row_number: row }, period) {
  if (company && other) return links.pair(company, other, period);
  if (report) return links.document(report, row);
  if (file) return links.file(file);
  if (company) return step === "collect" ? links.report("completeness", period, { company }) : links.books(company, period);
  return STEP_PAGES[step] && links.report(STEP_PAGES[step], period);
}

/** `total` counts those too that the server left out. `key` keeps the list open across a refresh. */
export function blockerList(key, blockers, tone, period, total = blockers.length) {
  if (!total) return null;
  function item(blocker) {
    const href = placeOf(blocker, period);
    return h("li", { "data-code": blocker.code }, icon(tone === "bad" ? "failure" : "warning"), h(href ? "a" : "span", { href }, wording(blocker)));
  }
  const shown = total > SHOWN_AT_FIRST + 1 ? SHOWN_AT_FIRST : total;
  const more = (count) => t(`and ${whole(count)} more`, `и ещё ${whole(count)}`);
  const rest = h("ul", blockers.slice(shown).map(item), total > blockers.length && h("li.muted", more(total - blockers.length)));
  return h(`div.blockers.${tone}`, h("ul", blockers.slice(0, shown).map(item)), total > shown && h("details", { "data-key": key }, h("summary", more(total - shown)), rest));
}
