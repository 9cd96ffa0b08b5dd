// The postings of one account card, a page at a time, between its balances. `row` in the address is the row to show.

import { figure, isZero, SIDE_NAMES, sum, unsigned } from "../amounts.js";
import { fill, h } from "../dom.js";
import { t, wording } from "../language.js";
import { nameOf } from "../names.js";
import { icon } from "../parts/icons.js";
import { failure, notice } from "../parts/notices.js";
import { column, PAGE_ROWS, pagedRegion, table } from "../parts/tables.js";
import { get } from "../rest.js";
import { view } from "../view.js";
import { contentOf, dateOf, titleOf } from "./postings.js";

const chosenRow = () => (/^\d{1,9}$/.test(view.get("row")) ? Number(view.get("row")) : null);

/** Has the `element` and `showRow` of a trial balance's tree. */
export class CardPostings {
  element = h("div.stack");
  #list = null;
  #isSought = false;

  constructor(report, signal) {
    Object.assign(this, { report, signal, path: `/documents/${report.id}/postings` });
    this.findings = Map.groupBy([...report.checks, ...report.warnings], (finding) => finding.row_number);
    if (chosenRow() !== null && !view.get("page")) this.showRow(chosenRow());
    else this.#show();
  }

  async showRow(number) {
    try {
      const page = await this.#pageOf(number);
      if (this.signal.aborted) return;
      view.set({ row: number, page });
      this.#isSought = true;
      this.#show();
    } catch (problem) {
      if (!this.signal.aborted) fill(this.element, failure(problem, () => this.showRow(number)));
    }
  }

  /** The last page that begins at this row or above it. A posting may take several rows of the sheet, so it is searched for. */
  async #pageOf(number) {
    let [low, high] = [1, Math.ceil(this.report.entry_count / PAGE_ROWS)];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      const { items } = await get(this.path, { limit: 1, offset: (middle - 1) * PAGE_ROWS }, this.signal);
      if (items[0]?.row_number <= number) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #show() {
    this.#list?.reload();
    this.#list ??= pagedRegion(this.signal, this.path, () => ({}), (page) => this.#draw(page));
    if (!this.#list.isConnected) fill(this.element, this.#list);
    this.#list.redraw();
  }

  #draw({ items, offset, total }) {
    const [sums] = this.report.totals;
    const isHere = this.#isSought && offset === (view.get("page") - 1) * PAGE_ROWS;
    const rows = items.map((posting) => this.#row(posting));
    const chosen = rows.find((row) => row.ariaSelected);
    if (isHere || !this.element.querySelector("table")) requestAnimationFrame(() => chosen?.scrollIntoView({ block: "center" }));
    if (isHere) this.#isSought = false;
    const head = h(
      "tr",
      column(t("Row", "Стр."), "amount"),
      column(t("Document", "Документ"), "pinned"),
      column(t("Debit account", "Счёт и аналитика Дт")),
      column(t("Credit account", "Счёт и аналитика Кт")),
      [...SIDE_NAMES, t("Balance", "Сальдо")].map((title) => column(title, "amount")),
    );
    const line = (label, ...amounts) => h("tr.sum", h("td"), h("td.pinned", label), h("td", { colspan: 2 }), amounts.map((amount) => h("td.amount", amount)));
    const opening = line(t("Opening balance", "Сальдо на начало"), null, null, balance(net(sums.opening_debit, sums.opening_credit)));
    const closing = line(t("Turnover and closing balance", "Обороты и сальдо на конец"), figure(sums.turnover_debit), figure(sums.turnover_credit), balance(net(sums.closing_debit, sums.closing_credit)));
    return [
      isHere && !chosen && notice("past", t(`Row ${chosenRow()} is not a posting: see it in the original file.`, `Строка ${chosenRow()} — не проводка: посмотрите её в исходном файле.`)),
      table(t("Postings", "Проводки"), head, [!offset && opening, rows], "postings", closing),
      !total && h("p.muted", t("The card has no postings.", "В карточке нет проводок.")),
    ];
  }

  #row(posting) {
    const findings = this.findings.get(posting.row_number) ?? [];
    const side = (name) => {
      const company = posting[`${name}_counterparty_id`];
      const tag = company && company !== this.report.legal_entity_id && h("span.tag", { title: nameOf(company) }, t("group", "ВГО"));
      return h("td.text", h("span.code", posting[`${name}_account`]), tag, posting[`${name}_analytics`].map((line) => h("small", line)));
    };
    const amount = (name) => {
      const foreign = posting[`currency_${name}`];
      return h("td.amount", figure(posting[name], { blankZero: true }), foreign && !isZero(foreign) && h("small", figure(foreign), " ", posting.currency));
    };
    return h(
      "tr",
      { class: findings.length ? "doubted" : null, "aria-selected": posting.row_number === chosenRow() && "true" },
      h("td.amount.muted", posting.row_number),
      h("td.text.pinned", titleOf(posting), h("small", [dateOf(posting), contentOf(posting)].filter(Boolean).join(" · ")), findings.map((finding) => h("small.remark", icon("warning"), " ", wording(finding)))),
      side("debit"),
      side("credit"),
      amount("debit"),
      amount("credit"),
      h("td.amount", posting.balance !== null && balance(posting.balance)),
    );
  }
}

const net = (debit, credit) => (debit === null || credit === null ? null : sum([debit, `-${credit}`]));

/** As a card prints it: the side, then the amount. */
function balance(amount) {
  if (amount === null || isZero(amount)) return figure(amount);
  return [h("span.muted", amount.startsWith("-") ? t("Cr", "К") : t("Dr", "Д")), " ", figure(unsigned(amount))];
}
