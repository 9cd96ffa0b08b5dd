// What has come in: the grid of companies by accounts, the files that no report counts yet, and the list to chase.

import { addCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { filesCounted, t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { allCompanies, byName, shortName } from "../names.js";
import { exportButtons, withQuantities } from "../parts/actions.js";
import { COMPANY, companyFacts, companyFilter, noCompanies } from "../parts/companies.js";
import { companySearch, isFound } from "../parts/company-search.js";
import { confirmAllButton } from "../parts/confirm-all.js";
import { fileTable } from "../parts/files.js";
import { accountName, cardName, section, subsections } from "../parts/headings.js";
import { empty, notice } from "../parts/notices.js";
import { paged, pagedRegion } from "../parts/paging.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES, FILE_STATUSES, isUnfinished, statusTiles } from "../parts/statuses.js";
import { column, listTable, table } from "../parts/tables.js";
import { days, quarterStart } from "../periods.js";
import { download, get, getAll } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";
import { cellOf } from "./cells.js";
import { remindersSection } from "./reminders.js";

/** @import { Body } from "../parts/period-page.js" */
/** @import { Loaded, Region } from "../parts/region.js" */
/** @import { Status } from "../parts/statuses.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Got<"/completeness">} Report */
/** @typedef {Api.ItemOf<"/missing-reports">} MissingReport */

const COMPANIES_LISTED = 50;
const PENDING_LISTED = 50;
const GRID = t("Companies by accounts", "Организации и счета");
const TO_CHASE = t("Missing reports", "Несданные ведомости");

/** @param {string} period */
function tabs(period) {
  return subsections([
    { label: GRID, href: links.report("completeness", period) },
    { label: TO_CHASE, href: links.report("completeness/missing", period) },
  ]);
}

/**
 * @param {Visit} visit
 * @param {Body} body
 */
function completenessFrame(visit, body) {
  return periodPage(visit, {
    title: t("Completeness", "Комплектность"),
    about: t(
      "A company owes the accounts of its last period, the required pack, and the settlement accounts of its whole chart.",
      "Ожидаются счета прошлого периода, обязательный комплект и счета расчётов из общей ведомости.",
    ),
    actions: (period) => [confirmAllButton(period), uploadButton()],
    body,
  });
}

/** @param {Visit} visit */
export const completenessPage = (visit) => completenessFrame(visit, gridBody);

/** @param {Visit} visit */
export const missingPage = (visit) => completenessFrame(visit, missingBody);

/** @param {string} period */
async function loadGrid(period) {
  const [report, pending] = await Promise.all([
    getAll("/completeness", { period_end: period }),
    get("/pending-files", { limit: PENDING_LISTED }),
    allCompanies(),
  ]);
  return { report, pending };
}

/** @type {Body} */
function gridBody(period, signal) {
  /**
   * The companies that the filters leave, or null for all.
   * @type {string[] | null}
   */
  let shownIds = null;
  const exportParams = () => ({
    period_start: quarterStart(period),
    period_end: period,
    entity_ids: shownIds,
    allow_empty: false,
    lang: /** @type {const} */ ("ru"),
  });
  const everything = withQuantities(() => download("/export", { ...exportParams(), all_indicators: true }));
  const exports = exportButtons("/export", exportParams, "Excel", [everything]);

  /** @param {Loaded<typeof loadGrid>} data */
  function draw({ report, pending }) {
    const tiles = tilesOf(report);
    const names = tiles.map(({ name }) => name);
    const status = view.oneOf("status", names);
    const rows = report.items.filter((row) => fitsFilters(row, status)).sort(byName);
    shownIds = rows.length < report.total ? rows.map((row) => row.legal_entity_id) : null;
    exports.hidden = !rows.length;
    if (!report.total) return noCompanies(addCompanyButton());
    const accounts = report.accounts.toSorted(russianFirst);
    return [
      statusTiles(tiles, grid.redraw),
      view.get("company") && oneCompany(),
      paged(rows, (page) => gridTable(page, accounts, period), grid.redraw, COMPANIES_LISTED),
      pending.total > 0 && pendingFiles(pending),
    ];
  }

  const load = () => loadGrid(period);
  /** @type {Region} */
  const grid = region(signal, load, draw, ({ pending }) => pending.items.some(isUnfinished));
  const search = companySearch(signal, grid.redraw);
  return [h("div.tabbed", tabs(period), search, exports), grid];
}

/**
 * For `sort`: a foreign chart's longer codes, which few companies have, must not push the others off the screen.
 * @param {string | null} one
 * @param {string | null} other
 */
function russianFirst(one, other) {
  return Number(/^\d{4}/.test(one ?? "")) - Number(/^\d{4}/.test(other ?? ""));
}

/** @param {Report} report */
function tilesOf({ counts, sent_nothing: sentNothing }) {
  const tiles = Object.entries(CELL_STATUSES).map(([name, status]) => ({ name, status, count: counts[name] ?? 0 }));
  if (!sentNothing) return tiles;
  const status = { ...CELL_STATUSES.MISSING, label: t("Sent nothing", "Ничего не сдали") };
  return [{ name: "NOTHING", status, count: sentNothing }, ...tiles];
}

/**
 * @param {Api.CompletenessRow} row
 * @param {string | null} status the name of a tile
 */
function fitsFilters(row, status) {
  const company = view.get("company");
  if (company && row.legal_entity_id !== company) return false;
  if (!isFound(row.legal_entity_id)) return false;
  if (status === "NOTHING") return row.sent_nothing;
  return !status || row.cells.some((cell) => cell.status === status);
}

function oneCompany() {
  const everyone = h("a", { href: view.link({ company: null }) }, t("Show all", "Показать все"));
  return notice("past", t("One company is shown. ", "Показана одна организация. "), everyone);
}

/**
 * @param {Api.CompletenessRow[]} rows
 * @param {Report["accounts"]} accounts
 * @param {string} period
 */
function gridTable(rows, accounts, period) {
  if (!rows.length) return empty(t("No company fits the filter", "Под отбор не подходит ни одна организация"));
  const titles = accounts.length ? accounts.map(accountName) : [t("Trial balances", "Ведомости")];
  const columns = [COMPANY, ...titles].map((title) => column(title));
  const lines = rows.map((row) => gridRow(row, accounts, period));
  return table({ label: GRID, head: h("tr", columns), rows: lines, kind: "completeness" });
}

/**
 * @param {Api.CompletenessRow} row
 * @param {Report["accounts"]} accounts
 * @param {string} period
 */
function gridRow(row, accounts, period) {
  const name = h("a", { href: links.books(row.legal_entity_id, period), title: row.name }, shortName(row.name));
  const company = h("th", { scope: "row" }, name, h("small", companyFacts(row)), companyBadges(row, period));
  const hasCells = row.cells.length > 0 || row.nothing_to_report.length > 0;
  const cells = hasCells
    ? accounts.map((account) => h("td", cellOf(row, account, period)))
    : h("td.whole-row", { colspan: Math.max(1, accounts.length) }, nothingYet(row));
  return h("tr", { "data-company": row.legal_entity_id, "data-company-name": row.name }, company, cells);
}

/** @param {Api.CompletenessRow} row */
function nothingYet(row) {
  if (!row.is_member) return t("Not in the group on this date.", "На эту дату не входит в группу.");
  const advice = may("editor") && t(" Drop files on this row.", " Перетащите файлы на эту строку.");
  return [t("No report for this period.", "За этот период ведомостей нет."), advice];
}

/**
 * @param {Api.CompletenessRow} row
 * @param {string} period
 */
function companyBadges(row, period) {
  const id = row.legal_entity_id;
  /** @type {(number: number, status: Status, label: string, href: string) => HTMLElement | null} */
  const count = (number, status, label, href) => {
    if (!number) return null;
    return h("a", { href, "data-key": `${label} ${id}` }, badge({ ...status, label: `${label}: ${whole(number)}` }));
  };
  const remarks = t("Remarks on its books", "Замечаний к учёту");
  return h(
    "span.badges",
    row.sent_nothing && badge({ ...CELL_STATUSES.MISSING, label: t("Sent nothing", "Ничего не сдано") }),
    count(row.findings.length, CELL_STATUSES.NEEDS_CHECK, remarks, links.books(id, period)),
    count(row.files_in_work, FILE_STATUSES.PROCESSING, t("Files in work", "Файлов в работе"), links.company(id)),
    count(row.files_in_error, FILE_STATUSES.ERROR, t("Failed files", "Файлов с ошибкой"), links.company(id)),
  );
}

/** @param {Api.Got<"/pending-files">} pending */
function pendingFiles({ items, total }) {
  const title = t("Files that no report counts", "Файлы, не попавшие в отчёты");
  const files = filesCounted(total);
  const rest = t(
    `${files} in all; each company's page lists its own.`,
    `Всего ${files}; полный список — на странице организации.`,
  );
  return section(title, fileTable(title, items, { withCompanies: true }), total > items.length && h("p.muted", rest));
}

/** @type {Body} */
function missingBody(period, signal) {
  const params = () => ({ period_end: period, entity_id: view.get("company") });
  const exports = exportButtons("/missing-reports/export", params);
  const list = pagedRegion(signal, "/missing-reports", params, ({ items }) => {
    exports.hidden = !items.length;
    return missingTable(items, period);
  });
  const bar = h("div.tabbed", tabs(period), companyFilter(signal, list.reload), exports);
  return [bar, list, remindersSection(period, signal)];
}

/**
 * @param {MissingReport[]} reports
 * @param {string} period
 */
function missingTable(reports, period) {
  if (!reports.length) return empty(t("No report is missing", "Несданных ведомостей нет"));
  /** @param {MissingReport} report */
  function company(report) {
    const href = links.report("completeness", period, { company: report.legal_entity_id });
    return [
      h("a", { href }, shortName(report.name)),
      report.division && `, ${report.division}`,
      h("small", companyFacts(report)),
    ];
  }
  const inWork = t("A file in work may be this report.", "Возможно, это файл, который ещё в работе.");
  return listTable(TO_CHASE, reports, [
    { title: COMPANY, kind: "text", cell: company },
    {
      title: t("Report", "Ведомость"),
      kind: "tight",
      cell: (report) => (report.is_card ? cardName : accountName)(report.account),
    },
    { title: t("Dates", "Даты"), kind: "tight", cell: (report) => days(report.period_start, report.period_end) },
    {
      title: t("Settings in 1C", "Настройки в 1С"),
      kind: "text",
      cell: (report) => h("small", wording(report.settings)),
    },
    {
      title: t("Why it is owed", "Почему ожидается"),
      kind: "text",
      cell: (report) => [wording(report.why), report.files_in_work > 0 && h("small", inWork)],
    },
  ]);
}
