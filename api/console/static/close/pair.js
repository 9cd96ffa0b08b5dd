// One pair of the reconciliation: its difference, what explains it, and the rows of both sides.

import { formatAmount, isZero, unsigned } from "../amounts.js";
import { tracingOf } from "../cards/tracing.js";
import { h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { CREDIT, DEBIT, figure, figureOrBlank, linked } from "../parts/figures.js";
import { heading } from "../parts/headings.js";
import { currencyNotice, empty, findingList, notice } from "../parts/notices.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable } from "../parts/tables.js";
import { day } from "../periods.js";
import { Problem } from "../problems.js";
import { get, getAll } from "../rest.js";
import { explanationsOf } from "./explanations.js";
import { byClass, byContract, byCurrency, differenceOfRows, rowLink } from "./pair-tables.js";
import { analyticName, balanceOf, isHidden, owedBy, pairName, pairStatus, sidesOf, standingOf } from "./pairs.js";

/** @import { Loaded, Region } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { PairParams, Side } from "./pairs.js" */

/** @typedef {Api.ItemOf<"/reconciliation/rows">} SourceRow */

/** @param {string} period */
const backLink = (period) => ({
  label: t("Reconciliation", "Сверка ВГО"),
  href: links.report("reconciliation", period),
});

/** @param {Visit} visit */
export function pairPage(visit) {
  const [aId, bId] = visit.ids;
  return overPeriod(visit, (period, signal) =>
    pairBody({ period_end: period, entity_a_id: aId, entity_b_id: bId }, signal),
  );
}

/**
 * Null if there is no such pair.
 * @param {PairParams} params
 * @param {AbortSignal} signal
 */
async function loadPair(params, signal) {
  try {
    const [pair, debts, shares] = await Promise.all([
      get("/reconciliation/pair", params, signal),
      getAll("/reconciliation/rows", params),
      getAll("/reconciliation/rows", { ...params, class: "INVESTMENT" }),
    ]);
    return { pair, isSigned: pair.basis !== null, rows: [...debts.items, ...shares.items] };
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  }
}

/**
 * @param {PairParams} params
 * @param {AbortSignal} signal
 */
function pairBody(params, signal) {
  const period = params.period_end;
  /** @type {NonNullable<Loaded<typeof loadPair>>} */
  let shown;
  /** @type {Region | undefined} */
  let tracing;

  /** @param {Loaded<typeof loadPair>} data */
  function draw(data) {
    if (!data) return noSuchPair(period);
    shown = data;
    const { pair, isSigned, rows } = data;
    const seesBoth = pair.status !== "HIDDEN";
    tracing?.redraw();
    if (seesBoth) tracing ??= tracingOf(params, () => shown, signal);
    const sides = sidesOf(pair).map((side) => sideColumn(side, rows, period));
    return [
      pairHeading(pair, rows, period),
      translationOf(pair),
      findingList(pair.warnings, "warn", toDocument),
      explanationsOf(pair, period, isSigned),
      seesBoth && [tracing, byContract(pair, rows), byClass(pair, rows, period), byCurrency(pair)],
      h("div.columns", sides),
    ];
  }

  return region(signal, () => loadPair(params, signal), draw);
}

/** @param {string} period */
function noSuchPair(period) {
  const advice = t(
    "They have no settlements with each other in this period, or you see neither of them.",
    "В этом периоде у них нет взаимных расчётов, либо обе организации вам недоступны.",
  );
  const { label, href } = backLink(period);
  return empty(t("There is no such pair", "Такой пары нет"), advice, h("a.button", { href }, label));
}

/**
 * @param {Api.Pair} pair
 * @param {SourceRow[]} rows of both sides
 * @param {string} period
 */
function pairHeading(pair, rows, period) {
  const amount = h("strong", { class: standingOf(pair) === "DIFFERENT" && "reason" }, figure(pair.difference));
  const debts = rows.filter((row) => row.class !== "INVESTMENT");
  const difference = differenceOfRows(pair, pair.difference, debts, pairName(pair), amount);
  return heading(pairName(pair), {
    crumbs: [backLink(period)],
    beside: badge(pairStatus(pair)),
    about: t(`Balances on ${day(period)}, debit minus credit`, `Сальдо на ${day(period)}, дебет минус кредит`),
    actions: pair.difference !== null && h("div.total", h("small", t("Difference", "Разница")), difference),
  });
}

/**
 * What the books say, where the pair's amounts are not in their currencies.
 * @param {Api.Pair} pair
 */
function translationOf({ a_books: a, b_books: b, rate_difference: rest, a_currency, b_currency }) {
  if (!(a && b)) return a_currency === b_currency && currencyNotice(a_currency);
  const foreign = [a, b].filter(({ currency }) => currency !== "RUB");
  const rates = foreign.map(({ currency, rate }) => `1\u00a0${currency} = ${formatAmount(rate)}\u00a0₽`).join(", ");
  const method = t(
    `The two are compared in roubles: by the contract's currency where the reports show it, or else at ${rates}.`,
    `Сверка ведётся в рублях: по валюте договора, если она видна в ведомостях, иначе по курсу ${rates}.`,
  );
  const apart = rest && !isZero(rest) && formatAmount(unsigned(rest));
  const left = t(
    ` Their own rates leave ${apart} ₽ between the books.`,
    ` Из-за разных курсов учёт сторон расходится на ${apart} ₽.`,
  );
  return notice("past", method, apart && left);
}

/** @param {Api.Pair["warnings"][number]} warning */
function toDocument({ document_id: id, row_number: row }) {
  return id && h("a", { href: links.document(id, row) }, t("Open the document", "Открыть документ"));
}

/**
 * @param {Side} side
 * @param {SourceRow[]} rows of both sides
 * @param {string} period
 */
function sideColumn(side, rows, period) {
  const name = shortName(side.name);
  const own = rows.filter((row) => row.legal_entity_id === side.id);
  const title = h("h2.spacer", h("small", t("In the books of", "В учёте")), " ", name);
  const { pair } = side;
  const [books, currency] =
    side.id === pair.entity_a_id ? [pair.a_books, pair.a_currency] : [pair.b_books, pair.b_currency];
  const balance = books?.balance ? figure(books.balance) : balanceOf(side);
  return h(
    "section.side",
    h("div.toolbar", title, h("div.total", h("strong", balance), h("small", books?.currency ?? currency))),
    own.length ? rowTable(name, own) : noRows(side, period),
  );
}

/**
 * @param {string} label
 * @param {SourceRow[]} rows
 */
function rowTable(label, rows) {
  return listTable(label, rows, [
    { title: t("Account", "Счёт"), kind: "tight", cell: (row) => row.account_code },
    { title: t("Source row", "Строка ведомости"), kind: "text", cell: sourceOf },
    { title: DEBIT, kind: "amount", cell: (row) => linked(rowLink(row), figureOrBlank(row.closing_debit), "debit") },
    { title: CREDIT, kind: "amount", cell: (row) => linked(rowLink(row), figureOrBlank(row.closing_credit), "credit") },
  ]);
}

/** @param {SourceRow} row */
function sourceOf(row) {
  const name = analyticName(row.name) ?? row.counterparty_name;
  const counterparty = row.counterparty_name !== name && row.counterparty_name;
  const investment = t("an investment: outside the balance", "вложение в капитал: в сальдо не входит");
  return [
    h("a", { href: rowLink(row) }, name),
    h(
      "small",
      dotted(counterparty, row.file_name, row.row_number > 0 && `${t("row", "строка")}\u00a0${row.row_number}`),
    ),
    row.class === "INVESTMENT" && h("small", investment),
    row.document_status === "NEEDS_CHECK" && badge(CELL_STATUSES.NEEDS_CHECK),
  ];
}

/**
 * @param {Side} side
 * @param {string} period
 */
function noRows(side, period) {
  if (isHidden(side)) {
    const cause = t("You do not have access to this company.", "У вас нет доступа к этой организации.");
    return empty(t("Another branch's figures", "Данные другого филиала"), cause);
  }
  /** @type {(page: string, label: string) => HTMLElement} */
  const wayOn = (page, label) => h("a.button", { href: links.report(page, period, { company: side.id }) }, label);
  const owed = owedBy(side).join(", ");
  if (owed || (side.balance === null && side.pair.status === "MISSING")) {
    return empty(
      t("The report is not in", "Ведомость не получена"),
      owed && t(`It still owes these accounts: ${owed}.`, `Не сданы счета: ${owed}.`),
      wayOn("completeness", t("What it has sent", "Что она сдала")),
    );
  }
  const other = shortName(side.other.name);
  return empty(
    t(`No row names ${other}`, `Нет строк по контрагенту ${other}`),
    t("It may stand there under another spelling.", "Возможно, он записан под другим названием."),
    wayOn("unlinked", t("Its unlinked counterparties", "Её несвязанные контрагенты")),
  );
}
