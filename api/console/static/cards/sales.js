// Sales within the group, from the sellers' cards: the figure for an adjustment on account 90.

import { figure } from "../amounts.js";
import { consolidationFrame } from "../close/consolidation.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { empty, notice } from "../parts/notices.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { periodOf } from "../periods.js";

export const salesPage = (visit) => consolidationFrame(visit, (period, signal) => [null, pagedRegion(signal, "/consolidation/sales", () => ({ period_end: period }), draw)]);

function draw({ period_end: period, items, amount, is_complete: complete }) {
  const partial = t("It takes every company's report on account 62 and every seller's cards of 62 and 76, from 1 January and in roubles.", "Нужны ведомости всех организаций по счёту 62 и карточки счетов 62 и 76 каждого продавца, с 1 января и в рублях.");
  if (!items.length) return empty(t("No sales within the group were found", "Продаж внутри группы не найдено"), !complete && partial);
  const columns = [
    [t("Seller", "Продавец"), (sale) => shortName(sale.seller_name), "text"],
    [t("Buyer", "Покупатель"), (sale) => h("a", { href: links.pair(sale.seller_id, sale.buyer_id, period) }, shortName(sale.buyer_name)), "text"],
    [t("Period", "Период"), (sale) => sale.amount !== null && periodOf({ ...sale, period_end: period }), "tight"],
    [t("Revenue with VAT", "Выручка с НДС"), (sale) => (sale.amount === null ? h("span.unknown", t("the seller's cards are needed", "нужны карточки продавца")) : figure(sale.amount)), "amount"],
  ];
  const about = t(
    "Sales within the group: the credit of 90.01 in the sellers' cards as they stand today. They are not eliminated: enter them as an adjustment.",
    "Продажи внутри группы — кредит счёта 90.01 по нынешним карточкам продавцов. Автоматически они не исключаются: введите корректировку.",
  );
  return [
    h("div.toolbar", h("p.muted.spacer", about), h("div.total", h("small", complete ? t("Total", "Итого") : t("Found so far", "Найдено по карточкам")), " ", h("strong", figure(amount)))),
    !complete && notice("warn", t("The sum is not complete. ", "Сумма неполная. "), partial),
    listTable(t("Sales within the group", "Продажи внутри группы"), columns, items),
  ];
}
