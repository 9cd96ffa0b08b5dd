// What changed in a document since the version before, row by row.

import { figure, FIGURES, SIX_COLUMNS } from "../amounts.js";
import { h } from "../dom.js";
import { indicatorName, t, whole } from "../language.js";
import { links } from "../links.js";
import { documentName, heading } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { pagedRegion, sidedTable } from "../parts/tables.js";
import { view } from "../view.js";
import { loadDocument } from "./document.js";

const TITLE = t("What changed", "Что изменилось");
const KINDS = {
  ADDED: ["good", t("+ Added", "+ Добавлено")],
  REMOVED: ["bad", t("− Removed", "− Удалено")],
  CHANGED: ["warn", t("Changed", "Изменено")],
};

export function changesPage({ signal, ids: [id] }) {
  const changes = pagedRegion(signal, `/documents/${id}/changes`, () => ({ against: view.get("against") }), (page) => changeList(id, page));
  const draw = ({ report, crumbs }) => [heading(TITLE, { crumbs: [...crumbs, [documentName(report), links.document(id)]] }), changes];
  return region(signal, () => loadDocument(id), draw);
}

const kindBadge = (kind, count) => h(`span.badge.${KINDS[kind][0]}`, KINDS[kind][1], count && `: ${whole(count)}`);

function changeList(id, { items, counts, against_document_id: beforeId, total_change: total }) {
  if (!beforeId) return empty(t("This is the first version", "Это первая версия"), t("There is nothing to compare it with.", "Сравнивать не с чем."));
  const earlier = h("a", { href: links.document(beforeId) }, t("Open the version before", "Открыть предыдущую версию"));
  if (!items.length && !total) return empty(t("No row changed", "Строки не изменились"), null, earlier);
  const leading = [[t("Row", "Стр.")], [t("Name", "Наименование"), "pinned"], [t("Change", "Изменение")]];
  const amounts = (change) => FIGURES.map((name, index) => h("td.amount", { class: index % 2 ? null : "first" }, versionsOf(change, name)));
  const line = (change) => {
    const href = change.after ? links.document(id, change.after.row_number) : links.document(beforeId, change.before.row_number);
    const inn = change.changed_fields.includes("counterparty_inn") && `${t("INN", "ИНН")} ${change.before.counterparty_inn ?? "—"} → ${change.after.counterparty_inn ?? "—"}`;
    const indicator = !["BU", "SUM"].includes(change.data_type) && h("span.tag", indicatorName(change.data_type));
    return h(
      "tr",
      h("td.tight.muted", numbersOf(change)),
      h("td.text.pinned", h("a", { href }, change.name || "…"), indicator, h("small", change.path.join(" › ")), inn && h("small", inn)),
      h("td.tight", kindBadge(change.kind)),
      amounts(change),
    );
  };
  const summary = Object.keys(KINDS).map((kind) => counts[kind] > 0 && kindBadge(kind, counts[kind]));
  const totalLine = total && h("tr.sum", h("td"), h("td.text.pinned", t("Total («Итого»)", "Итого")), h("td.tight", kindBadge(kindOf(total))), amounts(total));
  return [
    h("div.toolbar", summary, !items.length && t("No row changed, but the sheet's total did.", "Строки не изменились, но изменился итог ведомости."), h("span.spacer"), earlier),
    sidedTable(TITLE, leading, SIX_COLUMNS, [items.map(line), totalLine]),
  ];
}

const kindOf = ({ before, after }) => (!before ? "ADDED" : after ? "CHANGED" : "REMOVED");

/** The row's number in the sheet, and in the earlier sheet where that differs. */
const numbersOf = ({ before, after }) => [after?.row_number, before && before.row_number !== after?.row_number && h("small", `${t("was", "была")} ${before.row_number}`)];

function versionsOf({ before, after, changed_fields: changed }, name) {
  const blankZero = true;
  if (!after) return h("del", figure(before[name], { blankZero }));
  if (!before) return h("ins", figure(after[name], { blankZero }));
  if (!changed.includes(name)) return h("span.muted", figure(after[name], { blankZero }));
  return [h("ins", figure(after[name])), h("del", h("span.unseen", t(" was ", " было ")), figure(before[name]))];
}
