// A company's trial balance for a period, composed from all its reports, and the lines behind each account.

import { sixAmounts, SIX_COLUMNS } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { companyFrame } from "../pages/company.js";
import { exportButtons } from "../parts/actions.js";
import { innOf } from "../parts/companies.js";
import { checkFilter, selectFilter } from "../parts/filters.js";
import { accountName, filterOf, heading, homeCrumb, section } from "../parts/headings.js";
import { empty, findingList, notice } from "../parts/notices.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable, pagedRegion, sidedTable } from "../parts/tables.js";
import { day, periodOf, quarterStart } from "../periods.js";
import { get } from "../rest.js";
import { may } from "../session.js";
import { view } from "../view.js";

const TITLE = t("Trial balance", "Оборотно-сальдовая ведомость");
const REMAINDERS = {
  UNSPLIT: t("Not split: the rest of the account", "Не развёрнуто: остаток счёта сверх его строк"),
  MISMATCH: t("Difference: the account's total less its rows", "Расхождение: итог счёта минус его строки"),
};

const spanOf = (period) => ({ period_start: view.get("basis") === "year" ? `${period.slice(0, 4)}-01-01` : quarterStart(period), period_end: period });

const derived = (row) =>
  row.is_derived && h("span.tag", { title: t("The turnover is a year to date less the earlier one.", "Оборот получен вычитанием ведомостей с начала года.") }, t("derived", "расчётно"));

export function booksPage(visit) {
  const [id] = visit.ids;
  let balance;
  const tools = (period, picker) => {
    const basis = selectFilter("basis", t("Dates", "Даты"), [["", t("For the quarter", "За квартал")], ["year", t("Year to date", "С начала года")]], () => balance.reload());
    const tops = checkFilter("tops", t("Without sub-accounts", "Без субсчетов"), () => balance.redraw());
    return period && h("div.toolbar", picker, basis, tops, h("span.spacer"), exportButtons(`/legal-entities/${id}/trial-balance/export`, () => spanOf(period)));
  };
  const body = (period, signal) => (balance = region(signal, () => get(`/legal-entities/${id}/trial-balance`, spanOf(period), signal), trialBalance));
  return companyFrame(visit, overPeriod(visit, body, tools));
}

function trialBalance(books) {
  const { items, totals, off_balance: apart, findings, sources, currency } = books;
  if (!sources.length) return empty(t("No report counts for this period", "За этот период нет учтённых ведомостей"), may("editor") && t("Drop the company's trial balances here.", "Перетащите сюда ведомости организации."));
  const toDocuments = ({ document_ids: ids }) =>
    sources.filter((source) => ids.includes(source.document_id)).map((source) => [h("a", { href: links.document(source.document_id) }, accountName(source.account)), " "]);
  const total = totals && h("tr.sum", h("td.pinned", t("Total", "Итого")), sixAmounts(totals));
  const table = (label, rows, foot) => sidedTable(label, [[t("Account", "Счёт"), "pinned"]], SIX_COLUMNS, accountRows(books, rows), foot);
  return [
    books.is_partial && notice("warn", t("There is no report on the whole chart, so these are only the accounts that were sent.", "Общей ведомости нет, поэтому здесь только те счета, по которым сданы ведомости.")),
    currency && notice("past", t(`The amounts are in ${currency}.`, `Суммы указаны в ${currency}.`)),
    findingList(findings, "warn", toDocuments),
    table(TITLE, items, total),
    apart.length > 0 && section(t("Off-balance accounts", "Забалансовые счета"), table(t("Off-balance accounts", "Забалансовые счета"), apart)),
    sourceList(sources),
  ];
}

function accountRows({ legal_entity_id: id, period_end: period }, items) {
  const depths = new Map();
  return items
    .filter((item) => !view.get("tops") || item.parent === null)
    .map((item) => {
      const depth = item.parent === null ? 0 : depths.get(item.parent) + 1;
      const isRemainder = item.parent === item.account;
      if (!isRemainder) depths.set(item.account, depth);
      const label = isRemainder ? (REMAINDERS[item.kind] ?? t("On the account itself", "На самом счёте")) : [h("span.code", item.account), " ", item.name];
      const href = links.lines(id, period, item.account, view.get("basis"));
      const name = h("a", { href, "data-key": `${href} ${item.kind} ${depth}` }, label);
      return h("tr", { class: item.kind === "MISMATCH" ? "doubted" : depth ? null : "top" }, h("td.text.pinned.nested", { "--depth": depth }, name, derived(item)), sixAmounts(item));
    });
}

function sourceList(sources) {
  const title = t("Composed from", "Источники");
  const columns = [
    [t("Report", "Ведомость"), (source) => [h("a", { href: links.document(source.document_id) }, accountName(source.account)), source.filter && h("small", filterOf(source))]],
    [t("Period", "Период"), periodOf, "tight"],
    [t("File", "Файл"), (source) => source.file_name, "text"],
    [t("Status", "Статус"), (source) => badge(CELL_STATUSES[source.status]), "tight"],
  ];
  return section(title, listTable(title, columns, sources));
}

export const linesPage = (visit) => overPeriod(visit, (period, signal) => lines(visit.ids[0], period, signal));

function lines(id, period, signal) {
  const [account, span] = [view.get("account"), spanOf(period)];
  const title = account ? accountName(account) : TITLE;
  const row = (line) =>
    h(
      "tr",
      { class: line.kind === "MISMATCH" ? "doubted" : null },
      h("td.tight", line.account),
      h(
        "td.text.pinned",
        h("a", { href: links.document(line.document_id, line.row_number) }, line.counterparty_name ?? REMAINDERS[line.kind] ?? t("The account as a whole", "Счёт в целом")),
        line.counterparty_id && h("span.tag", t("group", "ВГО")),
        derived(line),
        h("small", [line.counterparty_name && REMAINDERS[line.kind], line.contract, line.counterparty_inn && innOf({ inn: line.counterparty_inn }), line.is_filtered && t("from a filtered report", "из ведомости с отбором")].filter(Boolean).join(" · ")),
      ),
      sixAmounts(line),
    );
  const draw = ({ items }) =>
    items.length ? sidedTable(title, [[t("Account", "Счёт")], [t("Row of the report", "Строка ведомости"), "pinned"]], SIX_COLUMNS, items.map(row)) : empty(t("The books have nothing on this account", "По этому счёту в учёте ничего нет"));
  const list = pagedRegion(signal, `/legal-entities/${id}/trial-balance/lines`, () => ({ ...span, account }), draw);
  const head = (company) => [heading(title, { crumbs: [homeCrumb, [shortName(company.name), links.books(id, period, view.get("basis"))]], about: `${day(span.period_start)} – ${day(period)}` }), list];
  return region(signal, () => get(`/legal-entities/${id}`), head);
}
