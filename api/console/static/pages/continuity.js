// Opening balances that are not the previous period's closing ones.

import { figure } from "../amounts.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { empty, notice } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { day } from "../periods.js";

const TITLE = t("Continuity", "Перенос остатков");

export const continuityPage = (visit) =>
  periodPage(visit, {
    title: TITLE,
    about: t(
      "Opening balances that differ from the previous period's closing ones. A balance is debit minus credit.",
      "Начальные остатки, не равные конечным остаткам прошлого периода. Сальдо — дебет минус кредит.",
    ),
    body: (period, signal) => pagedRegion(signal, "/continuity", () => ({ period_end: period }), breakList),
  });

function breakList({ items, documents_compared: compared, documents_not_compared: alone }) {
  const unproven = alone > 0 && notice("warn", t(`Documents with no earlier report to compare with: ${whole(alone)}.`, `Документов без ведомости за прошлый период: ${whole(alone)}. Они не проверены.`));
  const checked = t(`Documents compared: ${whole(compared)}.`, `Сверено документов: ${whole(compared)}.`);
  if (!compared) return empty(t("Nothing to compare", "Сравнивать не с чем"), t("Upload the same accounts for this period and the one before.", "Загрузите ведомости по одним и тем же счетам за этот и за прошлый период."));
  if (!items.length) return [unproven, empty(t("The balances carry over", "Остатки перенесены верно"), checked)];
  const source = (amount, id, row, note) => [h("a", { href: links.document(id, row) }, figure(amount)), h("small", row ? note : t("no such row", "строки нет"))];
  const columns = [
    [t("Company", "Организация"), (each) => [shortName(each.entity_name), " ", each.needs_check && badge(CELL_STATUSES.NEEDS_CHECK)], "text"],
    [t("Account", "Счёт"), (each) => each.account_code, "tight"],
    [t("Counterparty", "Контрагент"), (each) => each.counterparty_name ?? h("span.muted", t("the account as a whole", "счёт в целом")), "text"],
    [t("Closed with", "На конец прошлого"), (each) => source(each.previous_closing, each.previous_document_id, each.previous_row_number, day(each.previous_period_end)), "amount"],
    [t("Opened with", "На начало этого"), (each) => source(each.opening, each.document_id, each.row_number, `${t("row", "строка")} ${each.row_number}`), "amount"],
    [t("Difference", "Разница"), (each) => h("strong.reason", figure(each.difference)), "amount"],
  ];
  return [unproven, listTable(TITLE, columns, items), h("p.muted", checked)];
}
