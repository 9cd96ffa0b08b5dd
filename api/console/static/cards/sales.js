// Sales within the group, from the sellers' cards: the figure for an adjustment on account 90.

import { consolidationFrame } from "../close/consolidation.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { figure, linked } from "../parts/figures.js";
import { empty, notice } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { listTable } from "../parts/tables.js";
import { periodOf } from "../periods.js";

/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Got<"/consolidation/sales">} Sales */

const ABOUT = t(
  "Sales within the group: the credit of 90.01 in the sellers' cards. What is eliminated is under Entries.",
  "Продажи внутри группы — кредит счёта 90.01 по карточкам продавцов. Что исключено, показано в «Проводках».",
);
const NEEDED = t(
  "It takes every company's report on account 62 and every seller's cards of 62 and 76, from 1 January and in roubles.",
  "Нужны ведомости всех организаций по счёту 62 и карточки счетов 62 и 76 каждого продавца, с 1 января и в рублях.",
);

/** @param {Visit} visit */
export function salesPage(visit) {
  return consolidationFrame(visit, (period, signal) => ({
    content: pagedRegion(signal, "/consolidation/sales", () => ({ period_end: period }), draw),
  }));
}

/** @param {Sales} sales */
function draw(sales) {
  const isComplete = sales.is_complete;
  if (!sales.items.length) {
    return empty(t("No sales within the group were found", "Продаж внутри группы не найдено"), !isComplete && NEEDED);
  }
  const label = isComplete ? t("Total", "Итого") : t("Found so far", "Найдено по карточкам");
  const total = h("div.total", h("small", label), " ", h("strong", figure(sales.amount)));
  return [
    h("div.toolbar", h("p.muted.spacer", ABOUT), total),
    !isComplete && notice("warn", t("The sum is not complete. ", "Сумма неполная. "), NEEDED),
    saleTable(sales),
  ];
}

/** @param {Sales} sales */
function saleTable({ items, period_end: period }) {
  const noCards = t("the seller's cards are needed", "нужны карточки продавца");
  /** @param {Sales["items"][number]} sale */
  const pairOf = (sale) => links.pair(sale.seller_id, sale.buyer_id, period);
  return listTable(t("Sales within the group", "Продажи внутри группы"), items, [
    { title: t("Seller", "Продавец"), kind: "text", cell: (sale) => shortName(sale.seller_name) },
    {
      title: t("Buyer", "Покупатель"),
      kind: "text",
      cell: (sale) => h("a", { href: pairOf(sale) }, shortName(sale.buyer_name)),
    },
    {
      title: t("Period", "Период"),
      kind: "tight",
      cell: (sale) => sale.amount !== null && periodOf({ period_start: sale.period_start, period_end: period }),
    },
    {
      title: t("Revenue with VAT", "Выручка с НДС"),
      kind: "amount",
      cell: (sale) => (sale.amount === null ? h("span.unknown", noCards) : linked(pairOf(sale), figure(sale.amount))),
    },
  ]);
}
