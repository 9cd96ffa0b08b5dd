// The outline as a tree grid, for the mouse and the keyboard.

import { figure, FIGURES, PAIR_NAMES, SIDE_NAMES } from "../amounts.js";
import { h } from "../dom.js";
import { indicatorName, t, wording } from "../language.js";
import { icon } from "../parts/icons.js";
import { Viewport } from "../parts/viewport.js";
import { TOTAL } from "./outline.js";

const ROW_HEIGHT = 28;
const HEAD_ROWS = 1;

export class TreeGrid {
  selected = null;
  matches = new Set();
  /** A test for the amounts to mark, or null. */
  isSought = null;
  #total;

  /** `total` is the «Итого» to keep in sight until its own row is. */
  constructor(outline, groupSchema, total, onSelect) {
    Object.assign(this, { outline, onSelect });
    this.element = h("div.sheet.tree", {
      role: "treegrid",
      tabindex: 0,
      "data-key": "tree",
      onscroll: () => this.#showFoot(),
      "aria-label": t("Rows of the document", "Строки документа"),
      onkeydown: (event) => this.#onKey(event),
      onclick: (event) => this.#onClick(event),
      onfocus: () => this.selected || !this.element.matches(":focus-visible") || this.select(outline.visible[0]),
    });
    this.#total = total;
    this.viewport = new Viewport(this.element, head(groupSchema), ROW_HEIGHT, (position) => this.#row(outline.visible[position]), total && foot(total));
    new ResizeObserver(() => this.#showFoot()).observe(this.element);
  }

  /** Call after any change to the outline. */
  show() {
    const { outline, element } = this;
    while (this.selected?.position < 0) this.selected = this.selected.parent;
    element.ariaRowCount = outline.visible.length + HEAD_ROWS;
    element.classList.toggle("one-indicator", outline.dataTypes.size < 2);
    // Digits, and the narrower spaces between their groups: a figure is never cut.
    element.style.setProperty("--amount-width", `${Math.max(12, outline.widest * 1.15)}ch`);
    this.viewport.show(outline.visible.length);
    this.#showFoot();
    this.#markSelected();
  }

  select(row, options) {
    if (!row) return;
    this.selected = row;
    if (row.position < 0) {
      this.outline.uncover(row);
      this.show();
    }
    this.viewport.reveal(row.position, options);
    this.#markSelected();
  }

  /** Bring the selected row, and the amount that was found in it, onto the screen, however small the window. */
  bringIntoSight() {
    const row = this.element.querySelector('[aria-selected="true"]');
    (row?.querySelector("mark") ?? row?.querySelector(".name"))?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #showFoot() {
    if (!this.#total) return;
    const row = this.outline.byNumber(this.#total.row_number);
    this.viewport.foot.hidden = Boolean(row) && this.viewport.hasReached(row.position);
  }

  #markSelected() {
    const id = this.selected && `row-${this.selected.number}`;
    for (const row of this.element.querySelectorAll(`[aria-selected="true"], #${id}`)) row.ariaSelected = row.id === id;
    if (id) this.element.setAttribute("aria-activedescendant", id);
    this.onSelect(this.selected);
  }

  #fold(row, open) {
    this.outline.setOpen(row, open);
    this.show();
    this.select(row);
  }

  #onClick(event) {
    const row = this.outline.byNumber(Number(event.target.closest("[data-row]")?.dataset.row));
    if (row?.hasChildren && event.target.closest(".twist")) this.#fold(row, !row.open);
    else this.select(row);
  }

  #onKey(event) {
    const { visible } = this.outline;
    const row = this.selected ?? visible[0];
    if (!row || event.altKey) return;
    const move = (by) => this.select(visible[Math.max(0, Math.min(visible.length - 1, row.position + by))]);
    const toggle = () => row.hasChildren && this.#fold(row, !row.open);
    const act = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(this.viewport.pageRows),
      PageUp: () => move(-this.viewport.pageRows),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowRight: () => row.hasChildren && (row.open ? move(1) : toggle()),
      ArrowLeft: () => (row.hasChildren && row.open ? toggle() : this.select(row.parent)),
      Enter: toggle,
      " ": toggle,
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  #row(row) {
    const cell = (kind, ...content) => h(`div.${kind}`, { role: "gridcell" }, content);
    const [first, isSought] = [row.item === row, this.isSought ?? (() => false)];
    const marks = { account: row.type === "ACCOUNT", sum: row.type === "TOTAL", further: !first, failed: row.findings, match: this.matches.has(row) && !row.amounts.some(isSought) };
    const attributes = {
      role: "row",
      id: `row-${row.number}`,
      class: Object.keys(marks).filter((name) => marks[name]).join(" "),
      "data-row": row.number,
      "aria-rowindex": row.position + HEAD_ROWS + 1,
      "aria-level": row.depth + 1,
      "aria-expanded": row.hasChildren && String(row.open),
      "aria-selected": String(row === this.selected),
      "--depth": row.depth,
    };
    return h(
      "div.row",
      attributes,
      cell("number", row.number),
      cell(
        "name",
        h("span.twist", row.hasChildren && icon(row.open ? "down" : "right")),
        h("span.clipped", { title: row.name, class: first ? null : "unseen" }, row.name),
        row.companyId && h("span.tag", { title: t("A company of the group", "Организация группы") }, t("group", "ВГО")),
        flag(row),
      ),
      cell("indicator", indicatorName(row.dataType)),
      row.amounts.map((amount) => cell("amount", isSought(amount) ? h("mark", figure(amount)) : figure(amount, { blankZero: true }))),
    );
  }
}

function flag(row) {
  const hidden = row.holdsFindings && !row.open && t("Rows inside have remarks", "Во вложенных строках есть замечания");
  const label = row.findings?.map(wording).join("\n") ?? hidden;
  return label ? h("span.flag", { role: "img", "aria-label": label, title: label }, icon("warning")) : null;
}

/** A copy for the eye: the keyboard and screen readers get the row itself. */
const foot = (total) =>
  h(
    "div.foot.row.sum",
    { "aria-hidden": "true" },
    h("div.number", total.row_number),
    h("div.name", h("span.twist"), TOTAL),
    h("div.indicator", indicatorName(total.data_type)),
    FIGURES.map((name) => h("div.amount", figure(total[name], { blankZero: true }))),
  );

function head(groupSchema) {
  const cell = (kind, ...content) => h(`div.${kind}`, { role: "columnheader" }, content);
  const fields = groupSchema.join(" / ");
  return h(
    "div.head.row",
    { role: "row", "aria-rowindex": 1 },
    cell("number", t("Row", "Стр.")),
    cell("name", h("span.clipped", { title: fields }, fields)),
    cell("indicator", h("span.unseen", t("Indicator", "Показатель"))),
    PAIR_NAMES.map((pair) => SIDE_NAMES.map((side) => cell("amount", h("span.pair", pair), " ", h("span", side)))),
  );
}
