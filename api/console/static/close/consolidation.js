// The consolidated trial balance: accounts down; companies, sum, eliminations, adjustments and the group across.

import { formatAmount, sum } from "../amounts.js";
import { fill, h } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { byName, shortName, withNames } from "../names.js";
import { action, exportButtons, nothingToExport } from "../parts/actions.js";
import { companySearch, isFound } from "../parts/company-search.js";
import { figureOrBlank, linked } from "../parts/figures.js";
import { checkFilter } from "../parts/filters.js";
import { subsections } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { currencyNotice, empty, findingList, notice } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { sidedTable } from "../parts/tables.js";
import { download, get } from "../rest.js";
import { seesWholeGroup } from "../session.js";
import { hasFigures } from "../statements/forms.js";
import { view } from "../view.js";

/** @import { Child } from "../dom.js" */
/** @import { Link } from "../parts/headings.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {keyof Api.Consolidation["totals"]} ColumnName */
/** @typedef {Api.Consolidation["totals"]["combined"]} Sides */
/** @typedef {Api.Consolidation["items"][number]} ConsolidatedAccount */

const TITLE = t("Consolidated trial balance", "Консолидированная ведомость");
export const UNRECONCILED = t("Unreconciled", "Не исключено");
export const NOTHING_TO_CONSOLIDATE = t("Nothing to consolidate yet", "Консолидировать пока нечего");
export const WHOLE_CHARTS_NEEDED = t(
  "A company is included once it has sent a report on its whole chart.",
  "Организация входит в консолидацию, когда сдаст общую ведомость по всем счетам.",
);
// More would only make the page slow: nobody reads that far across. The search finds the others.
const COMPANIES_SHOWN = 30;

/** @type {Record<ColumnName, string>} */
export const COLUMN_NAMES = {
  combined: t("Sum of the companies", "Сумма по организациям"),
  eliminations: t("Eliminations", "Исключения"),
  adjustments: t("Adjustments", "Корректировки"),
  consolidated: t("Group", "Итого по группе"),
};

/**
 * The columns after those of the companies, each with the page that its figures open.
 * @type {{name: ColumnName, page: string, kind: string}[]}
 */
const GROUP_COLUMNS = [
  { name: "combined", page: "consolidation/companies", kind: "summed" },
  { name: "eliminations", page: "consolidation/entries", kind: "summed" },
  { name: "adjustments", page: "consolidation/entries", kind: "summed" },
  { name: "consolidated", page: "consolidation/companies", kind: "result" },
];

/** The pages of the trial balance. */
const ACCOUNT_PAGES = {
  "consolidation/accounts": t("By account", "По счетам"),
  "consolidation/companies": t("By company", "По организациям"),
  "consolidation/eliminations": COLUMN_NAMES.eliminations,
  "consolidation/unreconciled": UNRECONCILED,
  "consolidation/sales": t("Sales by the cards", "Продажи по карточкам"),
};

/**
 * The frame of the section's pages.
 * @param {Visit} visit
 * @param {(period: string, signal: AbortSignal) => {tools?: Child, content: Child}} body
 */
export function consolidationFrame(visit, body) {
  const actions = h("div.actions");
  const byAccount = view.path() in ACCOUNT_PAGES;
  const about = t(
    "Closing balances. Eliminations and adjustments are entries: a credit eliminates a receivable.",
    "Остатки на конец периода. Исключения и корректировки — это проводки: дебиторская задолженность исключается по кредиту.",
  );
  return periodPage(visit, {
    title: t("Consolidation", "Консолидация"),
    actions: () => actions,
    body: (period, signal) =>
      forWholeGroup(period, signal, () => {
        fill(actions, byAccount ? exportButton(period) : statementsExport(period));
        const { tools, content } = body(period, signal);
        if (!byAccount) return [h("div.tabbed", tabs(period, "consolidation/accounts"), tools), content];
        return [tabs(period, view.path()), h("div.tabbed", accountTabs(period), tools), h("small", about), content];
      }),
  });
}

/**
 * Rejects with the server's reason if the consolidation is not open to the user. A user's branches may be the whole
 * group in one period and not in the next, so it is asked, by the lightest route that has this rule.
 * @param {string} period
 * @param {AbortSignal} [signal]
 */
export async function requireWholeGroup(period, signal) {
  await get("/adjustments", { period_end: period, limit: 1 }, signal);
  return true;
}

/**
 * What `draw` gives, or the server's reason why not.
 * @param {string} period
 * @param {AbortSignal} signal
 * @param {() => Child} draw
 */
function forWholeGroup(period, signal, draw) {
  if (seesWholeGroup()) return draw();
  return region(signal, () => requireWholeGroup(period, signal), draw);
}

/** @param {string} period */
function statementsExport(period) {
  return exportButtons("/consolidation/statements/export", async () => {
    if (!hasFigures(await get("/consolidation/statements", { period_end: period }))) throw nothingToExport();
    return { period_end: period };
  });
}

/** @param {string} period */
function exportButton(period) {
  return action("export", [icon("download"), "Excel"], async () => {
    if (!(await get("/consolidation", { period_end: period })).items.length) throw nothingToExport();
    await download("/consolidation/export", { period_end: period });
  });
}

/**
 * @param {string} period
 * @param {string} accountPage the one of `ACCOUNT_PAGES` that stands for them all
 */
function tabs(period, accountPage) {
  /** @type {(label: string, path: string) => Link} */
  const tab = (label, path) => ({ label, href: links.report(path, period) });
  return subsections([
    tab(t("Statements", "Отчётность"), "consolidation"),
    tab(t("Worksheet", "Рабочая таблица"), "consolidation/worksheet"),
    tab(t("Entries", "Проводки"), "consolidation/entries"),
    tab(t("Ownership", "Владение"), "consolidation/ownership"),
    tab(t("Estimates", "Оценки"), "consolidation/estimates"),
    tab(COLUMN_NAMES.adjustments, "consolidation/adjustments"),
    tab(t("Trial balance", "Ведомость"), accountPage),
  ]);
}

/**
 * The account follows from page to page.
 * @param {string} period
 */
function accountTabs(period) {
  const query = { account: view.get("account") };
  const pages = Object.entries(ACCOUNT_PAGES);
  return subsections(pages.map(([path, label]) => ({ label, href: links.report(path, period, query) })));
}

/**
 * Of a signed period, as it was signed.
 * @param {string} period
 * @param {AbortSignal} signal
 */
export async function loadConsolidation(period, signal) {
  return await withNames(get("/consolidation", { period_end: period }, signal));
}

/**
 * The two cells of a debit and a credit.
 * @param {Sides} sides
 * @param {string | null} [href] makes each figure a link
 * @param {string} kind
 */
export function sideCells(sides, href, kind = "") {
  /** @param {keyof Sides} side */
  const content = (side) => linked(href, figureOrBlank(sides[side]), `${kind} ${side}`);
  return [h("td.amount.first", { class: kind }, content("debit")), h("td.amount", { class: kind }, content("credit"))];
}

/** @param {Visit} visit */
export function consolidationPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    const sheet = region(signal, () => loadConsolidation(period, signal), draw);
    const totalsOnly = checkFilter("totals", t("Without the companies", "Без организаций"), sheet.redraw);
    return { tools: [totalsOnly, companySearch(signal, sheet.redraw)], content: sheet };
  });
}

/** @param {Api.Consolidation} sheet */
function draw(sheet) {
  return [
    findingsOf(sheet),
    currencyNotice(sheet.currency),
    sheet.items.length ? sheetTable(sheet) : empty(NOTHING_TO_CONSOLIDATE, WHOLE_CHARTS_NEEDED),
    sheet.not_computed.length > 0 && notComputed(sheet),
  ];
}

/** @param {Api.Consolidation} sheet */
function findingsOf({ findings, period_end: period }) {
  const stays = findings.find(({ code }) => code === "UNRECONCILED");
  const others = findings.filter((each) => each !== stays);
  const showThem = h("a", { href: links.report("consolidation/unreconciled", period) }, t("Show them", "Показать"));
  return [
    findingList(
      others,
      "warn",
      ({ legal_entity_id: id }) => id && h("a", { href: links.books(id, period) }, t("Its books", "Её учёт")),
    ),
    stays && notice("warn", wording(stays), " ", showThem),
  ];
}

/** @param {Api.Consolidation} sheet */
function notComputed(sheet) {
  const title = t(
    "Not computed: enter these as adjustments if they matter",
    "Не рассчитывается автоматически: при необходимости введите корректировками",
  );
  const items = sheet.not_computed.map((each) => h("li", wording(each)));
  return h("details.panel.document", { "data-key": "not computed" }, h("summary.strong", title), h("ul.prose", items));
}

/**
 * A company's own balance on an account, or what is eliminated of it.
 * @param {ConsolidatedAccount} item
 * @param {string} companyId
 * @param {"combined" | "eliminations"} column
 * @returns {Sides}
 */
function shareOf(item, companyId, column = "combined") {
  return item.companies.find((share) => share.legal_entity_id === companyId)?.[column] ?? { debit: "0", credit: "0" };
}

/**
 * @param {ConsolidatedAccount[]} items
 * @param {string} companyId
 * @param {"combined" | "eliminations"} column
 * @returns {Sides}
 */
export function companyTotal(items, companyId, column = "combined") {
  const shares = items.map((item) => shareOf(item, companyId, column));
  return { debit: sum(shares.map(({ debit }) => debit)), credit: sum(shares.map(({ credit }) => credit)) };
}

/**
 * Those that get a column under the view's search, and a note if there are more.
 * @template {{name: string, legal_entity_id: string}} C
 * @param {C[]} companies
 */
export function someCompanies(companies) {
  const found = companies.filter((each) => isFound(each.legal_entity_id)).sort(byName);
  const shown = found.slice(0, COMPANIES_SHOWN);
  const cut = t(
    `The first ${shown.length} of ${found.length} companies have columns; the search finds the others. The sums are of all.`,
    `Колонки показаны для первых ${shown.length} организаций из ${found.length}; остальные найдёт поиск. Суммы — по всем.`,
  );
  return { shown, note: found.length > shown.length && h("small", cut) };
}

/** @param {Api.Consolidation} sheet */
function sheetTable({ period_end: period, companies, items, totals }) {
  const { shown, note } = someCompanies(view.get("totals") ? [] : companies.filter((each) => each.is_included));
  const ids = shown.map((company) => company.legal_entity_id);
  const groups = [
    ...shown.map(({ name }) => ({ title: shortName(name) })),
    ...GROUP_COLUMNS.map(({ name, kind }) => ({ title: COLUMN_NAMES[name], kind })),
  ];
  const rows = items.map((item) => accountRow(item, ids, period));
  const total = h(
    "tr.sum",
    h("td.pinned", t("Total", "Итого")),
    ids.map((id) => sideCells(companyTotal(items, id), links.books(id, period))),
    GROUP_COLUMNS.map(({ name, page, kind }) => sideCells(totals[name], links.report(page, period), kind)),
  );
  const leading = [{ title: t("Account", "Счёт"), kind: "pinned" }];
  const sheet = sidedTable({ label: TITLE, leading, groups, rows, total, kind: "consolidation" });
  // The group's two columns stay in sight, and the debit must know how wide the credit is.
  const { debit, credit } = totals.consolidated;
  sheet.style.setProperty("--digits", String(Math.max(formatAmount(debit).length, formatAmount(credit).length)));
  return [note, sheet];
}

/**
 * @param {ConsolidatedAccount} item
 * @param {string[]} companyIds
 * @param {string} period
 */
function accountRow(item, companyIds, period) {
  const { account } = item;
  return h(
    "tr",
    h("th.pinned", { scope: "row", title: item.name }, h("span.clipped", h("span.code", account), " ", item.name)),
    companyIds.map((id) => sideCells(shareOf(item, id), links.russianAccount(id, period, account))),
    GROUP_COLUMNS.map(({ name, page, kind }) => sideCells(item[name], links.report(page, period, { account }), kind)),
  );
}
