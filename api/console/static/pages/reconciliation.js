// The intercompany reconciliation: the chessboard, and below it the pairs that need someone.

import { figure, largestFirst } from "../amounts.js";
import { h, refill } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { fits, shortName } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { balanceOf, Chessboard, sidesOf } from "../parts/chessboard.js";
import { searchBox } from "../parts/filters.js";
import { section } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES, PAIR_STATUSES, statusTiles } from "../parts/statuses.js";
import { listTable, paged } from "../parts/tables.js";
import { getAll } from "../rest.js";
import { view } from "../view.js";

const PAIRS_LISTED = 25;
const ALWAYS_COUNTED = ["DIFFERENT", "MISSING", "MATCHED"];

export const reconciliationPage = (visit) =>
  periodPage(visit, {
    title: t("Intercompany reconciliation", "Сверка внутригрупповых остатков"),
    about: t(
      "Closing debit minus credit on the settlement accounts. The two sides of a pair should add up to zero.",
      "Конечное сальдо по счетам расчётов, дебет минус кредит. Две стороны пары в сумме должны давать ноль.",
    ),
    actions: (period) => period && exportButtons("/reconciliation/export", { period_end: period }),
    body,
  });

function body(period, signal) {
  // The address names first a side that the user sees.
  const linkOf = (pair) => {
    const side = sidesOf(pair).find(({ id }) => id !== pair.hidden_entity_id);
    return links.pair(side.id, side.other.id, period);
  };
  const board = new Chessboard(linkOf);
  const search = searchBox(t("Find a company", "Найти организацию"), t("Company or INN", "Организация или ИНН"), () => report.redraw());
  const [tiles, below] = [h("div.stack.spacer"), h("div.stack")];
  // Made once and never moved, so that a live update leaves the scrolling and the typing alone.
  const lasting = h("div.stack", { hidden: true }, h("div.toolbar", tiles, search), board.element, below);

  function choose(status) {
    view.filter({ status });
    report.redraw();
  }

  function draw({ items }) {
    lasting.hidden = !items.length;
    if (!items.length) return noPairs(period);
    const named = (name) => fits(view.get("q"), name);
    const chosen = view.oneOf("status", Object.keys(PAIR_STATUSES));
    const found = items.filter((pair) => named(pair.entity_a_name) || named(pair.entity_b_name));
    const counts = Object.fromEntries([...Map.groupBy(found, (pair) => pair.status)].map(([status, pairs]) => [status, pairs.length]));
    const offered = Object.entries(PAIR_STATUSES).filter(([status]) => counts[status] || status === chosen || ALWAYS_COUNTED.includes(status));
    const pairs = found.filter((pair) => !chosen || pair.status === chosen);
    refill(tiles, statusTiles(offered, counts, chosen, choose));
    board.show(pairs, named);
    const open = pairs.filter((pair) => pair.status !== "MATCHED" || pair.needs_check).sort(worstFirst);
    refill(
      below,
      !pairs.length && empty(t("No pair fits the filter", "Под отбор не подходит ни одна пара")),
      open.length > 0 && paged(open, (page) => pairList(page, linkOf), report.redraw, PAIRS_LISTED),
    );
    return null;
  }

  const report = region(signal, () => getAll("/reconciliation", { period_end: period }), draw);
  return [report, lasting];
}

function worstFirst(one, other) {
  const rank = (pair) => Object.keys(PAIR_STATUSES).indexOf(pair.status);
  return rank(one) - rank(other) || largestFirst(one.difference ?? "0", other.difference ?? "0");
}

function pairList(pairs, linkOf) {
  const title = t("Pairs to look into", "Пары, требующие внимания");
  const doubt = (pair) => pair.status === "MATCHED" && badge(CELL_STATUSES.NEEDS_CHECK);
  const columns = [
    [t("Pair", "Пара"), (pair) => h("a", { href: linkOf(pair) }, `${shortName(pair.entity_a_name)} — ${shortName(pair.entity_b_name)}`), "text"],
    [t("Status", "Статус"), (pair) => h("span.badges", badge(PAIR_STATUSES[pair.status]), doubt(pair))],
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
