// The consolidated trial balance: accounts down; companies, sum, eliminations, adjustments and the group across.

import { figure, sum } from "../amounts.js";
import { h } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { allCompanies, byName, fits, shortName } from "../names.js";
import { action } from "../parts/actions.js";
import { checkFilter, searchBox } from "../parts/filters.js";
import { subsections } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { empty, findingList, notice } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { sidedTable } from "../parts/tables.js";
import { download, get } from "../rest.js";
import { view } from "../view.js";
import { standingClose } from "./signing.js";

const TITLE = t("Consolidated trial balance", "Консолидированная ведомость");
const NOTHING = { debit: "0", credit: "0" };
// More would only make the page slow: nobody reads that far across. The search finds the others.
const COMPANIES_SHOWN = 30;

export const COLUMN_NAMES = {
  combined: t("Sum of the companies", "Сумма по организациям"),
  eliminations: t("Eliminations", "Исключения"),
  adjustments: t("Adjustments", "Корректировки"),
  consolidated: t("Group", "Итого по группе"),
};
const OPENS_TO = { combined: "companies", eliminations: "eliminations", adjustments: "adjustments", consolidated: "companies" };

/** The frame of the section's pages. `body(period, signal)` gives `[tools, content]`. The account follows from page to page. */
export const consolidationFrame = (visit, body) =>
  periodPage(visit, {
    title: TITLE,
    about: t("Closing balances. Eliminations and adjustments are entries: a credit eliminates a receivable.", "Остатки на конец периода. Исключения и корректировки — это проводки: дебиторская задолженность исключается по кредиту."),
    actions: (period) => period && action("export", [icon("download"), "Excel"], () => download("/consolidation/export", { period_end: period })),
    body(period, signal) {
      const page = (label, path) => [label, links.report(`consolidation/${path}`, period, { account: view.get("account") })];
      const pages = [
        [t("Sheet", "Ведомость"), links.report("consolidation", period)],
        page(t("By company", "По организациям"), "companies"),
        page(COLUMN_NAMES.eliminations, "eliminations"),
        page(t("Unreconciled", "Не исключено"), "unreconciled"),
        page(COLUMN_NAMES.adjustments, "adjustments"),
        [t("Sales", "Продажи"), links.report("consolidation/sales", period)],
      ];
      const [tools, content] = body(period, signal);
      return [h("div.tabbed", subsections(pages), tools), content];
    },
  });

/** Of a signed period, as it was signed. */
export async function loadSheet(period, signal) {
  const [close] = await Promise.all([standingClose(period), allCompanies()]);
  return close ? get(`/closes/${close.id}/consolidation`, {}, signal) : get("/consolidation", { period_end: period }, signal);
}

/** The two cells of a debit and a credit. With `href`, each figure is a link. */
export const sideCells = (sides, href, kind = "") =>
  ["debit", "credit"].map((side) => {
    const amount = figure(sides[side], { blankZero: true });
    return h("td.amount", { class: `${kind} ${side === "debit" ? "first" : ""}` }, href && amount ? h("a", { href, "data-key": `${href} ${kind} ${side}` }, amount) : amount);
  });

export const consolidationPage = (visit) =>
  consolidationFrame(visit, (period, signal) => {
    const sheet = region(signal, () => loadSheet(period, signal), draw);
    const search = searchBox(t("Find a company", "Найти организацию"), t("Company or INN", "Организация или ИНН"), sheet.redraw);
    return [[checkFilter("totals", t("Without the companies", "Без организаций"), sheet.redraw), search], sheet];
  });

function draw(sheet) {
  const { period_end: period } = sheet;
  const toBooks = ({ legal_entity_id: id }) => id && h("a", { href: links.books(id, period) }, t("Its books", "Её учёт"));
  const stays = sheet.findings.find(({ code }) => code === "UNRECONCILED");
  return [
    findingList(sheet.findings.filter((each) => each !== stays), "warn", toBooks),
    stays && notice("warn", wording(stays), " ", h("a", { href: links.report("consolidation/unreconciled", period) }, t("Show them", "Показать"))),
    sheet.currency && notice("past", t(`The amounts are in ${sheet.currency}.`, `Суммы указаны в ${sheet.currency}.`)),
    sheet.items.length ? sheetTable(sheet) : empty(t("Nothing to consolidate yet", "Консолидировать пока нечего"), t("A company is included once it has sent a report on its whole chart.", "Организация входит в консолидацию, когда сдаст общую ведомость по всем счетам.")),
    h(
      "details.panel.document",
      { "data-key": "not computed" },
      h("summary.strong", t("Not computed: enter these as adjustments if they matter", "Не рассчитывается автоматически: при необходимости введите корректировками")),
      h("ul.prose", sheet.not_computed.map((each) => h("li", wording(each)))),
    ),
  ];
}

function sheetTable({ period_end: period, companies, items, totals }) {
  const found = view.get("totals") ? [] : companies.filter((each) => each.is_included && fits(view.get("q"), each.name)).sort(byName);
  const shown = found.slice(0, COMPANIES_SHOWN);
  const sharesOf = (item) => new Map(item.companies.map((share) => [share.legal_entity_id, share.combined]));
  const kindOf = (name) => (name === "consolidated" ? "result" : "summed");
  function row(item) {
    const [shares, account] = [sharesOf(item), item.account];
    return h(
      "tr",
      h("th.pinned", { scope: "row", title: item.name }, h("span.clipped", h("span.code", account), " ", item.name)),
      shown.map(({ legal_entity_id: id }) => sideCells(shares.get(id) ?? NOTHING, links.lines(id, period, account))),
      Object.entries(OPENS_TO).map(([name, page]) => sideCells(item[name], links.report(`consolidation/${page}`, period, { account }), kindOf(name))),
    );
  }
  const all = items.map(sharesOf);
  const totalOf = ({ legal_entity_id: id }) => Object.fromEntries(["debit", "credit"].map((side) => [side, sum(all.map((shares) => shares.get(id)?.[side] ?? "0"))]));
  const total = h("tr.sum", h("td.pinned", t("Total", "Итого")), shown.map((company) => sideCells(totalOf(company))), Object.keys(OPENS_TO).map((name) => sideCells(totals[name], null, kindOf(name))));
  const groups = [...shown.map(({ name }) => [shortName(name)]), ...Object.entries(COLUMN_NAMES).map(([name, label]) => [label, kindOf(name)])];
  const cut = t(`The first ${shown.length} of ${found.length} companies have columns; the search finds the others. The sums are of all.`, `Колонки показаны для первых ${shown.length} организаций из ${found.length}; остальные найдёт поиск. Суммы — по всем.`);
  return [found.length > shown.length && h("small", cut), sidedTable(TITLE, [[t("Account", "Счёт"), "pinned"]], groups, items.map(row), total, "consolidation")];
}
