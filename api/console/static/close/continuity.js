// Opening balances that are not the previous period's closing ones.

import { h } from "../dom.js";
import { dotted, t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { COMPANY, companyFilter } from "../parts/companies.js";
import { figure } from "../parts/figures.js";
import { accountName, section } from "../parts/headings.js";
import { linkedToLines } from "../parts/lines-behind.js";
import { empty, notice } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { periodPage } from "../parts/period-page.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable } from "../parts/tables.js";
import { day } from "../periods.js";
import { view } from "../view.js";

/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Got<"/continuity">} Report */
/** @typedef {Report["items"][number]} Break */

const UNCOMPARED_LISTED = 50;
const TITLE = t("Continuity", "Перенос остатков");
const CLOSED_WITH = t("Closed with", "На конец прошлого");
const OPENED_WITH = t("Opened with", "На начало этого");

/** @param {Visit} visit */
export function continuityPage(visit) {
  return periodPage(visit, {
    title: TITLE,
    about: t(
      "Opening balances that differ from the previous period's closing ones. A balance is debit minus credit.",
      "Начальные остатки, не равные конечным остаткам прошлого периода. Сальдо — дебет минус кредит.",
    ),
    body(period, signal) {
      const params = () => ({ period_end: period, entity_id: view.get("company") });
      const list = pagedRegion(signal, "/continuity", params, draw);
      return [h("div.toolbar", companyFilter(signal, list.reload)), list];
    },
  });
}

/** @param {Report} report */
function draw({ items, documents_compared: compared, not_compared: unproven }) {
  const checked = t(`Documents compared: ${whole(compared)}.`, `Сверено документов: ${whole(compared)}.`);
  if (items.length) return [breakTable(items), h("p.muted", checked), notCompared(unproven)];
  if (unproven.length) {
    const verdict = compared
      ? t(
          "No difference in what could be compared, but not everything could. ",
          "В сверенной части расхождений нет, но сверить удалось не всё. ",
        )
      : t("Nothing could be compared. ", "Сверить ничего не удалось. ");
    return [notice("warn", verdict, checked), notCompared(unproven)];
  }
  if (compared) return empty(t("The balances carry over", "Остатки перенесены верно"), checked);
  return empty(
    t("Nothing to compare", "Сравнивать не с чем"),
    t("No report counts for this period yet.", "За этот период ещё нет учтённых ведомостей."),
  );
}

/** @param {Report["not_compared"]} reports */
function notCompared(reports) {
  if (!reports.length) return null;
  const title = t("Not compared", "Не сверено");
  const list = listTable(title, reports.slice(0, UNCOMPARED_LISTED), [
    { title: COMPANY, cell: (each) => shortName(each.entity_name) },
    {
      title: t("Document", "Документ"),
      kind: "text",
      cell: (each) => [
        h("a", { href: links.document(each.document_id) }, accountName(each.account)),
        h("small", each.file_name),
      ],
    },
    { title: t("What it needs", "Чего не хватает"), kind: "text", cell: (each) => wording(each.needs) },
  ]);
  const rest = whole(reports.length - UNCOMPARED_LISTED);
  const advice = t(
    `And ${rest} more: choose a company to see its own.`,
    `И ещё ${rest}: выберите организацию, чтобы увидеть её документы.`,
  );
  return section(title, list, reports.length > UNCOMPARED_LISTED && h("p.muted", advice));
}

/** @param {Break[]} breaks */
function breakTable(breaks) {
  const wholeAccount = t("the account as a whole", "счёт в целом");
  return listTable(TITLE, breaks, [
    {
      title: COMPANY,
      kind: "text",
      cell: (each) => [shortName(each.entity_name), " ", each.needs_check && badge(CELL_STATUSES.NEEDS_CHECK)],
    },
    { title: t("Account", "Счёт"), kind: "tight", cell: (each) => each.account_code },
    {
      title: t("Counterparty", "Контрагент"),
      kind: "text",
      cell: (each) => each.counterparty_name ?? h("span.muted", wholeAccount),
    },
    { title: CLOSED_WITH, kind: "amount", cell: closedWith },
    { title: OPENED_WITH, kind: "amount", cell: openedWith },
    { title: t("Difference", "Разница"), kind: "amount", cell: difference },
  ]);
}

/** @param {Break} each */
const closingRow = (each) => links.document(each.previous_document_id, each.previous_row_number);

/** @param {Break} each */
const openingRow = (each) => links.document(each.document_id, each.row_number);

/** @param {Break} each */
function closedWith(each) {
  const note = each.previous_row_number ? day(each.previous_period_end) : t("no such row", "строки нет");
  return [h("a", { href: closingRow(each) }, figure(each.previous_closing)), h("small", note)];
}

/** @param {Break} each */
function openedWith(each) {
  const note = each.row_number ? `${t("row", "строка")} ${each.row_number}` : t("no such row", "строки нет");
  return [h("a", { href: openingRow(each) }, figure(each.opening)), h("small", note)];
}

/**
 * It leads to the two rows, or to the only one that there is.
 * @param {Break} each
 */
function difference(each) {
  const less = `${t("Less", "Минус")}: ${CLOSED_WITH.toLowerCase()}`;
  const rows = [
    ...(each.row_number ? [{ name: OPENED_WITH, href: openingRow(each), amount: each.opening }] : []),
    ...(each.previous_row_number ? [{ name: less, href: closingRow(each), amount: each.previous_closing }] : []),
  ];
  const title = dotted(shortName(each.entity_name), accountName(each.account_code), each.counterparty_name);
  return linkedToLines(h("strong.reason", figure(each.difference)), title, rows);
}
