// The tree with its tools: loading page by page, levels, search, and the walk over failed checks.

import { fill, h } from "../dom.js";
import { rowsCounted, t, whole, wording } from "../language.js";
import { icon } from "../parts/icons.js";
import { failure } from "../parts/notices.js";
import { get, MAX_PAGE } from "../rest.js";
import { TreeGrid } from "./grid.js";
import { Outline } from "./outline.js";

const LEVELS_OFFERED = 6;
const TYPING_MS = 150;

export class TreeBrowser {
  #matches = [];
  #wantedRow = null;
  #typing = null;
  #levels = h("div.joined", { role: "group", "aria-label": t("Levels shown", "Уровни группировки") });
  #found = h("span.muted", { role: "status" });
  #progress = h("span.muted.progress");
  #problem = h("div");
  #remark = h("span.remark", { role: "status" });
  #search = h("input", {
    type: "search",
    placeholder: t("Name, INN or amount", "Название, ИНН или сумма"),
    "aria-label": t("Search the rows", "Поиск по строкам"),
    oninput: () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#searchAnew(), TYPING_MS);
    },
    onkeydown: (event) => event.key === "Enter" && this.#nextMatch(event.shiftKey ? -1 : 1),
  });

  constructor(report, signal) {
    Object.assign(this, { report, signal });
    const findings = Map.groupBy([...report.checks, ...report.warnings], (finding) => finding.row_number);
    this.outline = new Outline(findings);
    this.grid = new TreeGrid(this.outline, report.group_schema, (row) => this.#describe(row));
    const arrow = (name, label, by) => h("button", { "aria-label": label, title: label, onclick: () => this.#nextMatch(by) }, icon(name));
    const nextFailed = () => this.#step(this.outline.rows.filter((row) => row.findings), 1);
    this.nextRemark = h("button", { hidden: true, onclick: nextFailed }, icon("warning"), t("Next remark", "Следующее замечание"));
    this.element = h(
      "section.browser",
      h(
        "div.toolbar",
        h("div.joined", this.#search, arrow("up", t("Previous match", "Предыдущее совпадение"), -1), arrow("down", t("Next match", "Следующее совпадение"), 1)),
        this.#found,
        h("span.spacer"),
        this.nextRemark,
        h("span.muted", t("Levels", "Уровни")),
        this.#levels,
      ),
      this.#problem,
      this.grid.element,
      h("div.sheet-foot", this.#remark, this.#progress),
    );
    this.#load();
  }

  /** Select the row with this number, as soon as it has arrived. */
  goTo(number) {
    const row = this.outline.byNumber(number);
    this.#wantedRow = row ? null : number;
    if (row) {
      this.grid.select(row, { centre: true });
      this.grid.element.focus({ preventScroll: true });
    } else if (this.outline.rows.length >= this.report.entry_count) {
      fill(this.#remark, t(`Row ${number} is a heading or a total: see it in the original file.`, `Строка ${number} — заголовок или итог: она есть только в исходном файле.`));
    }
  }

  async #load() {
    const { outline, report } = this;
    fill(this.#problem);
    try {
      while (outline.rows.length < report.entry_count) {
        this.#showProgress();
        const query = { limit: MAX_PAGE, after_row: outline.rows.at(-1)?.number };
        const { items } = await get(`/documents/${report.id}/entries`, query, this.signal);
        if (!items.length) break;
        outline.add(items);
        this.#showLevels();
        this.nextRemark.hidden &&= !outline.rows.slice(-items.length).some((row) => row.findings);
        this.#findMatches();
        if (this.#wantedRow) this.goTo(this.#wantedRow);
      }
      this.#showProgress();
    } catch (error) {
      if (!this.signal.aborted) fill(this.#problem, failure(error, () => this.#load()));
    }
  }

  #showProgress() {
    const [loaded, all] = [this.outline.rows.length, this.report.entry_count];
    this.grid.element.ariaBusy = loaded < all;
    fill(this.#progress, loaded < all ? t(`Loaded ${whole(loaded)} of ${whole(all)}…`, `Загружено ${whole(loaded)} из ${whole(all)}…`) : rowsCounted(all));
  }

  #showLevels() {
    const count = Math.min(this.outline.depth, LEVELS_OFFERED);
    if (this.#levels.children.length === count + 1) return;
    const button = (depth, label) => {
      const onclick = () => {
        this.outline.openTo(depth);
        this.grid.show();
        this.grid.select(this.grid.selected);
      };
      return h("button", { onclick }, label);
    };
    fill(this.#levels, Array.from({ length: count }, (_, depth) => button(depth, depth + 1)), button(Infinity, t("All", "Все")));
  }

  #findMatches() {
    this.#matches = this.outline.search(this.#search.value);
    this.grid.matches = new Set(this.#matches);
    this.grid.show();
  }

  #searchAnew() {
    clearTimeout(this.#typing);
    this.#typing = null;
    this.#findMatches();
    this.grid.select(this.#matches[0], { centre: true });
  }

  #nextMatch(by) {
    if (this.#typing) this.#searchAnew();
    else this.#step(this.#matches, by);
  }

  /** To the nearest of `rows` after or before the selected one, going round at the end. */
  #step(rows, by) {
    const here = this.grid.selected?.index ?? -1;
    const next = by > 0 ? (rows.find((row) => row.index > here) ?? rows[0]) : (rows.findLast((row) => row.index < here) ?? rows.at(-1));
    this.grid.select(next, { centre: true });
  }

  #describe(row) {
    const path = [];
    for (let outer = row?.item; outer; outer = outer.parent) path.unshift(outer.name);
    const text = row?.findings?.map(wording).join(" ") ?? path.join(" › ");
    if (text !== this.#remark.textContent) fill(this.#remark, text);
    this.#remark.classList.toggle("failed", Boolean(row?.findings));
    const [place, all] = [this.#matches.indexOf(row) + 1, whole(this.#matches.length)];
    const found = place ? t(`${whole(place)} of ${all}`, `${whole(place)} из ${all}`) : t(`Found: ${all}`, `Найдено: ${all}`);
    fill(this.#found, this.#search.value.trim() && found);
  }
}
