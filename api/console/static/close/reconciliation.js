// The intercompany reconciliation: the chessboard, and below it the pairs that need someone.

import { figure, largestFirst } from "../amounts.js";
import { h, refill } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies, fits } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { searchBox } from "../parts/filters.js";
import { section } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES, statusTiles } from "../parts/statuses.js";
import { listTable, paged } from "../parts/tables.js";
import { getAll } from "../rest.js";
import { view } from "../view.js";
import { Chessboard } from "./chessboard.js";
import { balanceOf, PAIR_FILTERS, PAIR_STATUSES, pairName, sidesOf, standingOf, statusOf } from "./pairs.js";

const PAIRS_LISTED = 25;
const ALWAYS_COUNTED = ["DIFFERENT", "MISSING", "MATCHED"];

const chosenStatus = () => view.oneOf("status", Object.keys(PAIR_STATUSES));

export const reconciliationPage = (visit) =>
  periodPage(visit, {
    title: t("Intercompany reconciliation", "Сверка внутригрупповых остатков"),
    about: t(
      "Closing debit minus credit on the settlement accounts. The two sides of a pair should add up to zero.",
      "Конечное сальдо по счетам расчётов, дебет минус кредит. Две стороны пары в сумме должны давать ноль.",
    ),
    actions: (period) => period && exportButtons("/reconciliation/export", () => ({ period_end: period, search: view.get("q")?.trim() || null, ...PAIR_FILTERS[chosenStatus()] })),
    body,
  });

function body(period, signal) {
  const linkOf = (pair) => links.pair(pair.entity_a_id, pair.entity_b_id, period);
  const board = new Chessboard(linkOf);
  const search = searchBox(t("Find a company", "Найти организацию"), t("Company or INN", "Организация или ИНН"), () => report.redraw());
  const [tiles, below] = [h("div.stack"), h("div.stack")];
  // Made once and never moved, so that a live update leaves the scrolling and the typing alone.
  const lasting = h("div.stack", { hidden: true }, tiles, h("div.toolbar", search), board.element, below);

  function choose(status) {
    view.filter({ status });
    report.redraw();
  }

  function draw({ items }) {
    lasting.hidden = !items.length;
    if (!items.length) return noPairs(period);
    const answers = new Map();
    const named = (name) => answers.get(name) ?? answers.set(name, fits(view.get("q"), name)).get(name);
    const chosen = chosenStatus();
    const found = items.filter((pair) => named(pair.entity_a_name) || named(pair.entity_b_name));
    const counts = Object.fromEntries([...Map.groupBy(found, standingOf)].map(([status, pairs]) => [status, pairs.length]));
    const offered = Object.entries(PAIR_STATUSES).filter(([status]) => counts[status] || status === chosen || ALWAYS_COUNTED.includes(status));
    const pairs = found.filter((pair) => !chosen || standingOf(pair) === chosen);
    refill(tiles, statusTiles(offered, counts, chosen, choose));
    board.show(pairs, named);
    const open = pairs.filter((pair) => !["MATCHED", "HIDDEN"].includes(standingOf(pair))).sort(worstFirst);
    refill(
      below,
      !pairs.length && empty(t("No pair fits the filter", "Под отбор не подходит ни одна пара")),
      open.length > 0 && paged(open, (page) => pairList(page, linkOf), report.redraw, PAIRS_LISTED),
    );
    return null;
  }

  const load = async () => (await Promise.all([getAll("/reconciliation", { period_end: period, brief: true }), allCompanies()]))[0];
  const report = region(signal, load, draw);
  return [report, lasting];
}

function worstFirst(one, other) {
  const rank = (pair) => Object.keys(PAIR_STATUSES).indexOf(standingOf(pair));
  return rank(one) - rank(other) || largestFirst(one.difference ?? "0", other.difference ?? "0");
}

function pairList(pairs, linkOf) {
  const title = t("Pairs to look into", "Пары, требующие внимания");
  const doubt = (pair) => pair.resolution && pair.needs_check && badge(CELL_STATUSES.NEEDS_CHECK);
  const columns = [
    [t("Pair", "Пара"), (pair) => h("a", { href: linkOf(pair) }, pairName(pair)), "text"],
    [t("Status", "Статус"), (pair) => h("span.badges", badge(statusOf(pair)), doubt(pair))],
    [t("First side", "Первая сторона"), (pair) => balanceOf(sidesOf(pair)[0]), "amount"],
    [t("Second side", "Вторая сторона"), (pair) => balanceOf(sidesOf(pair)[1]), "amount"],
    [t("Difference", "Разница"), (pair) => (pair.difference === null ? "—" : h("strong", figure(pair.difference))), "amount"],
  ];
  return section(title, listTable(title, columns, pairs));
}

const noPairs = (period) =>
  empty(
    t("No intercompany balances in this period", "В этом периоде нет внутригрупповых остатков"),
    t("A pair appears when one company's settlement accounts name another company of the group.", "Пара появляется, когда на счетах расчётов одной организации указана другая организация группы."),
    h("a.button", { href: links.report("unlinked", period) }, t("See the unlinked counterparties", "Посмотреть несвязанных контрагентов")),
  );
