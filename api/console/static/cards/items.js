// A pair's postings side by side: each row is what one company booked against what the other did.

import { isZero } from "../amounts.js";
import { h } from "../dom.js";
import { dotted, t, wording } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { figure, linked } from "../parts/figures.js";
import { linkedToLines } from "../parts/lines-behind.js";
import { badge, status } from "../parts/statuses.js";
import { column, columnGroup, table, tallColumn } from "../parts/tables.js";
import { accountsOf, dateOf, titleOf } from "./postings.js";

/** @import { Child } from "../dom.js" */
/** @import { Status } from "../parts/statuses.js" */
/** @import * as Api from "../types.js" */
/** @import { Explaining } from "./explaining.js" */

/** @typedef {Api.TraceItem["a_postings"][number]} ItemPosting */

const ONE_SIDE = status("bad", "unequal", t("On one side only", "Только у одной стороны"));
/** @type {Record<Api.TraceItem["status"], Status>} */
const STATUSES = {
  ONLY_A: ONE_SIDE,
  ONLY_B: ONE_SIDE,
  AMOUNT_DIFFERS: status("bad", "unequal", t("The amounts differ", "Суммы расходятся")),
  MATCHED: status("good", "tick", t("Matches", "Сходится")),
};
const PROBABLY = status("warn", "warning", t("Probably matches", "Вероятно, сходится"));
const IN_DOUBT = status("warn", "warning", t("Not certain", "Под вопросом"));
/** @type {Record<NonNullable<Api.TraceItem["rule"]>, string>} */
const RULES = {
  DOCUMENT: t("paired by number and date", "по номеру и дате"),
  AMOUNT: t("paired by amount", "по сумме"),
  SUM: t("one against several", "один против нескольких"),
  REVERSED: t("booked and reversed", "проведён и сторнирован"),
};

/** @param {ItemPosting} posting */
const rowOf = (posting) => links.document(posting.document_id, posting.row_number);

/**
 * A figure that leads to the postings that it adds up.
 * @param {Child} content
 * @param {ItemPosting[]} postings
 */
function linkedToPostings(content, postings) {
  const lines = postings.map((each) => ({
    name: dotted(titleOf(each), accountsOf(each)),
    href: rowOf(each),
    amount: each.amount,
  }));
  return linkedToLines(content, t("Postings", "Проводки"), lines);
}

/**
 * @param {Api.Trace} trace
 * @param {Explaining} explaining
 */
export function itemTable(trace, explaining) {
  const upper = h(
    "tr",
    columnGroup(shortName(trace.entity_a_name), 2),
    columnGroup(shortName(trace.entity_b_name), 2, "first"),
    tallColumn(t("Difference", "Разница"), "amount first"),
    tallColumn(t("Result", "Результат"), "first"),
  );
  /** @param {string} [kind] */
  const own = (kind) => [
    column(t("Document", "Документ"), kind),
    column(t("Debit − credit", "Дебет − кредит"), "amount"),
  ];
  const head = [upper, h("tr", own(), own("first"))];
  const rows = trace.items.map((item) => itemRow(item, explaining));
  return table({ label: t("Postings", "Проводки"), head, rows, kind: "matching" });
}

/**
 * @param {Api.TraceItem} item
 * @param {Explaining} explaining
 */
function itemRow(item, explaining) {
  const isOpen = item.status !== "MATCHED" && !item.clears_opening && !explaining.covers(item);
  const difference = h(
    "span",
    { class: isOpen && !isZero(item.difference) && "strong reason" },
    figure(item.difference),
  );
  const verdict = [
    h("span.badges", itemStatuses(item, isOpen).map(badge)),
    item.rule && h("small", RULES[item.rule]),
    item.note && h("small", wording(item.note)),
  ];
  return h(
    "tr",
    { class: isOpen && "differing" },
    companyCells(item, "a"),
    companyCells(item, "b"),
    h(
      "td.amount.first",
      linkedToPostings(difference, isZero(item.difference) ? [] : [...item.a_postings, ...item.b_postings]),
    ),
    h("td.first.verdict", verdict, explaining.control(item)),
  );
}

/**
 * A pairing that is in doubt is never green.
 * @param {Api.TraceItem} item
 * @param {boolean} isOpen
 * @returns {Status[]}
 */
function itemStatuses(item, isOpen) {
  if (item.status === "MATCHED") return [item.is_certain ? STATUSES.MATCHED : PROBABLY];
  /** @type {Status} */
  const shown = { ...STATUSES[item.status], tone: isOpen ? "bad" : "past" };
  return item.is_certain ? [shown] : [shown, IN_DOUBT];
}

/**
 * @param {Api.TraceItem} item
 * @param {"a" | "b"} side
 */
function companyCells(item, side) {
  const postings = item[`${side}_postings`];
  const kind = side === "b" && "first";
  if (!postings.length) {
    return h("td.muted", { colspan: 2, class: kind }, item.rule ? "—" : t("not in its cards", "в карточках нет"));
  }
  const documents = [];
  for (const [title, own] of Map.groupBy(postings, titleOf)) {
    documents.push(documentItem(title, own, postings.length > 1 && item.kind === "DEBT"));
  }
  const moved = item[`${side}_moved`];
  const amount = moved
    ? [linkedToPostings(figure(moved), postings), h("small", t("debit and credit", "дебет и кредит"))]
    : linkedToPostings(figure(item[`${side}_amount`]), postings);
  return [h("td.text", { class: kind }, h("ul.documents", documents)), h("td.amount", amount)];
}

/**
 * @param {string} title
 * @param {ItemPosting[]} postings of one document
 * @param {boolean} withAmounts
 */
function documentItem(title, postings, withAmounts) {
  const [first] = postings;
  return h(
    "li",
    h("a", { href: rowOf(first) }, title),
    !title.includes(dateOf(first)) && h("small", t("Posting: ", "Проводка: "), dateOf(first)),
    postings.map((posting) =>
      h("small", accountsOf(posting), withAmounts && [" · ", linked(rowOf(posting), figure(posting.amount))]),
    ),
  );
}
