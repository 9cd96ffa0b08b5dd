// Counterparties that are linked to no company of the group, and linking one.

import { isZero } from "../amounts.js";
import { linkName } from "../directory/linking.js";
import { h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { nameOf } from "../names.js";
import { action } from "../parts/actions.js";
import { companyFilter, innText } from "../parts/companies.js";
import { figure } from "../parts/figures.js";
import { searchBox, searchText } from "../parts/filters.js";
import { accountName, subsections } from "../parts/headings.js";
import { linkedToLines } from "../parts/lines-behind.js";
import { empty } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { periodPage } from "../parts/period-page.js";
import { actionsTitle, listTable } from "../parts/tables.js";
import { may } from "../session.js";
import { view } from "../view.js";

/** @import { Body } from "../parts/period-page.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.ItemOf<"/unlinked-counterparties">} Counterparty */

const TITLE = t("Unlinked counterparties", "Несвязанные контрагенты");
const SUMS = { turnover: t("Turnover", "Обороты"), balance: t("Closing balances", "Остатки на конец") };

export function counterpartyPages() {
  return subsections([
    { label: t("Unlinked", "Несвязанные"), href: links.report("unlinked", view.period()) },
    { label: t("Aliases and links", "Синонимы и связи"), href: links.report("unlinked/names") },
  ]);
}

/** @param {Visit} visit */
export function unlinkedPage(visit) {
  const about = t(
    "Largest first. Most are outsiders; a group company under another spelling is missed by the reconciliation until it is linked.",
    "По убыванию суммы. Обычно это внешние контрагенты, но организация группы под другим названием не попадёт в сверку, пока её не свяжут.",
  );
  return periodPage(visit, { title: TITLE, about, body });
}

/** @type {Body} */
function body(period, signal) {
  const params = () => ({ period_end: period, q: searchText(), entity_id: view.get("company") });
  const list = pagedRegion(signal, "/unlinked-counterparties", params, ({ items }) =>
    items.length ? counterpartyTable(items, period) : noCounterparties(),
  );
  const search = searchBox(
    t("Find a counterparty", "Найти контрагента"),
    t("Name or INN", "Название или ИНН"),
    list.reload,
  );
  return [counterpartyPages(), h("div.toolbar", search, companyFilter(signal, list.reload)), list];
}

function noCounterparties() {
  if (searchText() || view.get("company")) {
    return empty(t("No counterparty fits the filter", "Под отбор не подходит ни один контрагент"));
  }
  return empty(
    t("No unlinked counterparties", "Несвязанных контрагентов нет"),
    t("None stands on the settlement accounts in this period.", "На счетах расчётов за этот период их не найдено."),
  );
}

/**
 * @param {Counterparty[]} counterparties
 * @param {string} period
 */
function counterpartyTable(counterparties, period) {
  const unreadable = t("some amounts are unreadable", "часть сумм не прочитана");
  return listTable(TITLE, counterparties, [
    { title: t("Counterparty", "Контрагент"), kind: "text", cell: nameCell },
    { title: t("Named by companies", "В скольких организациях"), kind: "amount", cell: (each) => each.entity_count },
    { title: SUMS.turnover, kind: "amount", cell: (each) => sumOf(each, "turnover", period) },
    {
      title: SUMS.balance,
      kind: "amount",
      cell: (each) => [sumOf(each, "balance", period), each.has_unreadable_amounts && h("small", unreadable)],
    },
    may("admin") && { title: actionsTitle(), kind: "tight", cell: linkButton },
  ]);
}

/**
 * @param {Counterparty} counterparty
 * @param {keyof typeof SUMS} sum
 * @param {string} period
 */
function sumOf(counterparty, sum, period) {
  const lines = counterparty.lines.map(({ entity_id: company, account, document_id, row_number, ...sums }) => ({
    name: dotted(nameOf(company), accountName(account)),
    amount: sums[sum],
    href:
      sum === "balance"
        ? links.document(document_id, row_number)
        : links.russianLine(company, period, {
            account,
            document: document_id,
            row: row_number,
            name: counterparty.name,
          }),
  }));
  const title = dotted(counterparty.name, counterparty.inn, SUMS[sum]);
  const unlisted = counterparty.line_count - lines.length;
  if (isZero(counterparty[sum])) return figure(counterparty[sum]);
  const listed = lines.filter(({ amount }) => !isZero(amount));
  const currencies = counterparty.currencies.join(" + ");
  return [
    linkedToLines(figure(counterparty[sum]), title, listed, unlisted),
    currencies !== "RUB" && h("small", currencies),
  ];
}

/** @param {Counterparty} counterparty */
function nameCell(counterparty) {
  const alike = nameOf(counterparty.suggested_entity_id);
  return [
    h("a", { href: links.document(counterparty.document_id, counterparty.row_number) }, counterparty.name),
    alike && h("span.tag", t(`may be ${alike}`, `возможно, ${alike}`)),
    counterparty.inn && h("small", innText(counterparty.inn)),
  ];
}

/** @param {Counterparty} counterparty */
function linkButton({ name, inn, suggested_entity_id: means }) {
  const label = [t("Link…", "Связать…"), h("span.unseen", ` ${name}`)];
  return action(`link ${name} ${inn}`, label, () => linkName({ name, means, books: view.get("company") }), "link");
}
