// What the consolidation's figures are made of: each company's share, the entries posted, and what stayed.

import { h } from "../dom.js";
import { joined, t } from "../language.js";
import { links } from "../links.js";
import { byName, shortName } from "../names.js";
import { COMPANY, companyFilter } from "../parts/companies.js";
import { CREDIT, DEBIT, figureOrBlank, linked } from "../parts/figures.js";
import { selectFilter } from "../parts/filters.js";
import { accountName } from "../parts/headings.js";
import { empty, NONE_FITS, notice } from "../parts/notices.js";
import { paged, pagedRegion } from "../parts/paging.js";
import { region } from "../parts/region.js";
import { listTable, sidedTable } from "../parts/tables.js";
import { view } from "../view.js";
import {
  COLUMN_NAMES,
  companyTotal,
  consolidationFrame,
  loadConsolidation,
  NOTHING_TO_CONSOLIDATE,
  sideCells,
  UNRECONCILED,
} from "./consolidation.js";
import { analyticName, CLASS_NAMES, NO_CONTRACT } from "./pairs.js";

/** @import { Region } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { ConsolidatedAccount } from "./consolidation.js" */

/** @typedef {Api.ItemOf<"/consolidation/eliminations" | "/consolidation/unreconciled">} GroupLine */
/** @typedef {Api.Consolidation["totals"] & Pick<ConsolidatedAccount, "companies"> & {account: string | null}} Shares */

/** Says that a list is of one account, with the way to all. */
export function oneAccount() {
  const account = view.get("account");
  if (!account) return null;
  const all = h("a", { href: view.link({ account: null, page: null }) }, t("Show all accounts", "Показать все счета"));
  return notice("past", `${accountName(account)}. `, all);
}

/** @param {Visit} visit */
export function sharesPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    const load = () => loadConsolidation(period, signal);
    /** @type {Region} */
    const shares = region(signal, load, (sheet) => sharesOf(sheet, shares.redraw));
    return { content: shares };
  });
}

/**
 * @param {Api.Consolidation} sheet
 * @param {() => void} redraw
 */
function sharesOf(sheet, redraw) {
  if (!sheet.items.length) return empty(NOTHING_TO_CONSOLIDATE);
  const options = [
    { value: "", label: accountName(null) },
    ...sheet.items.map(({ account, name }) => ({ value: account, label: joined(" ", account, name) })),
  ];
  const chooser = h("div.toolbar", selectFilter("account", t("Account", "Счёт"), options, redraw));
  const chosen = view.get("account");
  const item = chosen ? sheet.items.find((each) => each.account === chosen) : allAccounts(sheet);
  return [chooser, item ? shareList(sheet, item, redraw) : empty(NONE_FITS)];
}

/**
 * The last row of the trial balance.
 * @param {Api.Consolidation} sheet
 * @returns {Shares}
 */
function allAccounts({ items, companies, totals }) {
  const included = companies.filter((company) => company.is_included);
  const shares = included.map(({ legal_entity_id: id }) => ({
    legal_entity_id: id,
    combined: companyTotal(items, id),
    eliminations: companyTotal(items, id, "eliminations"),
  }));
  return { ...totals, account: null, companies: shares };
}

/**
 * @param {Api.Consolidation} sheet
 * @param {Shares} item
 * @param {() => void} redraw
 */
function shareList({ period_end: period, companies }, item, redraw) {
  const names = new Map(companies.map((each) => [each.legal_entity_id, each.name]));
  const shares = item.companies.map((share) => ({ ...share, name: names.get(share.legal_entity_id) ?? "" }));
  return paged(shares.sort(byName), (page) => shareTable(period, item, page), redraw);
}

/**
 * @param {string} period
 * @param {Shares} item gives the total
 * @param {(Shares["companies"][number] & {name: string})[]} shares
 */
function shareTable(period, item, shares) {
  const { account } = item;
  /** @param {string} [company] */
  const entries = (company) => links.report("consolidation/entries", period, { account, company });
  const blankGroup = () => h("td.first", { colspan: 2 });
  const rows = shares.map(({ legal_entity_id: company, name, combined, eliminations }) =>
    h(
      "tr",
      h("td.text.pinned", shortName(name)),
      sideCells(combined, account ? links.russianAccount(company, period, account) : links.books(company, period)),
      sideCells(eliminations, entries(company)),
      blankGroup(),
      blankGroup(),
    ),
  );
  const total = h(
    "tr.sum",
    h(
      "td.pinned",
      shares.length < item.companies.length ? t("Total of all pages", "Итого по всем страницам") : t("Total", "Итого"),
    ),
    sideCells(item.combined),
    sideCells(item.eliminations, entries(), "eliminated"),
    sideCells(item.adjustments, entries(), "adjusted"),
    sideCells(item.consolidated),
  );
  const groups = [
    { title: t("In its books", "В учёте") },
    { title: COLUMN_NAMES.eliminations },
    { title: COLUMN_NAMES.adjustments },
    { title: COLUMN_NAMES.consolidated },
  ];
  const leading = [{ title: COMPANY, kind: "pinned" }];
  return sidedTable({ label: accountName(account), leading, groups, rows, total });
}

/** @param {Visit} visit */
export function eliminationsPage(visit) {
  const none = t("No debt or share was eliminated", "Исключённых долгов и долей нет");
  return linePage(visit, "/consolidation/eliminations", COLUMN_NAMES.eliminations, none, otherEliminations);
}

/** @param {string} period */
function otherEliminations(period) {
  const text = t(
    "These are the debts and shares between the companies. Sales, profit, leases and goodwill are among ",
    "Здесь взаимные долги и доли организаций. Продажи, прибыль, аренда и гудвил — ",
  );
  const href = links.report("consolidation/entries", period, { account: view.get("account") });
  return h("p.muted", text, h("a", { href }, t("the entries", "в проводках")), ".");
}

/** @param {Visit} visit */
export function unreconciledPage(visit) {
  const none = t("No balance within the group stayed", "Неисключённых внутригрупповых остатков нет");
  return linePage(visit, "/consolidation/unreconciled", UNRECONCILED, none);
}

/**
 * @param {Visit} visit
 * @param {"/consolidation/eliminations" | "/consolidation/unreconciled"} route
 * @param {string} title
 * @param {string} none what to say if there are no lines
 * @param {(period: string) => HTMLElement} [note]
 */
function linePage(visit, route, title, none, note) {
  return consolidationFrame(visit, (period, signal) => {
    const params = () => ({ period_end: period, account: view.get("account"), entity_id: view.get("company") });
    const list = pagedRegion(signal, route, params, ({ items }) =>
      items.length
        ? lineTable(title, items, period)
        : empty(view.get("account") || view.get("company") ? NONE_FITS : none),
    );
    return { tools: companyFilter(signal, list.reload), content: [oneAccount(), note?.(period), list] };
  });
}

/**
 * @param {string} title
 * @param {GroupLine[]} lines
 * @param {string} period
 */
function lineTable(title, lines, period) {
  /** @param {GroupLine} line */
  function toward(line) {
    const href = links.pair(line.legal_entity_id, line.counterparty_id, period);
    return h("a", { href }, shortName(line.counterparty_name));
  }
  /** @param {GroupLine} line */
  const rowOf = (line) => !/^[0-]+$/.test(line.document_id) && links.document(line.document_id, line.row_number);
  /** @param {GroupLine} line */
  function source(line) {
    const href = rowOf(line);
    const row = href && h("a", { href }, analyticName(line.contract) ?? NO_CONTRACT);
    return [row || t("From an entry", "Из проводки свода"), h("small", CLASS_NAMES[line.class])];
  }
  return listTable(title, lines, [
    { title: t("In the books of", "В учёте"), cell: (line) => shortName(line.entity_name) },
    { title: t("Toward", "По контрагенту"), cell: toward },
    { title: t("Account", "Счёт"), kind: "tight", cell: (line) => line.account_code },
    { title: t("Source row", "Строка ведомости"), kind: "text", cell: source },
    { title: DEBIT, kind: "amount", cell: (line) => linked(rowOf(line), figureOrBlank(line.debit), "debit") },
    { title: CREDIT, kind: "amount", cell: (line) => linked(rowOf(line), figureOrBlank(line.credit), "credit") },
  ]);
}
