// What blocks a close or casts doubt on it: each point with its amount, a link to its rows and what to do.

import { largestFirst, sum } from "../amounts.js";
import { h } from "../dom.js";
import { andMore, dotted, t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { figure, linked } from "../parts/figures.js";
import { icon } from "../parts/icons.js";
import { moment } from "../periods.js";
import { lookUp } from "../records.js";
import { whereToEnter } from "../statements/lines.js";

/** @import { Child } from "../dom.js" */
/** @import * as Api from "../types.js" */

/**
 * @typedef {object} ListOptions
 * @property {string} key keeps the list open across a refresh
 * @property {"bad" | "warn"} tone
 * @property {string} period
 * @property {(point: Api.Blocker) => Child} [buttons] with these come the advice and the consequences
 * @property {boolean} [isWhole] nothing is folded
 */

const POINTS_AT_FIRST = 5;
const COMPANIES_AT_FIRST = 10;

/** @type {Record<Exclude<Api.Step["step"], "sign">, {path: string, label: string}>} */
const STEP_PAGES = {
  collect: { path: "completeness", label: t("Completeness", "Комплектность") },
  check: { path: "continuity", label: t("Continuity", "Перенос остатков") },
  reconcile: { path: "reconciliation", label: t("Reconciliation", "Сверка ВГО") },
  consolidate: { path: "consolidation", label: t("Consolidation", "Консолидация") },
};

/**
 * The page on which a step is done, if it has one.
 * @param {string} step
 * @param {string} period
 */
export function stepLink(step, period) {
  const page = lookUp(STEP_PAGES, step);
  return page && { label: page.label, href: links.report(page.path, period) };
}

/**
 * @param {Api.Blocker} blocker
 * @param {string} period
 */
function placeOf(blocker, period) {
  const company = blocker.legal_entity_id;
  const input = whereToEnter(blocker, period);
  if (input) return input;
  if (company && blocker.other_entity_id) return links.pair(company, blocker.other_entity_id, period);
  if (blocker.document_id) return links.document(blocker.document_id, blocker.row_number);
  if (blocker.file_id) return links.file(blocker.file_id);
  if (company && blocker.step === "collect") return links.report("completeness", period, { company });
  if (company && blocker.step === "check" && blocker.account)
    return links.russianAccount(company, period, blocker.account);
  if (company && blocker.step !== "consolidate") return links.books(company, period);
  return stepLink(blocker.step, period)?.href;
}

/**
 * The money in doubt in roubles, if that is known.
 * @param {Api.Blocker} point
 */
const weightOf = (point) => (point.currency ? point.amount_in_roubles : point.amount);

/**
 * Each company's points. Both go by the money in doubt, the largest first, and then come those of no known amount.
 * @param {Api.Blocker[]} points
 */
export function byCompany(points) {
  /** @type {Map<string | null, Api.Blocker[]>} */
  const companies = new Map();
  for (const point of [...points].sort((one, other) => largestFirst(weightOf(one) ?? "0", weightOf(other) ?? "0"))) {
    const id = point.legal_entity_id;
    if (!companies.has(id)) companies.set(id, []);
    companies.get(id)?.push(point);
  }
  const groups = [...companies].map(([id, own]) => ({
    id,
    name: own[0].entity_name ?? t("The group", "Группа"),
    points: own,
    total: sum(own.map((point) => weightOf(point) ?? "0")),
  }));
  return groups.sort((one, other) => largestFirst(one.total, other.total));
}

/**
 * @param {Api.Blocker[]} points
 * @param {ListOptions} options
 */
export function pointsByCompany(points, options) {
  const lists = byCompany(points).map(({ id, name, points: own }) => {
    const title = id ? h("a", { href: links.checks(id, options.period) }, name) : name;
    const list = pointList(own, { ...options, key: `${options.key} ${id}` }, name);
    return h("div.company-points", { role: "group", "aria-label": name }, h("h3", title), list);
  });
  return h("div.panel.document", folded(lists, COMPANIES_AT_FIRST, options));
}

/**
 * @param {Api.Blocker[]} points
 * @param {ListOptions} options
 * @param {string} [company] is named above the list, so that its points need not start with it
 */
export function pointList(points, options, company) {
  const items = points.map((point) => pointItem(point, options, company));
  return h("div.blockers", { class: options.tone }, folded(items, POINTS_AT_FIRST, options));
}

/**
 * @param {HTMLElement[]} items
 * @param {number} atFirst
 * @param {ListOptions} options
 */
function folded(items, atFirst, { key, isWhole }) {
  // "And 1 more" would take as much room as that one.
  if (isWhole || items.length <= atFirst + 1) return items;
  const rest = items.slice(atFirst);
  return [items.slice(0, atFirst), h("details", { "data-key": key }, h("summary", andMore(rest.length)), rest)];
}

/**
 * @param {Api.Blocker} point
 * @param {ListOptions} options
 * @param {string} [company]
 */
function pointItem(point, { tone, period, buttons }, company) {
  const href = placeOf(point, period);
  const message = wording(point);
  const text = message.startsWith(`${company}: `) ? message.slice(`${company}: `.length) : message;
  const about = [
    h(href ? "a" : "span", { href }, text),
    point.is_immaterial && h("small", t("Within the materiality.", "В пределах существенности.")),
    point.waiver && h("small", waiverNote(point.waiver)),
    buttons && !point.waiver && point.advice && h("small", t(point.advice, point.advice_ru ?? point.advice)),
    buttons && consequencesOf(point),
  ];
  return h(
    "div.point",
    { "data-code": point.code },
    icon(tone === "bad" ? "failure" : "warning"),
    h("div.about", about),
    h("strong", point.amount && [linked(href, figure(point.amount), point.id), point.currency && ` ${point.currency}`]),
    buttons && h("div.actions", buttons(point)),
  );
}

/**
 * The reason is only for those who see the whole group.
 * @param {Api.Waiver} waiver
 */
export const waiverNote = ({ reason, author, created_at: at }) => dotted(reason && `«${reason}»`, author, moment(at));

/** @param {Api.Blocker} point */
function consequencesOf({ id, consequences }) {
  if (!consequences.length) return null;
  const count = whole(consequences.length);
  return h(
    "details",
    { "data-key": `consequences ${id}` },
    h("summary", t(`What follows from it: ${count}`, `Что из этого следует: ${count}`)),
    h(
      "ul.prose",
      consequences.map((each) => h("li", h("small", wording(each)))),
    ),
  );
}
