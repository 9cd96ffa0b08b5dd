// A document's rows as a tree: what is folded, what is in sight, what failed a check. It knows no elements.

import { FIGURES, isZero, unsigned } from "../amounts.js";
import { searchable, t } from "../language.js";

/** @import * as Api from "../types.js" */

/**
 * What a row is made from: an entry, or a total that is dressed as one.
 * @typedef {Api.Total & Pick<Api.Entry, "row_type" | "level" | "name">
 *   & Partial<Pick<Api.Entry, "parent_row_number" | "counterparty_inn" | "counterparty_id">>} Source
 */

export const TOTAL = t("Total («Итого»)", "Итого");

/**
 * What is wrong with each row of a document, by the row's number.
 * @param {Api.Document} report
 */
export const findingsByRow = (report) => Map.groupBy([...report.checks, ...report.warnings], (each) => each.row_number);

/**
 * A test of an amount, for a text that is a number, or else null. Three digits or more may be an amount's beginning;
 * fewer must be all of its roubles, or they would find too much.
 * @param {string} text
 * @returns {((amount: string | null) => boolean) | null}
 */
export function amountSought(text) {
  const digits = text
    .replace(/[\s−-]/g, "")
    .replace(/,(?=.*[.,])/g, "")
    .replace(",", ".");
  if (!/^\d+(\.\d*)?$/.test(digits)) return null;
  const start = /^\d\d?$/.test(digits) ? `${digits}.` : digits;
  return (amount) => {
    if (amount === null || isZero(amount)) return false;
    const withKopecks = amount.includes(".") ? `${amount}00` : `${amount}.00`;
    return unsigned(withKopecks).startsWith(start);
  };
}

const COLUMNS_OF_FIGURES = { opening: [0, 1], turnover_debit: [2], turnover_credit: [3], closing: [4, 5] };

/**
 * Which of a row's six amounts its findings are about, or -1.
 * @param {Pick<Row, "amounts" | "findings">} row
 */
export function faultyColumn({ amounts, findings }) {
  if (!findings) return -1;
  if (amounts.includes(null)) return amounts.indexOf(null);
  const figure = findings.find((each) => "figure" in each)?.figure;
  if (!figure) return -1;
  const columns = COLUMNS_OF_FIGURES[figure];
  return columns.find((column) => !isZero(amounts[column])) ?? columns[0];
}

export class Row {
  /** Its place among the visible rows, or -1 while a folded ancestor hides it. */
  position = -1;
  open = true;
  hasChildren = false;
  /** Whether a row below it has findings. */
  holdsFindings = false;
  /** @type {string | null} */
  #searched = null;

  /**
   * @param {Source} entry
   * @param {number} index its place among all the rows
   * @param {Row | undefined} above the row that the entry names as its parent
   * @param {Api.Finding[] | undefined} findings
   */
  constructor(entry, index, above, findings) {
    this.index = index;
    this.number = entry.row_number;
    this.level = entry.level;
    this.type = entry.row_type;
    this.name = entry.name ?? "";
    this.inn = entry.counterparty_inn;
    this.dataType = entry.data_type;
    this.companyId = entry.counterparty_id;
    this.amounts = FIGURES.map((name) => entry[name]);
    this.findings = findings;
    const continued = above && continues(entry, above) ? above.item : null;
    /**
     * The first line of its item, which is the row itself unless it is a further line (НУ, Кол.).
     * @type {Row}
     */
    this.item = continued ?? this;
    /** @type {Row | undefined} */
    this.parent = continued ? continued.parent : above?.item;
    /** @type {number} */
    this.depth = this.parent ? this.parent.depth + 1 : 0;
  }

  /** The nearest first. */
  ancestors() {
    const ancestors = [];
    for (let outer = this.parent; outer; outer = outer.parent) ancestors.push(outer);
    return ancestors;
  }

  /** What a search looks in. An item is found once, by its first line. */
  get text() {
    this.#searched ??= this.item === this ? searchable(`${this.name} ${this.inn ?? ""}`) : "";
    return this.#searched;
  }
}

/**
 * A further line of one item has the item's first line as its parent, but is not below it.
 * @param {Source} entry
 * @param {Row} parent
 * @returns {boolean}
 */
function continues(entry, parent) {
  if (entry.data_type === parent.dataType) return false;
  return entry.level <= parent.level || !entry.name || entry.name === parent.name;
}

export class Outline {
  /** @type {Row[]} */
  rows = [];
  /**
   * The rows that no folded ancestor hides.
   * @type {Row[]}
   */
  visible = [];
  depth = 0;
  /** @type {Set<string>} */
  dataTypes = new Set();
  /** The most characters in any amount. */
  widest = 0;
  hasFindings = false;
  /** @type {Map<number | null | undefined, Row>} */
  #byNumber = new Map();
  #openDepth = Infinity;
  #findings;

  /** @param {Map<number | null, Api.Finding[]>} findings by the number of a row */
  constructor(findings) {
    this.#findings = findings;
  }

  /** @param {Source[]} entries in sheet order, so that a parent is always known before its children */
  add(entries) {
    for (const entry of entries) {
      const above = this.#byNumber.get(entry.parent_row_number);
      const row = new Row(entry, this.rows.length, above, this.#findings.get(entry.row_number));
      row.open = row.depth < this.#openDepth;
      if (row.parent) row.parent.hasChildren = true;
      if (row.findings) this.#markFindings(row);
      this.depth = Math.max(this.depth, row.depth);
      this.widest = Math.max(this.widest, ...row.amounts.map((amount) => amount?.length ?? 0));
      this.dataTypes.add(row.dataType);
      this.#byNumber.set(row.number, row);
      this.rows.push(row);
      this.#place(row);
    }
  }

  /** @param {Api.Total[]} totals the sheet's «Итого» rows, which come after all the others */
  addTotals(totals) {
    this.add(totals.map((total) => ({ ...total, row_type: "TOTAL", level: 0, name: TOTAL })));
  }

  /** @param {number} number */
  byNumber(number) {
    return this.#byNumber.get(number);
  }

  /**
   * @param {Row} row
   * @param {boolean} open
   */
  setOpen(row, open) {
    row.open = open;
    this.#arrange();
  }

  /**
   * Show the rows down to `depth`, those still to come too.
   * @param {number} depth
   */
  openTo(depth) {
    this.#openDepth = depth;
    for (const row of this.rows) row.open = row.depth < depth;
    this.#arrange();
  }

  /** @param {Row} row */
  uncover(row) {
    for (const outer of row.ancestors()) outer.open = true;
    this.#arrange();
  }

  /**
   * The rows with this text in the name or INN, or with this amount.
   * @param {string} text
   */
  search(text) {
    const wanted = searchable(text);
    if (!wanted) return [];
    const isSought = amountSought(text);
    return this.rows.filter((row) => row.text.includes(wanted) || (isSought && row.amounts.some(isSought)));
  }

  /** @param {Row} row */
  #markFindings(row) {
    this.hasFindings = true;
    for (const outer of row.ancestors()) outer.holdsFindings = true;
  }

  #arrange() {
    this.visible = [];
    for (const row of this.rows) this.#place(row);
  }

  /** @param {Row} row */
  #place(row) {
    const isShown = !row.parent || (row.parent.open && row.parent.position >= 0);
    row.position = isShown ? this.visible.length : -1;
    if (isShown) this.visible.push(row);
  }
}
