// The tree with its tools: loading page by page, levels, search, and the walk over failed checks.
// The search, the level and the selected row are in the address.

import { fill, h } from "../dom.js";
import { rowsCounted, t, whole, wording } from "../language.js";
import { icon } from "../parts/icons.js";
import { failure } from "../parts/notices.js";
import { get, MAX_PAGE } from "../rest.js";
import { view } from "../view.js";
import { TreeGrid } from "./grid.js";
import { amountSought, Outline } from "./outline.js";

const LEVELS_OFFERED = 6;
const TYPING_MS = 150;

export class TreeBrowser {
  #matches = [];
  #loaded = 0;
  #complete = false;
  #wantedRow = Number(view.get("row")) || null;
  #typing = null;
  #levels = h("div.joined", { role: "group", "aria-label": t("Levels shown", "Уровни группировки") });
  #found = h("span.muted", { role: "status" });
  #progress = h("span.muted.progress");
  #problem = h("div");
  #remark = h("span.remark", { role: "status" });
  #search = h("input", {
    type: "search",
    value: view.get("q"),
    placeholder: t("Name, INN or amount", "Название, ИНН или сумма"),
    "aria-label": t("Search the rows", "Поиск по строкам"),
    oninput: () => {
      view.set({ q: this.#search.value });
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#searchAnew(), TYPING_MS);
    },
    onkeydown: (event) => event.key === "Enter" && this.#nextMatch(event.shiftKey ? -1 : 1),
  });

  constructor(report, signal) {
    Object.assign(this, { report, signal });
    const findings = Map.groupBy([...report.checks, ...report.warnings], (finding) => finding.row_number);
    this.outline = new Outline(findings);
    if (Number(view.get("level")) > 0) this.outline.openTo(view.get("level") - 1);
    const total = report.totals?.find((each) => ["BU", "SUM"].includes(each.data_type)) ?? report.totals?.[0];
    this.grid = new TreeGrid(this.outline, report.group_schema, total, (row) => this.#describe(row));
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
  showRow(number) {
    const row = this.outline.byNumber(number);
    this.#wantedRow = row ? null : number;
    if (row) {
      this.#select(row);
      this.grid.element.focus({ preventScroll: true });
    } else if (this.#complete) {
      fill(this.#remark, t(`Row ${number} is not a row of the table: see it in the original file.`, `Строки ${number} нет в таблице: посмотрите её в исходном файле.`));
    }
  }

  async #load() {
    const { outline, report } = this;
    fill(this.#problem);
    try {
      while (this.#loaded < report.entry_count) {
        this.#showProgress();
        const query = { limit: MAX_PAGE, after_row: outline.rows.at(-1)?.number };
        const { items } = await get(`/documents/${report.id}/entries`, query, this.signal);
        if (!items.length) break;
        outline.add(items);
        this.#loaded += items.length;
        this.#complete = this.#loaded >= report.entry_count;
        if (this.#complete) outline.addTotals(report.totals ?? []);
        this.#showLevels();
        this.nextRemark.hidden &&= !outline.rows.slice(this.#loaded - items.length).some((row) => row.findings);
        this.#findMatches();
        if (this.#wantedRow) this.showRow(this.#wantedRow);
      }
      this.#showProgress();
    } catch (error) {
      if (!this.signal.aborted) fill(this.#problem, failure(error, () => this.#load()));
    }
  }

  #showProgress() {
    const [loaded, all] = [this.#loaded, this.report.entry_count];
    this.grid.element.ariaBusy = loaded < all;
    fill(this.#progress, loaded < all ? t(`Loaded ${whole(loaded)} of ${whole(all)}…`, `Загружено ${whole(loaded)} из ${whole(all)}…`) : [this.#aboutTotal(), rowsCounted(all)].filter(Boolean).join(" · "));
  }

  #aboutTotal() {
    if (!this.report.totals) return t("«Итого» was not kept for this document: see the original", "«Итого» для этого документа не сохранено: см. исходный файл");
    return !this.report.totals.length && t("The sheet has no «Итого»", "В ведомости нет строки «Итого»");
  }

  #showLevels() {
    const count = Math.min(this.outline.depth, LEVELS_OFFERED);
    if (this.#levels.children.length === count + 1) return;
    const button = (depth, label) => {
      const onclick = () => {
        view.set({ level: depth < Infinity && depth + 1 });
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
    Object.assign(this.grid, { matches: new Set(this.#matches), isSought: amountSought(this.#search.value) });
    this.grid.show();
  }

  #searchAnew() {
    clearTimeout(this.#typing);
    this.#typing = null;
    this.#findMatches();
    this.#select(this.#matches[0]);
  }

  #select(row) {
    if (!row) return;
    this.grid.select(row, { centre: true });
    this.grid.bringIntoSight();
  }

  #nextMatch(by) {
    if (this.#typing) this.#searchAnew();
    else this.#step(this.#matches, by);
  }

  /** To the nearest of `rows` after or before the selected one, going round at the end. */
  #step(rows, by) {
    const here = this.grid.selected?.index ?? -1;
    const next = by > 0 ? (rows.find((row) => row.index > here) ?? rows[0]) : (rows.findLast((row) => row.index < here) ?? rows.at(-1));
    this.#select(next);
  }

  #describe(row) {
    if (row && !this.signal.aborted) view.set({ row: row.number });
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
