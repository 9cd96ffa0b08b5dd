// What the consolidation's figures are made of: each company's share, the entries posted, and what stayed.

import { figure, SIDE_NAMES } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { byName, shortName } from "../names.js";
import { companyFilter } from "../parts/companies.js";
import { selectFilter } from "../parts/filters.js";
import { accountName } from "../parts/headings.js";
import { empty, notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { listTable, pagedRegion, sidedTable } from "../parts/tables.js";
import { view } from "../view.js";
import { COLUMN_NAMES, consolidationFrame, loadSheet, sideCells } from "./consolidation.js";
import { CLASS_NAMES, named } from "./pairs.js";

/** Says that a list is of one account, with the way to all. */
export const oneAccount = () =>
  view.get("account") && notice("past", `${accountName(view.get("account"))}. `, h("a", { href: view.link({ account: null, page: null }) }, t("Show all accounts", "Показать все счета")));

export const sharesPage = (visit) =>
  consolidationFrame(visit, (period, signal) => {
    const shares = region(signal, () => loadSheet(period, signal), (sheet) => sharesOf(sheet, shares.redraw));
    return [null, shares];
  });

function sharesOf({ period_end: period, items, companies }, redraw) {
  if (!items.length) return empty(t("Nothing to consolidate yet", "Консолидировать пока нечего"));
  const item = items.find((each) => each.account === view.get("account"));
  const options = [["", t("Choose an account…", "Выберите счёт…")], ...items.map((each) => [each.account, `${each.account} ${each.name ?? ""}`])];
  const chooser = h("div.toolbar", selectFilter("account", t("Account", "Счёт"), options, redraw));
  if (!item) return [chooser, empty(t("Choose an account to see each company's part in it", "Выберите счёт, чтобы увидеть долю каждой организации"))];
  const { account } = item;
  const names = new Map(companies.map((each) => [each.legal_entity_id, each.name]));
  const to = (page, query) => links.report(`consolidation/${page}`, period, { account, ...query });
  const row = ({ legal_entity_id: id, name, combined, eliminations }) =>
    h("tr", h("td.text.pinned", shortName(name)), sideCells(combined, links.lines(id, period, account)), sideCells(eliminations, to("eliminations", { company: id })), h("td.first", { colspan: 2 }), h("td.first", { colspan: 2 }));
  const rows = item.companies.map((share) => ({ ...share, name: names.get(share.legal_entity_id) })).sort(byName).map(row);
  const total = h("tr.sum", h("td.pinned", t("Total", "Итого")), sideCells(item.combined), sideCells(item.eliminations, to("eliminations")), sideCells(item.adjustments, to("adjustments")), sideCells(item.consolidated));
  const groups = [[t("In its books", "В учёте")], ...Object.values(COLUMN_NAMES).slice(1).map((label) => [label])];
  return [chooser, sidedTable(accountName(account), [[t("Company", "Организация"), "pinned"]], groups, rows, total)];
}

export const eliminationsPage = (visit) => linePage(visit, "eliminations", COLUMN_NAMES.eliminations, t("Nothing was eliminated", "Исключений нет"));

export const unreconciledPage = (visit) => linePage(visit, "unreconciled", t("Unreconciled", "Не исключено"), t("No balance within the group stayed", "Неисключённых внутригрупповых остатков нет"));

const linePage = (visit, route, title, none) =>
  consolidationFrame(visit, (period, signal) => {
    const columns = [
      [t("In the books of", "В учёте"), (line) => shortName(line.entity_name)],
      [t("Toward", "По контрагенту"), (line) => h("a", { href: links.pair(line.legal_entity_id, line.counterparty_id, period) }, shortName(line.counterparty_name))],
      [t("Account", "Счёт"), (line) => line.account_code, "tight"],
      [t("Source row", "Строка ведомости"), (line) => [h("a", { href: links.document(line.document_id, line.row_number) }, named(line.contract) ?? t("no contract named", "договор не указан")), h("small", CLASS_NAMES[line.class])], "text"],
      [SIDE_NAMES[0], (line) => figure(line.debit, { blankZero: true }), "amount"],
      [SIDE_NAMES[1], (line) => figure(line.credit, { blankZero: true }), "amount"],
    ];
    const query = () => ({ period_end: period, account: view.get("account"), entity_id: view.get("company") });
    const list = pagedRegion(signal, `/consolidation/${route}`, query, ({ items }) => (items.length ? listTable(title, columns, items) : empty(none)));
    return [companyFilter(signal, list.reload), [oneAccount(), list]];
  });
