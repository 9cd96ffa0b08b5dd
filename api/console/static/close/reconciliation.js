// The intercompany reconciliation: the chessboard, and below it the pairs that need someone.

import { h, refill } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { companyCount, withNames } from "../names.js";
import { exportButtons, nothingToExport } from "../parts/actions.js";
import { companiesFound, companySearchBox } from "../parts/company-search.js";
import { figure, linked } from "../parts/figures.js";
import { searchText } from "../parts/filters.js";
import { empty, loading } from "../parts/notices.js";
import { paged } from "../parts/paging.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, CELL_STATUSES, statusTiles } from "../parts/statuses.js";
import { listSection } from "../parts/tables.js";
import { get, getAll, MAX_PAGE } from "../rest.js";
import { view } from "../view.js";
import { boardOf } from "./board.js";
import { Chessboard } from "./chessboard.js";
import {
  balanceOf,
  PAIR_STATUSES,
  pairAddress,
  pairName,
  pairStatus,
  STANDINGS,
  sidesOf,
  standingOf,
  worstFirst,
} from "./pairs.js";

/** @import { Child } from "../dom.js" */
/** @import { Body } from "../parts/period-page.js" */
/** @import { Loaded, Region } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import { Takes } from "../routes.js" */
/** @import * as Api from "../types.js" */
/** @import { Standing } from "./pairs.js" */

const PAIRS_LISTED = 25;
// The corner of a larger board that is in sight may well be empty, so the list comes first.
const LARGE_BOARD = 20;
/** @type {Standing[]} */
const ALWAYS_COUNTED = ["DIFFERENT", "MISSING", "MATCHED"];
/** @type {Standing[]} */
const NEED_NOBODY = ["MATCHED", "HIDDEN"];
/** @type {Record<Standing, Pick<Takes<"get", "/reconciliation">, "status" | "unresolved" | "needs_check">>} */
const FILTERS = {
  DIFFERENT: { status: "DIFFERENT", unresolved: true },
  MISSING: { status: "MISSING" },
  UNKNOWN: { status: "UNKNOWN" },
  DOUBTED: { status: "MATCHED", needs_check: true },
  RESOLVED: { status: "DIFFERENT", unresolved: false },
  MATCHED: { status: "MATCHED", needs_check: false },
  HIDDEN: { status: "HIDDEN" },
};

const ONLY_COUNTED = t(
  "In so large a group, only the pairs that need someone are shown. For the others, find a company or choose their count.",
  "В большой группе показаны только пары, требующие внимания. Чтобы увидеть остальные, найдите организацию или нажмите на их число.",
);

let showsPairs = true;

const chosenStanding = () => view.oneOf("status", STANDINGS);

/** @param {Visit} visit */
export function reconciliationPage(visit) {
  return periodPage(visit, {
    title: t("Intercompany reconciliation", "Сверка внутригрупповых остатков"),
    about: t(
      "Closing debit minus credit on the settlement accounts. The two sides of a pair should add up to zero.",
      "Конечное сальдо по счетам расчётов, дебет минус кредит. Две стороны пары в сумме должны давать ноль.",
    ),
    actions: (period) => period && exportButtons("/reconciliation/export", () => exportParams(period)),
    body,
  });
}

/** @param {string} period */
function exportParams(period) {
  if (!showsPairs) throw nothingToExport();
  const chosen = chosenStanding();
  return { ...(chosen && FILTERS[chosen]), period_end: period, search: searchText() };
}

/**
 * The pairs that the search finds, and the companies; these are null without a search.
 * Where there could be thousands, those that need nobody are only counted until their tile is chosen.
 * @param {string} period
 */
async function loadPairs(period) {
  const params = { period_end: period, brief: true, search: searchText() };
  const companies = await companiesFound();
  const companyIds = companies?.map(({ id }) => id) ?? null;
  const mostPairs = companyCount() * (companies?.length ?? companyCount() / 2);
  if (mostPairs <= MAX_PAGE) {
    const { items } = await withNames(getAll("/reconciliation", params));
    const byStanding = Map.groupBy(items, standingOf);
    return { found: items, companyIds, counts: STANDINGS.map((name) => byStanding.get(name)?.length ?? 0) };
  }
  /** @param {Standing} name */
  async function load(name) {
    const filtered = { ...params, ...FILTERS[name] };
    if (name === chosenStanding() || !NEED_NOBODY.includes(name)) return await getAll("/reconciliation", filtered);
    return { items: [], total: (await get("/reconciliation", { ...filtered, limit: 1 })).total };
  }
  const lists = await withNames(Promise.all(STANDINGS.map(load)));
  return { found: lists.flatMap(({ items }) => items), companyIds, counts: lists.map(({ total }) => total) };
}

/** @type {Body} */
function body(period, signal) {
  showsPairs = true;
  /** @type {Region} */
  const report = region(signal, () => loadPairs(period), draw);
  const search = companySearchBox(report.reload);
  const tiles = h("div.stack");
  const chessboard = new Chessboard(period);
  const below = h("div.stack");
  // Made once and never moved, so that a live update leaves the scrolling and the typing alone.
  const lasting = h("div.stack", { hidden: true }, tiles, h("div.toolbar", search), chessboard.element, below);

  /** @param {Loaded<typeof loadPairs>} data */
  function draw({ found, companyIds, counts }) {
    const total = counts.reduce((all, count) => all + count);
    lasting.hidden = !total && !companyIds;
    const chosen = chosenStanding();
    const isPartial = found.length < total;
    const pairs = found.filter((pair) => !chosen || standingOf(pair) === chosen);
    showsPairs = (chosen ? counts[STANDINGS.indexOf(chosen)] : total) > 0;
    if (lasting.hidden) return noPairs(period);
    const withRows = companyIds && new Set(companyIds);
    function onTile() {
      report.redraw();
      if (isPartial) report.reload();
    }
    refill(tiles, statusTiles(tilesOf(counts), onTile), isPartial && !chosen && h("small", ONLY_COUNTED));
    const board = boardOf(pairs, (id) => !withRows || withRows.has(id));
    chessboard.element.classList.toggle("large", board.columns.length > LARGE_BOARD);
    chessboard.show(board);
    if (!showsPairs) refill(below, empty(t("No pair fits the filter", "Под отбор не подходит ни одна пара")));
    else if (chosen && !pairs.length) refill(below, loading());
    else refill(below, pairsToLookInto(pairs, period, report.redraw));
    return null;
  }

  return [report, lasting];
}

/** @param {number[]} counts in the order of STANDINGS */
function tilesOf(counts) {
  const tiles = [];
  for (const [index, name] of STANDINGS.entries()) {
    const count = counts[index];
    if (count || name === chosenStanding() || ALWAYS_COUNTED.includes(name)) {
      tiles.push({ name, status: PAIR_STATUSES[name], count });
    }
  }
  return tiles;
}

/**
 * @param {Api.Pair[]} pairs
 * @param {string} period
 * @param {() => void} redraw
 */
function pairsToLookInto(pairs, period, redraw) {
  const open = pairs.filter((pair) => !NEED_NOBODY.includes(standingOf(pair))).sort(worstFirst);
  return open.length > 0 && paged(open, (page) => pairList(page, period), redraw, PAIRS_LISTED);
}

/**
 * @param {Api.Pair[]} pairs
 * @param {string} period
 */
function pairList(pairs, period) {
  /** @param {Api.Pair} pair */
  function badges(pair) {
    const doubt = pair.resolution && pair.needs_check && badge(CELL_STATUSES.NEEDS_CHECK);
    return h("span.badges", badge(pairStatus(pair)), doubt);
  }
  /** @type {(pair: Api.Pair, content: Child, key: string) => Child} */
  const toPair = (pair, content, key) => linked(pairAddress(pair, period), content, key);
  /** @type {(pair: Api.Pair, side: number) => Child} */
  const balance = (pair, side) => toPair(pair, balanceOf(sidesOf(pair)[side]), `side ${side}`);
  return listSection(t("Pairs to look into", "Пары, требующие внимания"), pairs, [
    {
      title: t("Pair", "Пара"),
      kind: "text",
      cell: (pair) => h("a", { href: pairAddress(pair, period) }, pairName(pair)),
    },
    { title: t("Status", "Статус"), cell: badges },
    { title: t("First side", "Первая сторона"), kind: "amount", cell: (pair) => balance(pair, 0) },
    { title: t("Second side", "Вторая сторона"), kind: "amount", cell: (pair) => balance(pair, 1) },
    {
      title: t("Difference", "Разница"),
      kind: "amount",
      cell: (pair) =>
        pair.difference === null ? "—" : h("strong", toPair(pair, figure(pair.difference), "difference")),
    },
  ]);
}

/** @param {string} period */
function noPairs(period) {
  const label = t("See the unlinked counterparties", "Посмотреть несвязанных контрагентов");
  return empty(
    t("No intercompany balances in this period", "В этом периоде нет внутригрупповых остатков"),
    t(
      "A pair appears when one company's settlement accounts name another company of the group.",
      "Пара появляется, когда на счетах расчётов одной организации указана другая организация группы.",
    ),
    h("a.button", { href: links.report("unlinked", period) }, label),
  );
}
