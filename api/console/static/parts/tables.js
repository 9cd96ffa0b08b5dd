// Tables, and lists that come a page at a time.

import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { get } from "../rest.js";
import { region } from "./region.js";

const PAGE_ROWS = 100;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** A table that scrolls sideways by itself. The arrow keys move between its links. */
export function table(label, head, rows, kind) {
  const content = h("table", { "aria-label": label, class: kind, onkeydown: moveFocus }, h("thead", head), h("tbody", rows));
  return h("div.panel.scroller", { "data-key": `table ${label}` }, content);
}

export const column = (title, kind) => h("th", { scope: "col", class: kind }, title);

/** `columns` are `[title, cell(item), class]`; a false one is left out. */
export function listTable(label, columns, items) {
  const shown = columns.filter(Boolean);
  const row = (item) => h("tr", shown.map(([, cell, kind]) => h("td", { class: kind }, cell(item))));
  return table(label, h("tr", shown.map(([title, , kind]) => column(title, kind))), items.map(row));
}

/** A region over a paged route. `draw(page)` shows one page, and the pager follows it. */
export function pagedRegion(signal, path, query, draw, unsettled) {
  let offset = 0;
  async function load() {
    const page = await get(path, { ...query(), limit: PAGE_ROWS, offset }, signal);
    if (page.items.length || !offset) return { ...page, offset };
    offset = 0;
    return load();
  }
  function turnTo(first) {
    offset = first;
    list.reload();
  }
  const list = region(signal, load, (page) => [draw(page), pager(page, turnTo)], unsettled);
  return Object.assign(list, { turnTo });
}

export function pager({ items, total, offset }, turnTo, size = PAGE_ROWS) {
  if (items.length >= total) return null;
  const end = offset + items.length;
  const turn = (label, first, disabled) => h("button", { "data-key": label, disabled, onclick: () => turnTo(first) }, label);
  return h(
    "div.pager",
    h("span.muted", `${whole(offset + 1)}–${whole(end)} ${t("of", "из")} ${whole(total)}`),
    h("div.joined", turn(t("Previous", "Назад"), offset - size, !offset), turn(t("Next", "Далее"), end, end >= total)),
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
