// A pair's contracts, classes and currencies, with the two companies side by side.

import { isZero } from "../amounts.js";
import { h } from "../dom.js";
import { dotted, joined, t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { figureOrUnknown } from "../parts/figures.js";
import { accountName, section } from "../parts/headings.js";
import { linkedToLines } from "../parts/lines-behind.js";
import { column, columnGroup, table, tallColumn } from "../parts/tables.js";
import { day, quarterStart } from "../periods.js";
import { analyticName, CLASS_NAMES, NO_CONTRACT, sidesOf } from "./pairs.js";

/** @import { Child } from "../dom.js" */
/** @import { Heading } from "../parts/tables.js" */
/** @import * as Api from "../types.js" */
/** @import { Side } from "./pairs.js" */

/** @typedef {Api.Pair["contracts"][number]} ContractLine */
/** @typedef {Api.Pair["classes"][number]} ClassLine */
/** @typedef {Api.ItemOf<"/reconciliation/rows">} SourceRow */

const DIFFERENCE = t("Difference", "Разница");
const BALANCE = { title: t("Balance", "Сальдо"), kind: "amount" };
const DEBIT_TURNOVER = t("Debit turnover", "Оборот Дт");
const CREDIT_TURNOVER = t("Credit turnover", "Оборот Кт");
/** @type {Record<NonNullable<ContractLine["aligned_by"]>, string | null>} */
const ALIGNED_BY = {
  NAME: null,
  NUMBER: t("paired by number", "сопоставлены по номеру"),
  AMOUNT: t("paired by amount alone", "сопоставлены только по сумме"),
  TOTAL: t("one side names no contracts", "одна из сторон не указывает договоры"),
};
/** @type {Record<Api.Pair["turnover_check"], string>} */
const TURNOVER_CHECKS = {
  MATCHED: t("The turnovers of rouble trade agree.", "Обороты по рублёвым торговым расчётам сходятся."),
  DIFFERENT: t("The turnovers of rouble trade differ.", "Обороты по рублёвым торговым расчётам расходятся."),
  NOT_CHECKED: t("The turnovers were not compared.", "Обороты не сверялись."),
};

/** @param {string | null} amount */
const isKnownAndNotZero = (amount) => amount !== null && !isZero(amount);

/** @param {string | null} difference */
function differenceFigure(difference) {
  const amount = figureOrUnknown(difference);
  return isKnownAndNotZero(difference) ? h("strong.reason", amount) : amount;
}

/** @param {...Child} figures of one company */
function amountCells(...figures) {
  return figures.map((figure, index) => h("td.amount", { class: index === 0 && "first" }, figure));
}

/**
 * @param {Api.Pair} pair
 * @param {object} parts
 * @param {string} parts.title
 * @param {string} [parts.leading] the title of a first column
 * @param {Heading[]} parts.columns those that each company has
 * @param {Child[]} parts.rows
 * @param {string} [parts.note]
 */
function sideBySide(pair, { title, leading, columns, rows, note }) {
  if (!rows.length) return null;
  const companies = sidesOf(pair).map(({ name }) => columnGroup(shortName(name), columns.length, "first"));
  const own = () => columns.map((each, index) => column(each.title, joined(" ", each.kind, index === 0 && "first")));
  const head = [
    h("tr", leading && tallColumn(leading), companies, tallColumn(DIFFERENCE, "amount first")),
    h("tr", own(), own()),
  ];
  return section(title, table({ label: title, head, rows }), note && h("small", note));
}

/** @param {SourceRow} row */
export const rowLink = (row) => links.document(row.document_id, row.row_number);

/** @param {SourceRow} row */
const rowName = (row) => dotted(accountName(row.account_code), analyticName(row.contract) ?? NO_CONTRACT);

/**
 * The rows that have a balance. A pair in two currencies is compared in roubles, but each row is in its books' own.
 * @param {Api.Pair} pair
 * @param {SourceRow[]} rows
 */
function openRows(pair, rows) {
  const open = rows.filter((row) => !isZero(row.balance));
  return open.map((row) => {
    const [company, books] =
      row.legal_entity_id === pair.entity_a_id
        ? [pair.entity_a_name, pair.a_books]
        : [pair.entity_b_name, pair.b_books];
    const name = dotted(shortName(company), rowName(row), books?.currency);
    return { name, href: rowLink(row), amount: row.balance };
  });
}

/**
 * @param {Api.Pair} pair
 * @param {string | null} balance
 * @param {string} title
 * @param {SourceRow[]} rows that it adds up
 */
const balanceOfRows = (pair, balance, title, rows) =>
  linkedToLines(figureOrUnknown(balance), title, openRows(pair, rows));

/**
 * A difference is the sum of both sides' rows, and leads to them. Zero needs no explaining.
 * @param {Api.Pair} pair
 * @param {string | null} difference
 * @param {SourceRow[]} rows of both sides
 * @param {string} subject
 * @param {Child} content
 */
export function differenceOfRows(pair, difference, rows, subject, content = differenceFigure(difference)) {
  const lines = isKnownAndNotZero(difference) ? openRows(pair, rows) : [];
  return linkedToLines(content, dotted(DIFFERENCE, subject), lines);
}

/**
 * @param {Api.Pair} pair
 * @param {SourceRow[]} sources of both sides
 */
export function byContract(pair, sources) {
  const byPlace = Map.groupBy(sources, (row) => `${row.legal_entity_id} ${row.contract}`);
  const [a, b] = sidesOf(pair);

  /** @type {(line: ContractLine, balance: string | null) => boolean} */
  const exists = (line, balance) => line.aligned_by !== null || isKnownAndNotZero(balance);
  /** @type {(line: ContractLine, side: Side, name: string | null, balance: string | null) => SourceRow[]} */
  const rowsOf = (line, side, name, balance) => (exists(line, balance) && byPlace.get(`${side.id} ${name}`)) || [];

  /** @type {(line: ContractLine, side: Side, name: string | null, balance: string | null, note?: string | null) => Child} */
  const cells = (line, side, name, balance, note) => {
    const contract = name ?? h("span.muted", exists(line, balance) ? NO_CONTRACT : "—");
    const amount = balanceOfRows(pair, balance, dotted(shortName(side.name), name), rowsOf(line, side, name, balance));
    return [h("td.text.first", contract, note && h("small", note)), h("td.amount", amount)];
  };
  /** @param {ContractLine} line */
  function contractRow(line) {
    const rows = [
      ...rowsOf(line, a, line.a_contract, line.a_balance),
      ...rowsOf(line, b, line.b_contract, line.b_balance),
    ];
    return h(
      "tr",
      { class: isKnownAndNotZero(line.difference) && "differing" },
      cells(line, a, line.a_contract, line.a_balance),
      cells(line, b, line.b_contract, line.b_balance, line.aligned_by && ALIGNED_BY[line.aligned_by]),
      h(
        "td.amount.first",
        differenceOfRows(pair, line.difference, rows, line.a_contract ?? line.b_contract ?? NO_CONTRACT),
      ),
    );
  }
  return sideBySide(pair, {
    title: t("By contract", "По договорам"),
    columns: [{ title: t("Contract", "Договор"), kind: "text" }, BALANCE],
    rows: pair.contracts.map(contractRow),
  });
}

/**
 * @param {Api.Pair} pair
 * @param {SourceRow[]} sources of both sides
 * @param {string} period
 */
export function byClass(pair, sources, period) {
  const others = t("Other turnovers are shown, not judged.", "Остальные обороты показаны справочно.");
  return sideBySide(pair, {
    title: t("By class", "По видам расчётов"),
    leading: t("Class", "Вид"),
    columns: [{ title: DEBIT_TURNOVER, kind: "amount" }, { title: CREDIT_TURNOVER, kind: "amount" }, BALANCE],
    rows: pair.classes.map((line) => classRow(pair, line, sources, period)),
    note: `${TURNOVER_CHECKS[pair.turnover_check]} ${others}`,
  });
}

/**
 * @param {Api.Pair} pair
 * @param {ClassLine} line
 * @param {SourceRow[]} sources of both sides
 * @param {string} period
 */
function classRow(pair, line, sources, period) {
  const [a, b] = sidesOf(pair);
  const ofClass = sources.filter((row) => row.class === line.class);
  const basis = line.turnover_start && line.turnover_start < quarterStart(period) ? "year" : null;

  /** @type {(side: Side, debit: string | null, credit: string | null, balance: string | null) => Child} */
  const cells = (side, debit, credit, balance) => {
    const rows = ofClass.filter((row) => row.legal_entity_id === side.id);
    const title = dotted(shortName(side.name), CLASS_NAMES[line.class]);
    // A row is that of the last report, whose turnover may be one month's.
    const origins = rows.map((row) => {
      const [name, key] = [rowName(row), { account: row.account_code, document: row.document_id, row: row.row_number }];
      return { name, href: links.russianLine(side.id, period, { ...key, basis, name }) };
    });
    /** @type {(amount: string | null, name: string) => Child} */
    const turnover = (amount, name) =>
      linkedToLines(figureOrUnknown(amount), dotted(title, name), isKnownAndNotZero(amount) ? origins : []);
    return amountCells(
      turnover(debit, DEBIT_TURNOVER),
      turnover(credit, CREDIT_TURNOVER),
      balanceOfRows(pair, balance, title, rows),
    );
  };
  const isDebt = line.class !== "INVESTMENT";
  const start = line.turnover_start && day(line.turnover_start);
  const note = isDebt
    ? start && t(`turnovers from ${start}`, `обороты с ${start}`)
    : t("no debt: outside the pair's balance", "не долг: в сальдо пары не входят");
  return h(
    "tr",
    h("td", CLASS_NAMES[line.class], h("small", note)),
    cells(a, line.a_turnover_debit, line.a_turnover_credit, line.a_balance),
    cells(b, line.b_turnover_debit, line.b_turnover_credit, line.b_balance),
    isDebt
      ? h("td.amount.first", differenceOfRows(pair, line.difference, ofClass, CLASS_NAMES[line.class]))
      : h("td.amount.first.muted", figureOrUnknown(line.difference)),
  );
}

/** @param {Api.Pair} pair */
export function byCurrency(pair) {
  const rows = pair.currencies.map((line) =>
    h(
      "tr",
      h("td.text", line.currency ?? line.contract),
      amountCells(figureOrUnknown(line.a_balance)),
      amountCells(figureOrUnknown(line.b_balance)),
      h("td.amount.first", differenceFigure(line.difference)),
    ),
  );
  const leading = t("Currency or contract", "Валюта или договор");
  return sideBySide(pair, { title: t("In currency", "В валюте"), leading, columns: [BALANCE], rows });
}
