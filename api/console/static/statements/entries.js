// The group's journal: each entry with its working, its inputs, its postings and what it does to the lines.

import { isZero, sum } from "../amounts.js";
import { consolidationFrame } from "../close/consolidation.js";
import { oneAccount } from "../close/eliminations.js";
import { analyticName } from "../close/pairs.js";
import { fill, h } from "../dom.js";
import { dotted, joined, t, wording } from "../language.js";
import { links } from "../links.js";
import { nameOf, shortName } from "../names.js";
import { companyFilter } from "../parts/companies.js";
import { figure, linked } from "../parts/figures.js";
import { selectFilter } from "../parts/filters.js";
import { empty } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { region } from "../parts/region.js";
import { listTable } from "../parts/tables.js";
import { keysOf, lookUp } from "../records.js";
import { view } from "../view.js";
import { AMOUNT, allLines, LINE, lineTitle, withSign } from "./lines.js";
import { kindName, loadWorksheet } from "./worksheet.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.ItemOf<"/consolidation/entries">} Entry */
/** @typedef {Entry["lines"][number]} Posting */

const SIDES = { debit: t("Dr", "Дт"), credit: t("Cr", "Кт") };

/** The accounts that only a group has. */
const GROUP_ACCOUNTS = {
  GOODWILL: t("Goodwill", "Гудвил"),
  NCI: t("Non-controlling interests", "Неконтролирующие доли"),
  PROFIT_NCI: t("The outside owners' profit", "Прибыль неконтролирующих долей"),
  TRANSLATION_RESERVE: t("Translation reserve", "Разницы от пересчёта"),
};

/** @param {Visit} visit */
export function entriesPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    /** @type {Api.Worksheet | undefined} */
    let worksheet;
    const params = () => ({
      period_end: period,
      kind: /** @type {Entry["kind"] | null} */ (view.get("kind")),
      line: view.get("line"),
      account: view.get("account"),
      entity_id: view.get("company"),
    });
    // It loads beside the worksheet, which names its kinds and lines, and is drawn once both are there.
    const list = pagedRegion(signal, "/consolidation/entries", params, (page) => worksheet && journal(page, worksheet));
    const companies = companyFilter(signal, list.reload);
    const load = () => loadWorksheet(period, signal);
    const content = region(signal, load, (loaded) => {
      worksheet = loaded;
      list.redraw();
      return [h("div.toolbar", filters(loaded, list.reload), companies), list];
    });
    return { content: [oneAccount(), content] };
  });
}

/**
 * @param {Api.Got<"/consolidation/entries">} page
 * @param {Api.Worksheet} worksheet
 */
function journal({ items, total }, worksheet) {
  if (!items.length) return empty(t("No such entries", "Таких проводок нет"));
  return items.map((entry) => entryPanel(entry, worksheet, total === 1));
}

/**
 * @param {Api.Worksheet} worksheet
 * @param {() => void} reload
 */
function filters(worksheet, reload) {
  const kinds = [
    { value: "", label: t("All kinds", "Все виды") },
    ...worksheet.kinds.map((kind) => ({ value: kind.kind, label: kindName(kind) })),
  ];
  const lines = [
    { value: "", label: t("All lines", "Все строки") },
    ...allLines(worksheet).map((line) => ({ value: line.code, label: lineTitle(line) })),
  ];
  return [selectFilter("kind", t("Kind", "Вид"), kinds, reload), selectFilter("line", LINE, lines, reload)];
}

/**
 * With a line or an account chosen, it is what the entry adds to that, so that they add up to the figure that led here.
 * @param {Entry} entry
 */
function entryFigure(entry) {
  const effect = lookUp(entry.effects, view.get("line") ?? "");
  const [account, company] = [view.get("account"), view.get("company")];
  if (effect || !account) return effect ? withSign(effect) : figure(entry.amount);
  const lines = entry.lines.filter(
    (line) => `${line.account}.`.startsWith(`${account}.`) && (!company || line.legal_entity_id === company),
  );
  return keysOf(SIDES).map((side) => {
    const amount = sum(lines.map((line) => line[side]));
    return !isZero(amount) && [" ", SIDES[side], "\u00a0", figure(amount)];
  });
}

/**
 * @param {Entry} entry
 * @param {Api.Worksheet} worksheet
 * @param {boolean} isAlone
 */
function entryPanel(entry, worksheet, isAlone) {
  const kind = worksheet.kinds.find((each) => each.kind === entry.kind);
  const title = dotted(`№ ${entry.number}`, kind && kindName(kind));
  const adjustments = links.report("consolidation/adjustments", worksheet.period_end);
  const postings = () => [postingTable(entry), effectList(entry, worksheet)];
  return h(
    "article.panel.document.entry",
    { "aria-label": title },
    h("div.toolbar", h("h2.spacer", title), h("strong", entryFigure(entry))),
    h("p", wording({ message: entry.working, message_ru: entry.working_ru })),
    entry.adjustment_id && h("a", { href: adjustments }, t("Open the adjustments", "Открыть корректировки")),
    inputList(entry),
    isAlone ? postings() : foldedPostings(entry, postings),
  );
}

/**
 * They are most of the page's elements, so they are drawn when they are opened.
 * @param {Entry} entry
 * @param {() => Child} draw
 */
function foldedPostings({ number }, draw) {
  const content = h("div.stack");
  const ontoggle = () => content.hasChildNodes() || fill(content, draw());
  const summary = h("summary", t("Postings and lines", "Счета и строки"));
  return h("details", { "data-key": `entry ${number}`, ontoggle }, summary, content);
}

/** @param {[name: Child, amount: Child][]} pairs */
function amountList(pairs) {
  const items = pairs.map(([name, amount]) => h("li", h("span", name), amount));
  return items.length > 0 && h("ul.amounts", items);
}

/** @param {Entry} entry */
function inputList({ inputs }) {
  return amountList(
    inputs.map((each) => [dotted(nameOf(each.legal_entity_id), t(each.name, each.name_ru)), figure(each.amount)]),
  );
}

/**
 * @param {Entry} entry
 * @param {Api.Worksheet} worksheet
 */
function effectList({ effects }, worksheet) {
  const changed = allLines(worksheet).filter((line) => !line.is_total && effects[line.code]);
  return amountList(
    changed.map((line) => [
      lineTitle(line),
      linked(links.groupLine(worksheet.period_end, line.code), withSign(effects[line.code])),
    ]),
  );
}

/** @param {Entry} entry */
function postingTable({ number, lines }) {
  /** @param {Posting} line */
  const sideOf = (line) => (isZero(line.debit) ? "credit" : "debit");
  /** @param {Posting} line */
  function account(line) {
    const companies = [line.entity_name, line.counterparty_name].map((name) => name && shortName(name));
    const name = h("span.code", lookUp(GROUP_ACCOUNTS, line.account) ?? line.account);
    return [
      SIDES[sideOf(line)],
      " ",
      name,
      h("small", dotted(joined(" → ", ...companies), analyticName(line.contract))),
    ];
  }
  /** @param {Posting} line */
  function amount(line) {
    const source = line.document_id && links.document(line.document_id, line.row_number);
    return linked(source, figure(line[sideOf(line)]), String(number));
  }
  const debitsFirst = [...lines.filter((line) => !isZero(line.debit)), ...lines.filter((line) => isZero(line.debit))];
  return listTable(t(`Postings of entry ${number}`, `Счета проводки ${number}`), debitsFirst, [
    { title: t("Account", "Счёт"), kind: "text", cell: account },
    { title: AMOUNT, kind: "amount", cell: amount },
  ]);
}
