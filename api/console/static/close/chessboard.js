// The chessboard: in a company's row, what its books show toward the company of each column.

import { formatAmount, unsigned } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { byName, shortName } from "../names.js";
import { icon } from "../parts/icons.js";
import { Viewport } from "../parts/viewport.js";
import { view } from "../view.js";
import { balanceOf, sidesOf, standingOf, statusOf } from "./pairs.js";

const ROW_HEIGHT = 48;

export class Chessboard {
  #companies = [];
  #columns = [];
  #head = h("div.head.row", { role: "row", "aria-rowindex": 1 });

  /** `linkOf(pair)` opens a pair. The square that has the keyboard is the view's `cell`. */
  constructor(linkOf) {
    this.linkOf = linkOf;
    this.element = h("div.sheet.board", {
      role: "grid",
      tabindex: 0,
      "data-key": "board",
      "aria-label": t("Chessboard of balances", "Шахматка остатков"),
      onkeydown: (event) => this.#onKey(event),
      onfocus: () => this.element.matches(":focus-visible") && this.#activate(this.#active() ?? this.#companies[0]?.sides[0]),
    });
    this.viewport = new Viewport(this.element, this.#head, ROW_HEIGHT, (position) => this.#row(this.#companies[position], position));
  }

  /** Rows are the companies that the user sees and that `hasRow(name)`, and columns their partners. */
  show(pairs, hasRow) {
    const sides = pairs.flatMap(sidesOf).filter((side) => side.id !== side.pair.hidden_entity_id && hasRow(side.name));
    this.#columns = [...new Map(sides.map(({ other }) => [other.id, other])).values()].sort(byName);
    const columnOf = new Map(this.#columns.map(({ id }, column) => [id, column]));
    this.#companies = [...Map.groupBy(sides, (side) => side.id)].map(([id, own]) => ({ id, name: own[0].name, sides: own, column: columnOf.get(id) })).sort(byName);
    this.#companies.forEach((company, row) => {
      for (const side of company.sides) Object.assign(side, { row, column: columnOf.get(side.other.id), key: `${side.id}-${side.other.id}` });
      company.sides.sort((a, b) => a.column - b.column);
    });
    this.element.hidden = !sides.length;
    const widest = sides.reduce((most, side) => Math.max(most, side.balance?.length ?? 0), 0);
    this.element.style.setProperty("--least-width", `${Math.max(17, widest * 1.15 + 4)}ch`);
    this.element.style.setProperty("--columns", this.#columns.length);
    this.element.ariaRowCount = this.#companies.length + 1;
    this.element.ariaColCount = this.#columns.length + 1;
    this.#head.replaceChildren(
      h("div.name", { role: "columnheader" }, t("Books of ↓ toward →", "В учёте ↓ по контрагенту\u00a0→")),
      ...this.#columns.map(({ name }) => h("div", { role: "columnheader", title: name }, h("span", shortName(name)))),
    );
    this.viewport.show(this.#companies.length);
  }

  #active() {
    return this.#companies.flatMap((company) => company.sides).find((side) => side.key === view.get("cell"));
  }

  #activate(side) {
    if (!side) return;
    view.set({ cell: side.key });
    this.element.setAttribute("aria-activedescendant", side.key);
    this.viewport.show();
    this.viewport.reveal(side.row);
    document.getElementById(side.key).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The arrows skip empty squares; up and down take the nearest filled one of that row. */
  #onKey(event) {
    const side = this.#active() ?? this.#companies[0]?.sides[0];
    if (!side || event.altKey) return;
    const { sides } = this.#companies[side.row];
    const distance = (other) => Math.abs(other.column - side.column);
    const inRow = (by) => {
      const row = Math.max(0, Math.min(this.#companies.length - 1, side.row + by));
      return this.#companies[row].sides.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    };
    const next = {
      ArrowLeft: () => sides[sides.indexOf(side) - 1],
      ArrowRight: () => sides[sides.indexOf(side) + 1],
      ArrowUp: () => inRow(-1),
      ArrowDown: () => inRow(1),
      PageUp: () => inRow(-this.viewport.pageRows),
      PageDown: () => inRow(this.viewport.pageRows),
      Home: () => (event.ctrlKey ? inRow(-Infinity) : sides[0]),
      End: () => (event.ctrlKey ? inRow(Infinity) : sides.at(-1)),
      Enter: () => location.assign(this.linkOf(side.pair)),
    }[event.key];
    if (!next) return;
    event.preventDefault();
    this.#activate(next());
  }

  #row(company, position) {
    return h(
      "div.row",
      { role: "row", "aria-rowindex": position + 2 },
      h("div.name", { role: "rowheader", title: company.name }, h("span", shortName(company.name))),
      company.column !== undefined && h("div.diagonal", { "aria-hidden": "true", "--column": company.column + 2 }),
      company.sides.map((side) => this.#square(side)),
    );
  }

  #square(side) {
    const { pair } = side;
    const { tone, sign, label } = statusOf(pair);
    const doubt = pair.needs_check && t("has remarks", "есть замечания");
    const verdict = { DIFFERENT: () => `${t("by", "на")} ${formatAmount(unsigned(pair.difference))}`, DOUBTED: () => t("Matches", "Сходится") }[standingOf(pair)]?.() ?? label;
    const link = h(
      `a.square.${tone}`,
      { href: this.linkOf(pair), tabindex: -1, title: [`${side.name} → ${side.other.name}`, label, doubt].filter(Boolean).join("\n"), onclick: () => view.set({ cell: side.key }) },
      balanceOf(side),
      h("small", doubt && sign !== "warning" && h("span.flag", icon("warning")), icon(sign), verdict),
    );
    const attributes = { role: "gridcell", id: side.key, "aria-colindex": side.column + 2, "aria-selected": String(side.key === view.get("cell")), "--column": side.column + 2 };
    return h("div", attributes, link);
  }
}
