// What one line of a company's statements is made of: its accounts, and the reports' rows behind them.

import { h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { groupTag } from "../parts/companies.js";
import { figure, figureOrUnknown, linked } from "../parts/figures.js";
import { accountName, heading, homeCrumb, section } from "../parts/headings.js";
import { currencyNotice, empty, noSuchPage } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { listSection, listTable } from "../parts/tables.js";
import { day, periodName } from "../periods.js";
import { get } from "../rest.js";
import { view } from "../view.js";
import { AGAINST, yearTo } from "./forms.js";
import { AMOUNT, allLines, LINE, lineFigure, lineTitle, remedyLink, statementFindings, withSign } from "./lines.js";

/** @import { Link } from "../parts/headings.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { Change, Figure } from "./lines.js" */

/** @typedef {Api.Got<"/legal-entities/{id}/statements/lines/{code}">} Detail */
/** @typedef {Detail["items"][number]} Row */

const ACCOUNT = t("Account", "Счёт");
const ROWS = t("Rows of the reports", "Строки ведомостей");
const TERMS = { LONG: t("long-term", "долгосрочный"), SHORT: t("short-term", "краткосрочный") };

/**
 * The address names the line's `code`, and for a comparative the day that it is `on`.
 * @param {Visit} visit
 */
export function linePage(visit) {
  const [id] = visit.ids;
  return overPeriod(visit, (period, signal) => {
    const on = view.get("on");
    const params = () => ({
      id,
      code: view.get("code") ?? "",
      period_end: on ?? period,
      as_comparative: on !== null,
      account: view.get("account"),
    });
    const parts = pagedRegion(signal, "/legal-entities/{id}/statements/lines/{code}", params, (detail) =>
      detailOf(detail, (code) => links.statementLine(id, period, code, on)),
    );
    const load = () => get("/legal-entities/{id}/statements", { id, period_end: period }, signal);
    return region(signal, load, (statements) => {
      const line = allLines(statements).find(({ code }) => code === view.get("code"));
      if (!line) return noSuchPage();
      const crumb = { label: shortName(statements.entity_name), href: links.statements(id, period) };
      const causes = on ? [] : line.waits_for.map((position) => statements.findings[position]);
      return [
        lineHeading(statements, line, crumb, on),
        statementFindings(causes, (finding) => remedyLink(finding, period)),
        currencyNotice(statements.currency),
        parts,
        !on && changeSection(statements, line),
      ];
    });
  });
}

/**
 * The line as it is, or on an earlier day that it is compared with. A quarter of the P&L by itself is no such figure.
 * @param {Api.Statements} statements
 * @param {Api.StatementLine} line
 * @param {string | null} on
 * @returns {Figure | undefined}
 */
export function figureOfDay(statements, line, on) {
  if (!on) return line;
  const changes = statements.balance_sheet.includes(line) ? line.changes : [];
  const compared = changes.map(({ period_end, then }) => ({ period_end, amount: then, provisional: null }));
  return [...line.comparatives, ...compared].find((each) => each.period_end === on);
}

/**
 * @param {Api.Statements} statements
 * @param {Api.StatementLine} line
 * @param {Link} crumb leads to the statements
 * @param {string | null} on the day of a comparative
 */
export function lineHeading(statements, line, crumb, on) {
  const shown = figureOfDay(statements, line, on);
  const date = on ?? statements.period_end;
  const about = statements.balance_sheet.includes(line) ? day(date) : yearTo(date);
  const total = shown && h("div.total", h("strong", lineFigure(shown)));
  return heading(lineTitle(line), { crumbs: [homeCrumb, crumb], about, actions: total });
}

/**
 * @param {Api.Statements} statements
 * @param {Api.StatementLine} line
 */
export function changeSection(statements, line) {
  /** @param {Change} change */
  function comparedWith({ against, period_end: end }) {
    if (statements.balance_sheet.includes(line)) return day(end);
    return against === "LAST_YEAR" ? yearTo(end) : periodName(end);
  }
  /** @param {Change} change */
  const earlier = ({ period_end: on, then }) =>
    then !== null && figureOfDay(statements, line, on) && view.link({ on, account: null, page: null });
  return listSection(t("Changes", "Изменения"), line.changes, [
    {
      title: t("Comparison", "Сравнение"),
      kind: "text",
      cell: (change) => [AGAINST[change.against], h("small", comparedWith(change))],
    },
    {
      title: t("Then", "Было"),
      kind: "amount",
      cell: (change) => linked(earlier(change), figureOrUnknown(change.then)),
    },
    { title: t("Now", "Стало"), kind: "amount", cell: (change) => figureOrUnknown(change.now) },
    {
      title: t("Change", "Изменение"),
      kind: "amount",
      cell: ({ difference }) => (difference === null ? figureOrUnknown(null) : withSign(difference)),
    },
  ]);
}

/**
 * @param {Detail} detail
 * @param {(code: string) => string} addressOf
 */
function detailOf({ code, accounts, items }, addressOf) {
  if (!accounts.length) return empty(t("The books have nothing on this line", "По этой строке в учёте ничего нет"));
  const isTotal = accounts.some(({ line }) => line !== code);
  const chosen = view.get("account");
  const allAccounts = h("a", { href: view.link({ account: null, page: null }) }, t("Show all", "Показать все"));
  /** @param {Detail["accounts"][number]} part */
  const rowsLink = ({ line, account, amount }) =>
    h("a", { href: view.link({ code: line, account, page: null }) }, figure(amount));
  return [
    listSection(t("Accounts", "Счета"), accounts, [
      { title: ACCOUNT, kind: "text", cell: ({ account, name }) => [h("span.code", account), " ", name] },
      { title: AMOUNT, kind: "amount", cell: rowsLink },
      isTotal && { title: LINE, kind: "tight", cell: ({ line }) => h("a", { href: addressOf(line) }, line) },
    ]),
    section(ROWS, chosen && h("p", `${accountName(chosen)}. `, allAccounts), rowTable(items)),
  ];
}

/** @param {Row[]} rows */
function rowTable(rows) {
  /** @param {Row} row */
  const source = ({ document_id: id, row_number: number, amount }) =>
    id ? h("a", { href: links.document(id, number) }, figure(amount)) : figure(amount);
  /** @param {Row} row */
  const about = (row) => [
    rowName(row),
    row.counterparty_id && groupTag(),
    h("small", dotted(accountName(row.account), row.contract, row.term && TERMS[row.term])),
  ];
  return listTable(ROWS, rows, [
    { title: t("Row of the report", "Строка ведомости"), kind: "text", cell: about },
    { title: AMOUNT, kind: "amount", cell: source },
  ]);
}

/** @param {Row} row */
function rowName(row) {
  if (row.is_rest)
    return t("Set off within contracts, or under no counterparty", "Зачёты по договорам и суммы без контрагента");
  const named = row.counterparty_name ?? row.item;
  if (named) return named;
  if (row.document_id) return t("The account as a whole", "Счёт в целом");
  return t("The year's result, as before the reformation", "Результат года, как до реформации");
}
