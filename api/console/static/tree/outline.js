// A document's rows as a tree: what is folded, what is in sight, what failed a check. It knows no elements.

import { FIGURES } from "../amounts.js";
import { searchable, t } from "../language.js";

export const TOTAL = t("Total («Итого»)", "Итого");

// A further line of one item (НУ, Кол.) has the item's first line as its parent, but is not below it.
const continues = (entry, parent) =>
  entry.data_type !== parent.dataType && (entry.level <= parent.level || !entry.name || entry.name === parent.name);

/**
 * A test of an amount, for a text that is a number, or else null. Three digits or more may be an amount's beginning;
 * fewer must be all of its roubles, or they would find too much.
 */
export function amountSought(text) {
  const digits = text.replace(/[\s−-]/g, "").replace(",", ".");
  if (!/^\d+(\.\d*)?$/.test(digits)) return null;
  const start = /^\d\d?$/.test(digits) ? `${digits}.` : digits;
  return (amount) => amount !== null && /[1-9]/.test(amount) && (amount.includes(".") ? `${amount}00` : `${amount}.00`).startsWith(start, amount[0] === "-" ? 1 : 0);
}

export class Outline {
  rows = [];
  /** The rows that no folded ancestor hides. Each knows its `position` here; a hidden one has -1. */
  visible = [];
  depth = 0;
  dataTypes = new Set();
  /** The most characters in any amount. */
  widest = 0;
  #byNumber = new Map();
  #openDepth = Infinity;
  #findings;

  /** `findings` maps a row's number to what is wrong with it. */
  constructor(findings) {
    this.#findings = findings;
  }

  /** Entries come in sheet order, so a parent is always known before its children. */
  add(entries) {
    for (const entry of entries) {
      const above = this.#byNumber.get(entry.parent_row_number);
      const item = above && continues(entry, above) ? above.item : null;
      const parent = item ? item.parent : above?.item;
      const row = {
        index: this.rows.length,
        number: entry.row_number,
        level: entry.level,
        type: entry.row_type,
        name: entry.name ?? "",
        inn: entry.counterparty_inn,
        dataType: entry.data_type,
        companyId: entry.counterparty_id,
        amounts: FIGURES.map((name) => entry[name]),
        findings: this.#findings.get(entry.row_number),
        parent,
        depth: parent ? parent.depth + 1 : 0,
      };
      row.item = item ?? row;
      row.open = row.depth < this.#openDepth;
      if (parent) parent.hasChildren = true;
      if (row.findings) for (let outer = parent; outer; outer = outer.parent) outer.holdsFindings = true;
      this.depth = Math.max(this.depth, row.depth);
      this.widest = Math.max(this.widest, ...row.amounts.map((amount) => amount?.length ?? 0));
      this.dataTypes.add(row.dataType);
      this.#byNumber.set(row.number, row);
      this.rows.push(row);
      this.#place(row);
    }
  }

  /** The sheet's «Итого» rows, after all the others. */
  addTotals(totals) {
    this.add(totals.map((total) => ({ ...total, row_type: "TOTAL", level: 0, name: TOTAL })));
  }

  byNumber(number) {
    return this.#byNumber.get(number);
  }

  setOpen(row, open) {
    row.open = open;
    this.#arrange();
  }

  /** Show the rows down to `depth`, those still to come too. */
  openTo(depth) {
    this.#openDepth = depth;
    for (const row of this.rows) row.open = row.depth < depth;
    this.#arrange();
  }

  uncover(row) {
    for (let outer = row.parent; outer; outer = outer.parent) outer.open = true;
    this.#arrange();
  }

  /** The rows with this text in the name or INN, or with this amount. */
  search(text) {
    const wanted = searchable(text);
    if (!wanted) return [];
    const isSought = amountSought(text);
    return this.rows.filter((row) => {
      row.text ??= row.item === row ? searchable(`${row.name} ${row.inn ?? ""}`) : "";
      return row.text.includes(wanted) || (isSought && row.amounts.some(isSought));
    });
  }

  #arrange() {
    this.visible = [];
    for (const row of this.rows) this.#place(row);
  }

  #place(row) {
    const shown = !row.parent || (row.parent.open && row.parent.position >= 0);
    row.position = shown ? this.visible.push(row) - 1 : -1;
  }
}
