// Opening balances that are not the previous period's closing ones.

import { figure } from "../amounts.js";
import { h } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { companyFilter } from "../parts/companies.js";
import { accountName, section } from "../parts/headings.js";
import { empty, notice } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { day } from "../periods.js";
import { view } from "../view.js";

const UNCOMPARED_LISTED = 200;
const TITLE = t("Continuity", "Перенос остатков");

export const continuityPage = (visit) =>
  periodPage(visit, {
    title: TITLE,
    about: t(
      "Opening balances that differ from the previous period's closing ones. A balance is debit minus credit.",
      "Начальные остатки, не равные конечным остаткам прошлого периода. Сальдо — дебет минус кредит.",
    ),
    body(period, signal) {
      const list = pagedRegion(signal, "/continuity", () => ({ period_end: period, entity_id: view.get("company") }), findings);
      return [h("div.toolbar", companyFilter(signal, list.reload)), list];
    },
  });

function findings({ items, documents_compared: compared, not_compared: unproven }) {
  const checked = t(`Documents compared: ${whole(compared)}.`, `Сверено документов: ${whole(compared)}.`);
  if (!compared && !unproven.length) return empty(t("Nothing to compare", "Сравнивать не с чем"), t("No report counts for this period yet.", "За этот период ещё нет учтённых ведомостей."));
  if (!items.length && !unproven.length) return empty(t("The balances carry over", "Остатки перенесены верно"), checked);
  const inPart = compared ? t("No difference in what could be compared, but not everything could. ", "В сверенной части расхождений нет, но сверить удалось не всё. ") : t("Nothing could be compared. ", "Сверить ничего не удалось. ");
  return [items.length ? [breakTable(items), h("p.muted", checked)] : notice("warn", inPart, checked), unproven.length > 0 && notCompared(unproven)];
}

function notCompared(reports) {
  const title = t("Not compared", "Не сверено");
  const columns = [
    [t("Company", "Организация"), (each) => shortName(each.entity_name)],
    [t("Document", "Документ"), (each) => [h("a", { href: links.document(each.document_id) }, accountName(each.account)), h("small", each.file_name)], "text"],
    [t("What it needs", "Чего не хватает"), (each) => wording(each.needs), "text"],
  ];
  const rest = whole(reports.length - UNCOMPARED_LISTED);
  return section(title, listTable(title, columns, reports.slice(0, UNCOMPARED_LISTED)), reports.length > UNCOMPARED_LISTED && h("p.muted", t(`And ${rest} more: choose a company to see its own.`, `И ещё ${rest}: выберите организацию, чтобы увидеть её документы.`)));
}

function breakTable(items) {
  const source = (amount, id, row, note) => [h("a", { href: links.document(id, row) }, figure(amount)), h("small", row ? note : t("no such row", "строки нет"))];
  const columns = [
    [t("Company", "Организация"), (each) => [shortName(each.entity_name), " ", each.needs_check && badge(CELL_STATUSES.NEEDS_CHECK)], "text"],
    [t("Account", "Счёт"), (each) => each.account_code, "tight"],
    [t("Counterparty", "Контрагент"), (each) => each.counterparty_name ?? h("span.muted", t("the account as a whole", "счёт в целом")), "text"],
    [t("Closed with", "На конец прошлого"), (each) => source(each.previous_closing, each.previous_document_id, each.previous_row_number, day(each.previous_period_end)), "amount"],
    [t("Opened with", "На начало этого"), (each) => source(each.opening, each.document_id, each.row_number, `${t("row", "строка")} ${each.row_number}`), "amount"],
    [t("Difference", "Разница"), (each) => h("strong.reason", figure(each.difference)), "amount"],
  ];
  return listTable(TITLE, columns, items);
}
