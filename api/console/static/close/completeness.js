// What has come in: the grid of companies by accounts, the files that no report counts yet, and the list to chase.

import { addCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { counted, t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { allCompanies, byName, fits, nameOf, shortName } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { companyFacts, companyFilter, noCompanies } from "../parts/companies.js";
import { fileTable } from "../parts/files.js";
import { searchBox } from "../parts/filters.js";
import { accountName, section, subsections } from "../parts/headings.js";
import { empty, notice } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { confirmAllButton } from "../parts/review.js";
import { badge, CELL_STATUSES, FILE_STATUSES, isUnfinished, statusTiles } from "../parts/statuses.js";
import { column, listTable, pagedRegion, table } from "../parts/tables.js";
import { day, quarterStart } from "../periods.js";
import { get, getAll } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";
import { cellOf } from "./cells.js";

const PENDING_LISTED = 50;
const TO_CHASE = t("Missing reports", "Несданные ведомости");
const SENT_NOTHING = { ...CELL_STATUSES.MISSING, label: t("Sent nothing", "Ничего не сдали") };

const pages = (period) =>
  subsections([
    [t("Companies by accounts", "Организации и счета"), links.report("completeness", period)],
    [TO_CHASE, links.report("completeness/missing", period)],
  ]);

const frame = (visit, body) =>
  periodPage(visit, {
    title: t("Completeness", "Комплектность"),
    about: t("A company owes the accounts of its last period, the required pack, and the settlement accounts of its whole chart.", "Ожидаются счета прошлого периода, обязательный комплект и счета расчётов из общей ведомости."),
    actions: (period) => [period && confirmAllButton({ period_end: period }), may("editor") && uploadButton()],
    body,
  });

export const completenessPage = (visit) => frame(visit, gridBody);
export const missingPage = (visit) => frame(visit, missingBody);

function gridBody(period, signal) {
  let filtered = null;
  const search = searchBox(t("Find a company", "Найти организацию"), t("Company, INN or branch", "Организация, ИНН или филиал"), () => grid.redraw());
  const exports = exportButtons("/export", () => ({ period_start: quarterStart(period), period_end: period, entity_ids: filtered }));

  async function load() {
    const [report, pending] = await Promise.all([getAll("/completeness", { period_end: period }), get("/pending-files", { limit: PENDING_LISTED }), allCompanies()]);
    return { report, pending };
  }

  function draw({ report, pending }) {
    const tiles = [...(report.sent_nothing ? [["NOTHING", SENT_NOTHING]] : []), ...Object.entries(CELL_STATUSES)];
    const [status, company] = [view.oneOf("status", tiles.map(([name]) => name)), view.get("company")];
    const hasStatus = (row) => (status === "NOTHING" ? row.sent_nothing : row.cells.some((cell) => cell.status === status));
    const rows = report.items.filter((row) => fits(view.get("q"), row.name, row.inn, row.branch) && (!status || hasStatus(row)) && (!company || row.legal_entity_id === company)).sort(byName);
    filtered = rows.length < report.total ? rows.map((row) => row.legal_entity_id) : null;
    exports.hidden = !rows.length;
    if (!report.total) return noCompanies(addCompanyButton("primary"));
    function choose(chosen) {
      view.filter({ status: chosen });
      grid.redraw();
    }
    return [
      statusTiles(tiles, { ...report.counts, NOTHING: report.sent_nothing }, status, choose),
      company && notice("past", t("One company is shown. ", "Показана одна организация. "), h("a", { href: view.link({ company: null }) }, t("Show all", "Показать все"))),
      rows.length ? gridTable(rows, report.accounts, period) : empty(t("No company fits the filter", "Под отбор не подходит ни одна организация")),
      pending.total > 0 && pendingFiles(pending),
    ];
  }

  const grid = region(signal, load, draw, ({ pending }) => pending.items.some(isUnfinished));
  return [h("div.tabbed", pages(period), search, exports), grid];
}

function gridTable(rows, accounts, period) {
  const head = h("tr", column(t("Company", "Организация")), accounts.map((account) => column(accountName(account))), !accounts.length && column(t("Trial balances", "Ведомости")));
  const line = (row) =>
    h(
      "tr",
      { "data-company": row.legal_entity_id, "data-company-name": row.name },
      h("th", { scope: "row" }, h("a", { href: links.books(row.legal_entity_id, period), title: row.name }, shortName(row.name)), h("small", companyFacts(row)), aside(row, period)),
      row.cells.length || row.nothing_to_report.length
        ? accounts.map((account) => h("td", cellOf(row, account, period)))
        : h("td.whole-row", { colspan: Math.max(1, accounts.length) }, nothingYet(row)),
    );
  return table(t("Companies by accounts", "Организации и счета"), head, rows.map(line), "completeness");
}

function nothingYet(row) {
  if (!row.is_member) return t("Not in the group on this date.", "На эту дату не входит в группу.");
  return t("No report for this period.", "За этот период ведомостей нет.") + (may("editor") ? t(" Drop files on this row.", " Перетащите файлы на эту строку.") : "");
}

function aside(row, period) {
  const id = row.legal_entity_id;
  const count = (number, status, label, href) => number > 0 && h("a", { href, "data-key": `${label} ${id}` }, badge({ ...status, label: `${label}: ${whole(number)}` }));
  return h(
    "span.badges",
    row.sent_nothing && badge({ ...SENT_NOTHING, label: t("Sent nothing", "Ничего не сдано") }),
    count(row.findings.length, CELL_STATUSES.NEEDS_CHECK, t("Remarks on its books", "Замечаний к учёту"), links.books(id, period)),
    count(row.files_in_work, FILE_STATUSES.PROCESSING, t("Files in work", "Файлов в работе"), links.company(id)),
    count(row.files_in_error, FILE_STATUSES.ERROR, t("Failed files", "Файлов с ошибкой"), links.company(id)),
  );
}

function pendingFiles({ items, total }) {
  const title = t("Files that no report counts", "Файлы, не попавшие в отчёты");
  const files = counted(total, ["file", "files"], ["файл", "файла", "файлов"]);
  const rest = t(`${files} in all; each company's page lists its own.`, `Всего ${files}; полный список — на странице организации.`);
  return section(title, fileTable(title, items, { companyName: nameOf }), total > items.length && h("p.muted", rest));
}

function missingBody(period, signal) {
  const query = () => ({ period_end: period, entity_id: view.get("company") });
  const exports = exportButtons("/missing-reports/export", query);
  const columns = [
    [t("Company", "Организация"), (each) => [h("a", { href: links.report("completeness", period, { company: each.legal_entity_id }) }, shortName(each.name)), h("small", companyFacts(each))], "text"],
    [t("Report", "Ведомость"), (each) => accountName(each.account), "tight"],
    [t("Dates", "Даты"), (each) => `${day(each.period_start)} – ${day(each.period_end)}`, "tight"],
    [t("Why it is owed", "Почему ожидается"), (each) => [wording(each.why), each.files_in_work > 0 && h("small", t("A file in work may be this report.", "Возможно, это файл, который ещё в работе."))], "text"],
  ];
  function draw({ items }) {
    exports.hidden = !items.length;
    return items.length ? listTable(TO_CHASE, columns, items) : empty(t("No report is missing", "Несданных ведомостей нет"));
  }
  const list = pagedRegion(signal, "/missing-reports", query, draw);
  return [h("div.tabbed", pages(period), companyFilter(signal, list.reload), exports), list];
}
