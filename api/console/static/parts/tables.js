// Tables, and lists that come a page at a time. The page's number is in the address, and a new page is shown from its top.

import { SIDE_NAMES } from "../amounts.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { get } from "../rest.js";
import { view } from "../view.js";
import { region } from "./region.js";

export const PAGE_ROWS = 100;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** A table that scrolls by itself, under its headings. The arrow keys move between its links. */
export function table(label, head, rows, kind, total) {
  const content = h("table", { "aria-label": label, class: kind, onkeydown: moveFocus }, h("thead", head), h("tbody", rows), total && h("tfoot", total));
  return h("div.panel.scroller", { "data-key": `table ${label}` }, content);
}

export const column = (title, kind) => h("th", { scope: "col", class: kind }, title);

/** `columns` are `[title, cell(item), class]`; a false one is left out. Beside amounts, the first `text` column stays in sight. */
export function listTable(label, columns, items) {
  const given = columns.filter(Boolean);
  const names = given.some(([, , kind]) => kind === "amount") && given.find(([, , kind]) => kind === "text");
  const shown = given.map((each) => (each === names ? [each[0], each[1], "text pinned"] : each));
  const row = (item) => h("tr", shown.map(([, cell, kind]) => h("td", { class: kind }, cell(item))));
  return table(label, h("tr", shown.map(([title, , kind]) => column(title, kind))), items.map(row));
}

/** A table with a debit and a credit under each of `groups`, after the `leading` columns. Both are `[title, class]`. */
export function sidedTable(label, leading, groups, rows, total, kind = "") {
  const head = [
    h(
      "tr",
      leading.map(([title, style]) => h("th", { scope: "col", rowspan: 2, class: style }, title)),
      groups.map(([title, style]) => h("th.group.first", { scope: "colgroup", colspan: 2, class: style }, title)),
    ),
    h("tr", groups.map(([, style = ""]) => [column(SIDE_NAMES[0], `amount first ${style}`), column(SIDE_NAMES[1], `amount ${style}`)])),
  ];
  return table(label, head, rows, `sided ${kind}`, total);
}

const offsetOf = (size) => size * (/^[1-9]\d{0,5}$/.test(view.get("page")) ? view.get("page") - 1 : 0);

/** A region over a paged route. `draw(page)` shows one page, and the pager follows it. Reload it when `query()` changes. */
export function pagedRegion(signal, path, query, draw, unsettled) {
  let shownOffset;
  async function load() {
    const offset = offsetOf(PAGE_ROWS);
    const page = await get(path, { ...query(), limit: PAGE_ROWS, offset }, signal);
    if (page.items.length || !offset) return { ...page, offset, query: query() };
    view.set({ page: null });
    return load();
  }
  function drawPage(page) {
    if ((shownOffset ?? page.offset) !== page.offset) queueMicrotask(() => toTop(list));
    shownOffset = page.offset;
    return [draw(page), pager(page, PAGE_ROWS, list.reload)];
  }
  const list = region(signal, load, drawPage, unsettled);
  return list;
}

/** One page of items that are all at hand: `draw(itemsOfThePage)`, with its pager. `redraw` must lead here again. */
export function paged(items, draw, redraw, size = PAGE_ROWS) {
  const offset = offsetOf(size) < items.length ? offsetOf(size) : 0;
  const page = { items: items.slice(offset, offset + size), total: items.length, offset };
  function onTurn() {
    redraw();
    toTop(document.querySelector("main .paged"));
  }
  return h("div.stack.paged", draw(page.items), pager(page, size, onTurn));
}

function toTop(list) {
  for (const scroller of list.querySelectorAll(".scroller")) scroller.scrollTop = 0;
  if (list.getBoundingClientRect().top < list.closest("main")?.offsetTop) list.scrollIntoView();
}

function pager({ items, total, offset }, size, onTurn) {
  if (items.length >= total) return null;
  const end = offset + items.length;
  function turn(label, by, disabled) {
    function onclick() {
      const page = offset / size + 1 + by;
      view.set({ page: page > 1 && page });
      onTurn();
    }
    return h("button", { "data-key": label, disabled, onclick }, label);
  }
  return h(
    "div.pager",
    h("span.muted", `${whole(offset + 1)}–${whole(end)} ${t("of", "из")} ${whole(total)}`),
    h("div.joined", turn(t("Previous", "Назад"), -1, !offset), turn(t("Next", "Далее"), 1, end >= total)),
  );
}

function moveFocus(event) {
  const [step, cell] = [STEPS[event.key], event.target.closest("td, th")];
  if (!step || !cell || event.altKey) return;
  const { rows } = event.currentTarget;
  for (let [row, place] = [cell.parentElement.rowIndex, cell.cellIndex], next; ; ) {
    next = rows[(row += step[0])]?.cells[(place += step[1])];
    if (!next) return;
    const target = next.querySelector("a, button");
    if (!target) continue;
    event.preventDefault();
    return target.focus();
  }
}
