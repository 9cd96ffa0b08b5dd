// One pair of the reconciliation: its classes and contracts side by side, down to the rows of both sides.

import { amountOr, figure, isZero, SIDE_NAMES } from "../amounts.js";
import { tracingOf } from "../cards/tracing.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { heading, section } from "../parts/headings.js";
import { empty, findingList } from "../parts/notices.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { column, listTable, table } from "../parts/tables.js";
import { day } from "../periods.js";
import { get, getAll } from "../rest.js";
import { explanationsOf } from "./explanations.js";
import { balanceOf, CLASS_NAMES, named, owedBy, pairName, sidesOf, statusOf } from "./pairs.js";
import { standingClose } from "./signing.js";

const DIFFERENCE = t("Difference", "Разница");
const BALANCE = t("Balance", "Сальдо");
const ALIGNED_BY = { NUMBER: t("paired by number", "сопоставлены по номеру"), AMOUNT: t("paired by amount alone", "сопоставлены только по сумме"), TOTAL: t("one side names no contracts", "одна из сторон не указывает договоры") };
const TURNOVER_CHECKS = {
  MATCHED: t("The turnovers of rouble trade agree.", "Обороты по рублёвым торговым расчётам сходятся."),
  DIFFERENT: t("The turnovers of rouble trade differ.", "Обороты по рублёвым торговым расчётам расходятся."),
  NOT_CHECKED: t("The turnovers were not compared.", "Обороты не сверялись."),
};

export const pairPage = (visit) => overPeriod(visit, (period, signal) => pairOf(visit.ids, period, signal));

function pairOf([aId, bId], period, signal) {
  const back = [t("Reconciliation", "Сверка ВГО"), links.report("reconciliation", period)];
  const query = { period_end: period, entity_a_id: aId, entity_b_id: bId };
  let standing, tracing;

  async function load() {
    const pair = await get("/reconciliation/pair", query, signal).catch((problem) => (problem.status === 404 ? null : Promise.reject(problem)));
    if (!pair) return { pair };
    const invests = pair.classes.some((each) => each.class === "INVESTMENT");
    const [close, debts, shares] = await Promise.all([standingClose(period), getAll("/reconciliation/rows", query), invests && getAll("/reconciliation/rows", { ...query, class: "INVESTMENT" })]);
    return { pair, isSigned: Boolean(close), rows: [...debts.items, ...(shares?.items ?? [])] };
  }

  function draw({ pair, isSigned, rows }) {
    if (!pair) {
      const advice = t("They have no settlements with each other in this period, or you see neither of them.", "В этом периоде у них нет взаимных расчётов, либо обе организации вам недоступны.");
      return empty(t("There is no such pair", "Такой пары нет"), advice, h("a.button", { href: back[1] }, back[0]));
    }
    const open = pair.status === "DIFFERENT" && !pair.resolution;
    const toDocument = (warning) => warning.document_id && h("a", { href: links.document(warning.document_id, warning.row_number) }, t("Open the document", "Открыть документ"));
    const sides = sidesOf(pair);
    standing = { pair, isSigned };
    tracing?.redraw();
    if (pair.status !== "HIDDEN") tracing ??= tracingOf(query, () => standing, signal);
    return [
      heading(pairName(pair), {
        crumbs: [back],
        beside: badge(statusOf(pair)),
        about: t(`Balances on ${day(period)}, debit minus credit`, `Сальдо на ${day(period)}, дебет минус кредит`),
        actions: pair.difference !== null && h("div.total", h("small", DIFFERENCE), h("strong", { class: open ? "reason" : null }, figure(pair.difference))),
      }),
      findingList(pair.warnings, "warn", toDocument),
      explanationsOf(pair, period, isSigned),
      pair.status !== "HIDDEN" && [tracing, contracts(pair), classes(pair), currencies(pair)],
      h("div.columns", sides.map((side) => sideColumn(side, rows.filter((row) => row.legal_entity_id === side.id), period))),
    ];
  }

  return region(signal, load, draw);
}

const differs = ({ difference }) => difference !== null && !isZero(difference);

const differenceCell = (line) => h("td.amount.first", differs(line) ? h("strong.reason", figure(line.difference)) : amountOr(line.difference));

/** A table whose middle is the same `columns`, as `[title, class]`, for each of the two companies. */
function sideBySide(title, pair, leading, columns, rows, note) {
  const spanning = (text, kind) => h("th", { scope: "col", rowspan: 2, class: kind }, text);
  const company = ({ name }) => h("th.group.first", { scope: "colgroup", colspan: columns.length }, shortName(name));
  const own = () => columns.map(([text, kind], index) => column(text, index ? kind : `${kind} first`));
  const head = [h("tr", leading && spanning(leading), sidesOf(pair).map(company), spanning(DIFFERENCE, "amount first")), h("tr", own(), own())];
  return rows.length > 0 && section(title, table(title, head, rows), note && h("small", note));
}

function contracts(pair) {
  const side = (name, balance, line, note) => [
    h("td.text.first", name ?? h("span.muted", line.aligned_by || (balance && !isZero(balance)) ? t("no contract named", "договор не указан") : "—"), note && h("small", note)),
    h("td.amount", amountOr(balance)),
  ];
  const row = (line) =>
    h("tr", { class: differs(line) ? "differing" : null }, side(line.a_contract, line.a_balance, line), side(line.b_contract, line.b_balance, line, ALIGNED_BY[line.aligned_by]), differenceCell(line));
  return sideBySide(t("By contract", "По договорам"), pair, null, [[t("Contract", "Договор"), "text"], [BALANCE, "amount"]], pair.contracts.map(row));
}

function classes(pair) {
  const side = (line, which) => ["turnover_debit", "turnover_credit", "balance"].map((name, index) => h("td.amount", { class: index ? null : "first" }, amountOr(line[`${which}_${name}`])));
  const row = (line) => {
    const isDebt = line.class !== "INVESTMENT";
    const note = isDebt ? line.turnover_start && t(`turnovers from ${day(line.turnover_start)}`, `обороты с ${day(line.turnover_start)}`) : t("no debt: outside the pair's balance", "не долг: в сальдо пары не входят");
    return h("tr", h("td", CLASS_NAMES[line.class], h("small", note)), side(line, "a"), side(line, "b"), isDebt ? differenceCell(line) : h("td.amount.first.muted", amountOr(line.difference)));
  };
  const columns = [[t("Debit turnover", "Оборот Дт"), "amount"], [t("Credit turnover", "Оборот Кт"), "amount"], [BALANCE, "amount"]];
  const note = `${TURNOVER_CHECKS[pair.turnover_check]} ${t("Other turnovers are shown, not judged.", "Остальные обороты показаны справочно.")}`;
  return sideBySide(t("By class", "По видам расчётов"), pair, t("Class", "Вид"), columns, pair.classes.map(row), note);
}

function currencies(pair) {
  const row = (line) => h("tr", h("td.text", line.currency ?? line.contract), h("td.amount.first", amountOr(line.a_balance)), h("td.amount.first", amountOr(line.b_balance)), differenceCell(line));
  return sideBySide(t("In currency", "В валюте"), pair, t("Currency or contract", "Валюта или договор"), [[BALANCE, "amount"]], pair.currencies.map(row));
}

function sideColumn(side, rows, period) {
  const source = (row) => [
    h("a", { href: links.document(row.document_id, row.row_number) }, named(row.name) ?? row.counterparty_name),
    h("small", [named(row.name) && row.counterparty_name !== row.name && row.counterparty_name, row.file_name, row.row_number && `${t("row", "строка")}\u00a0${row.row_number}`].filter(Boolean).join(" · ")),
    row.class === "INVESTMENT" && h("small", t("an investment: outside the balance", "вложение в капитал: в сальдо не входит")),
    row.document_status === "NEEDS_CHECK" && badge(CELL_STATUSES.NEEDS_CHECK),
  ];
  const columns = [
    [t("Account", "Счёт"), (row) => row.account_code, "tight"],
    [t("Source row", "Строка ведомости"), source, "text"],
    [SIDE_NAMES[0], (row) => figure(row.closing_debit, { blankZero: true }), "amount"],
    [SIDE_NAMES[1], (row) => figure(row.closing_credit, { blankZero: true }), "amount"],
  ];
  return h(
    "section.side",
    h("div.toolbar", h("h2.spacer", h("small", t("In the books of", "В учёте")), " ", shortName(side.name)), h("div.total", h("strong", balanceOf(side)))),
    rows.length ? listTable(shortName(side.name), columns, rows) : noRows(side, period),
  );
}

function noRows(side, period) {
  const { id, balance, other, pair } = side;
  if (id === pair.hidden_entity_id) return empty(t("Another branch's figures", "Данные другого филиала"), t("You do not have access to this company.", "У вас нет доступа к этой организации."));
  const owed = owedBy(side).join(", ");
  if (owed || (balance === null && pair.status === "MISSING")) {
    const grid = h("a.button", { href: links.report("completeness", period, { company: id }) }, t("What it has sent", "Что она сдала"));
    return empty(t("The report is not in", "Ведомость не получена"), owed && t(`It still owes these accounts: ${owed}.`, `Не сданы счета: ${owed}.`), grid);
  }
  const unlinked = h("a.button", { href: links.report("unlinked", period, { company: id }) }, t("Its unlinked counterparties", "Её несвязанные контрагенты"));
  return empty(t(`No row names ${shortName(other.name)}`, `Нет строк по контрагенту ${shortName(other.name)}`), t("It may stand there under another spelling.", "Возможно, он записан под другим названием."), unlinked);
}
