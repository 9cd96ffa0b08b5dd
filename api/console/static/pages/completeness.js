// The home page: companies by accounts, and the files that no report counts yet.

import { addCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { counted, t, whole } from "../language.js";
import { links } from "../links.js";
import { byName, fits, shortName } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { companyFacts, companyLink } from "../parts/companies.js";
import { fileTable } from "../parts/files.js";
import { searchBox } from "../parts/filters.js";
import { accountName, section } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { confirmAllButton } from "../parts/review.js";
import { badge, CELL_STATUSES, FILE_STATUSES, isUnfinished, statusTiles } from "../parts/statuses.js";
import { column, table } from "../parts/tables.js";
import { day, periodName } from "../periods.js";
import { get, getAll } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { view } from "../view.js";
import { groupChecks } from "./group-checks.js";

const SEARCH_FROM_COMPANIES = 12;
const PENDING_LISTED = 50;

export const completenessPage = (visit) =>
  periodPage(visit, {
    title: t("Completeness", "Комплектность"),
    about: t("Which trial balances are in. An account is expected if the period before had it.", "Какие ведомости получены. Счёт ожидается, если он был в прошлом периоде."),
    actions: (period) => [addCompanyButton(), period && confirmAllButton({ period_end: period }), period && exportButtons("/export", { period_end: period }), may("editor") && uploadButton()],
    body,
  });

function body(period, signal) {
  const search = searchBox(t("Find a company", "Найти организацию"), t("Company, INN or branch", "Организация, ИНН или филиал"), () => grid.redraw());
  const tools = h("div.toolbar", { hidden: true }, search);

  async function load() {
    const [report, pending] = await Promise.all([getAll("/completeness", { period_end: period }), get("/pending-files", { limit: PENDING_LISTED })]);
    return { report, pending };
  }

  function draw({ report, pending }) {
    tools.hidden = report.total < SEARCH_FROM_COMPANIES && !view.get("q");
    if (!report.total) return noCompanies();
    const status = view.oneOf("status", Object.keys(CELL_STATUSES));
    const rows = report.items.filter((row) => fits(view.get("q"), row.name, row.inn, row.branch) && (!status || row.cells.some((cell) => cell.status === status))).sort(byName);
    const choose = (chosen) => {
      view.filter({ status: chosen });
      grid.redraw();
    };
    return [
      report.accounts.length > 0 && statusTiles(Object.entries(CELL_STATUSES), report.counts, status, choose),
      rows.length ? gridTable(rows, report.accounts) : empty(t("No company fits the filter", "Под отбор не подходит ни одна организация")),
      pending.total > 0 && pendingFiles(pending, report.items),
    ];
  }

  const grid = region(signal, load, draw, ({ pending }) => pending.items.some(isUnfinished));
  return [tools, grid, groupChecks(period, signal)];
}

function noCompanies() {
  const advice = may("admin")
    ? t("Add the group's companies, then drop their trial balances here.", "Добавьте организации группы, а затем перетащите сюда их ведомости.")
    : t("Ask your administrator to give you a branch.", "Попросите администратора открыть вам доступ к филиалу.");
  return empty(t("No companies yet", "Организаций пока нет"), advice);
}

function gridTable(rows, accounts) {
  const head = h(
    "tr",
    column(t("Company", "Организация")),
    accounts.map((account) => column(accountName(account))),
    !accounts.length && column(t("Trial balances", "Ведомости")),
  );
  const line = (row) =>
    h(
      "tr",
      { "data-company": row.legal_entity_id, "data-company-name": row.name },
      h(
        "th",
        { scope: "row" },
        companyLink(row.legal_entity_id, row.name),
        h("small", companyFacts(row)),
        filesAside(row),
      ),
      row.cells.length
        ? accounts.map((account) => h("td", cellOf(row, account)))
        : h("td.muted", { colspan: Math.max(1, accounts.length) }, nothingYet()),
    );
  return table(t("Companies by accounts", "Организации и счета"), head, rows.map(line), "completeness");
}

const nothingYet = () =>
  t("Nothing for this period.", "За этот период ничего нет.") + (may("editor") ? t(" Drop files on this row.", " Перетащите файлы на эту строку.") : "");

function filesAside(row) {
  const aside = (count, status, label) => count > 0 && badge({ ...status, label: `${label}: ${whole(count)}` });
  return h(
    "span.badges",
    aside(row.files_in_work, FILE_STATUSES.PROCESSING, t("Files in work", "Файлов в работе")),
    aside(row.files_in_error, FILE_STATUSES.ERROR, t("Failed files", "Файлов с ошибкой")),
  );
}

function cellOf(row, account) {
  const cell = row.cells.find((each) => each.account === account);
  if (!cell) return h("span.unseen", t("Not expected", "Не ожидается"));
  const link = (href, status, note, title) =>
    h(
      "a.cell",
      { href, title, "data-key": `${href} ${account}`, "aria-label": [shortName(row.name), accountName(account), CELL_STATUSES[status].label, note].filter(Boolean).join(", ") },
      badge(CELL_STATUSES[status]),
      note && h("small", note),
    );
  if (!cell.documents.length) {
    const last = row.expected_from && `${t("Last received", "Последняя ведомость")}: ${periodName(row.expected_from)}`;
    return link(links.company(row.legal_entity_id), cell.status, null, last);
  }
  return cell.documents.map((report) => {
    const start = cell.documents.length > 1 && report.period_start && `${t("from", "с")} ${day(report.period_start)}`;
    const note = [start, report.filter && t("filtered", "с отбором")].filter(Boolean).join(", ");
    return link(links.document(report.id), cell.documents.length > 1 ? report.status : cell.status, note);
  });
}

function pendingFiles({ items, total }, rows) {
  const title = t("Files that no report counts", "Файлы, не попавшие в отчёты");
  const names = new Map(rows.map((row) => [row.legal_entity_id, shortName(row.name)]));
  const files = counted(total, ["file", "files"], ["файл", "файла", "файлов"]);
  const rest = t(`${files} in all; each company's page lists its own.`, `Всего ${files}; полный список — на странице организации.`);
  return section(title, fileTable(title, items, { companyName: (id) => names.get(id) }), total > items.length && h("p.muted", rest));
}
