// The group's statements as the sum that they are: lines down; the companies, the entries and the group across.

import { isZero, sum } from "../amounts.js";
import { COLUMN_NAMES, consolidationFrame, NOTHING_TO_CONSOLIDATE, someCompanies } from "../close/consolidation.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { byName, shortName, withNames } from "../names.js";
import { companySearch } from "../parts/company-search.js";
import { figure, linked } from "../parts/figures.js";
import { checkFilter, searchText } from "../parts/filters.js";
import { section } from "../parts/headings.js";
import { currencyNotice, empty, notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { column, table } from "../parts/tables.js";
import { get } from "../rest.js";
import { view } from "../view.js";
import { BALANCE_SHEET, nameCell, PROFIT_AND_LOSS, underSections } from "./forms.js";
import { AMOUNT, allLines, LINE, lineFigure } from "./lines.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { Figure } from "./lines.js" */

/** @typedef {Api.Worksheet["balance_sheet"][number]} Row */
/** @typedef {Api.Worksheet["companies"][number]} Company */
/** @typedef {Api.Worksheet["kinds"][number]} Kind */

/**
 * @param {string} period
 * @param {AbortSignal} signal
 */
export const loadWorksheet = (period, signal) => get("/consolidation/worksheet", { period_end: period }, signal);

/**
 * The codes of the group's provisional lines.
 * @param {string} period
 * @param {AbortSignal} signal
 */
export async function loadWaitingLines(period, signal) {
  const lines = allLines(await get("/consolidation/statements", { period_end: period }, signal));
  return lines.filter((line) => line.amount === null).map((line) => line.code);
}

/**
 * An amount that looks provisional while its line is.
 * @param {string} code
 * @param {string} amount
 * @param {string[]} waiting
 */
export const figureOn = (code, amount, waiting) =>
  lineFigure({ amount: waiting.includes(code) ? null : amount, provisional: amount });

/** @param {Kind} kind */
export const kindName = (kind) => t(kind.name, kind.name_ru);

/** @param {Company} company */
const translatedNote = ({ currency }) =>
  currency && h("small", t(`from ${currency}, at the closing rate`, `из ${currency}, по курсу на конец`));

/**
 * A company's figure, which opens its own statements' line; null if it has none.
 * @param {Api.Worksheet} worksheet
 * @param {Row} row
 * @param {Company} company
 */
function companyFigure({ period_end: period }, row, { legal_entity_id: id }) {
  // A company's profit is all its owners'.
  const code = row.code === "PROFIT_OWNERS" ? "2400" : row.code;
  const amount = row.companies[id];
  return amount ? linked(links.statementLine(id, period, code), figure(amount), row.code) : null;
}

/**
 * What the entries of a kind add, which opens them; null if they add nothing.
 * @param {Api.Worksheet} worksheet
 * @param {Row} row
 * @param {Kind} kind
 */
function kindFigure({ period_end: period }, row, { kind }) {
  const amount = row.kinds[kind];
  return amount ? linked(links.entries(period, kind, row.code), figure(amount)) : null;
}

/**
 * Each kind that changes the line, one under another: a column for each would not fit a screen.
 * @param {Api.Worksheet} worksheet
 * @param {Row} row
 */
function entriesOf(worksheet, row) {
  const used = worksheet.kinds.filter(({ kind }) => row.kinds[kind]);
  if (!used.length) return null;
  if (row.is_total)
    return linked(links.groupLine(worksheet.period_end, row.code), figure(sum(Object.values(row.kinds))), "entries");
  return h(
    "ul",
    used.map((kind) => h("li", h("span.muted", kindName(kind)), " ", kindFigure(worksheet, row, kind))),
  );
}

/** @param {Visit} visit */
export function worksheetPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    const load = () => Promise.all([withNames(loadWorksheet(period, signal)), loadWaitingLines(period, signal)]);
    const sheet = region(signal, load, ([worksheet, waiting]) => draw(worksheet, waiting));
    const withCompanies = checkFilter("companies", t("With the companies", "По организациям"), sheet.redraw);
    return { tools: [withCompanies, companySearch(signal, sheet.redraw)], content: sheet };
  });
}

/**
 * @param {Api.Worksheet} worksheet
 * @param {string[]} waiting
 */
function draw(worksheet, waiting) {
  if (!worksheet.companies.length) return empty(NOTHING_TO_CONSOLIDATE);
  const period = worksheet.period_end;
  const { shown: companies, note } = someCompanies(view.get("companies") || searchText() ? worksheet.companies : []);
  const titles = () => [
    column(LINE, "pinned"),
    ...companies.map((company) => column([shortName(company.name), translatedNote(company)], "amount")),
    column(COLUMN_NAMES.combined, "amount first"),
    column(t("Entries", "Проводки"), "first"),
    column(COLUMN_NAMES.consolidated, "amount first result"),
  ];

  /** @param {Row} row */
  function rowOf(row) {
    const href = links.groupLine(period, row.code);
    return h(
      "tr",
      { class: row.is_total && "sum", "data-line": row.code },
      nameCell(row),
      companies.map((company) => h("td.amount", companyFigure(worksheet, row, company))),
      h("td.amount.first.summed", !isZero(row.combined) && linked(href, figure(row.combined), "combined")),
      h("td.first.entries", entriesOf(worksheet, row)),
      h("td.amount.first.result", linked(href, figureOn(row.code, row.group, waiting), "group")),
    );
  }

  /** @type {(label: string, lines: Row[]) => HTMLElement} */
  const form = (label, lines) => {
    const head = titles();
    const used = lines.filter((row) => row.is_total || Object.keys({ ...row.companies, ...row.kinds }).length);
    const rows = underSections(used, head.length, rowOf);
    return section(label, table({ label, head: h("tr", head), rows, kind: "statement worksheet" }));
  };
  const why = h("a", { href: links.report("consolidation", period) }, t("What they wait for", "Чего они ждут"));
  return [
    waiting.length > 0 &&
      notice("warn", t("The figures marked ≈ are provisional. ", "Суммы со знаком ≈ предварительные. "), why),
    currencyNotice(worksheet.currency),
    note,
    form(BALANCE_SHEET, worksheet.balance_sheet),
    form(PROFIT_AND_LOSS, worksheet.profit_and_loss),
  ];
}

/**
 * One row of the worksheet, read downwards.
 * @param {Api.Worksheet} worksheet
 * @param {Row} row
 * @param {Figure} total
 */
export function partsOfLine(worksheet, row, total) {
  /** @type {(name: Child, amount: Child, kind?: string) => Child} */
  const part = (name, amount, kind) =>
    amount && h("tr", { class: kind }, h("td.text.pinned", name), h("td.amount", amount));
  const companies = worksheet.companies.toSorted(byName);
  const rows = [
    companies.map((each) => part([shortName(each.name), translatedNote(each)], companyFigure(worksheet, row, each))),
    part(COLUMN_NAMES.combined, figure(row.combined), "sum"),
    worksheet.kinds.map((kind) => part(kindName(kind), kindFigure(worksheet, row, kind))),
    part(COLUMN_NAMES.consolidated, lineFigure(total), "sum"),
  ];
  const label = t("Companies and entries", "Организации и проводки");
  return table({ label, head: h("tr", column(label, "text pinned"), column(AMOUNT, "amount")), rows });
}
