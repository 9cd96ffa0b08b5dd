// A pair's postings side by side: each row is what one company booked against what the other did.

import { figure, isZero } from "../amounts.js";
import { h } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { badge } from "../parts/statuses.js";
import { column, table } from "../parts/tables.js";
import { accountsOf, dateOf, titleOf } from "./postings.js";

const ONE_SIDE = { tone: "bad", sign: "unequal", label: t("On one side only", "Только у одной стороны") };
const STATUSES = {
  ONLY_A: ONE_SIDE,
  ONLY_B: ONE_SIDE,
  AMOUNT_DIFFERS: { tone: "bad", sign: "unequal", label: t("The amounts differ", "Суммы расходятся") },
  MATCHED: { tone: "good", sign: "tick", label: t("Matches", "Сходится") },
};
const PROBABLY = { tone: "warn", sign: "warning", label: t("Probably matches", "Вероятно, сходится") };
const IN_DOUBT = { tone: "warn", sign: "warning", label: t("Not certain", "Под вопросом") };
const RULES = {
  DOCUMENT: t("paired by number and date", "по номеру и дате"),
  AMOUNT: t("paired by amount", "по сумме"),
  SUM: t("one against several", "один против нескольких"),
  REVERSED: t("booked and reversed", "проведён и сторнирован"),
};

export function itemTable(trace, explaining) {
  const spanning = (text, kind) => h("th", { scope: "col", rowspan: 2, class: kind }, text);
  const company = (name, index) => h("th.group", { scope: "colgroup", colspan: 2, class: index ? "first" : null }, shortName(name));
  const own = (kind) => [column(t("Document", "Документ"), kind), column(t("Debit − credit", "Дебет − кредит"), "amount")];
  const head = [
    h("tr", [trace.entity_a_name, trace.entity_b_name].map(company), spanning(t("Difference", "Разница"), "amount first"), spanning(t("Result", "Результат"), "first")),
    h("tr", own(), own("first")),
  ];
  function row(item) {
    const isOpen = item.status !== "MATCHED" && !explaining.covers(item);
    return h(
      "tr",
      { class: isOpen ? "differing" : null },
      side(item.a_postings, item.a_amount, item),
      side(item.b_postings, item.b_amount, item, "first"),
      h("td.amount.first", h("span", { class: isOpen && !isZero(item.difference) ? "strong reason" : null }, figure(item.difference))),
      h("td.first.verdict", verdict(item, isOpen), explaining.control(item)),
    );
  }
  return table(t("Postings", "Проводки"), head, trace.items.map(row), "matching");
}

function side(postings, amount, { rule }, kind) {
  if (!postings.length) return h("td.muted", { colspan: 2, class: kind }, rule ? "—" : t("not in its cards", "в карточках нет"));
  const line = (posting) => h("small", accountsOf(posting), postings.length > 1 && [" · ", figure(posting.amount)]);
  const booked = (title, posting) => !title.includes(dateOf(posting)) && h("small", t("Posting: ", "Проводка: "), dateOf(posting));
  const document = ([title, own]) => h("li", h("a", { href: links.document(own[0].document_id, own[0].row_number) }, title), booked(title, own[0]), own.map(line));
  return [h("td.text", { class: kind }, h("ul.documents", [...Map.groupBy(postings, titleOf)].map(document))), h("td.amount", figure(amount))];
}

/** A pairing that is in doubt is never green. */
function verdict({ status, is_certain: certain, rule, note }, isOpen) {
  const shown = status === "MATCHED" ? (certain ? STATUSES.MATCHED : PROBABLY) : { ...STATUSES[status], tone: isOpen ? "bad" : "past" };
  return [h("span.badges", badge(shown), !certain && status !== "MATCHED" && badge(IN_DOUBT)), rule && h("small", RULES[rule]), note && h("small", wording(note))];
}
