// Who owns whom, as a tree, and the holdings that it is drawn from.

import { formatAmount, isZero, largestFirst } from "../amounts.js";
import { consolidationFrame, NOTHING_TO_CONSOLIDATE } from "../close/consolidation.js";
import { h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { byName, nameOf, shortName, withNames } from "../names.js";
import { action } from "../parts/actions.js";
import { figure, linked } from "../parts/figures.js";
import { empty, notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { badge, status } from "../parts/statuses.js";
import { actionsTitle, listSection } from "../parts/tables.js";
import { day } from "../periods.js";
import { get, getAll } from "../rest.js";
import { may } from "../session.js";
import { askForHolding, COST, proposalButton, removeHolding } from "./holding-form.js";
import { asPercent } from "./numbers.js";
import { figureOn, loadWaitingLines } from "./worksheet.js";

/** @import { Loaded } from "../parts/region.js" */
/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { Holding } from "./holding-form.js" */

/** @typedef {Loaded<typeof loadOwnership>} Ownership */
/** @typedef {Api.Structure["companies"][number]} Member */
/** @typedef {{company: Member, parentId: string | null, children: Branch[]}} Branch */

const EDIT = t("Edit…", "Изменить…");
const UNKNOWN = status("warn", "warning", t("Holding not known", "Доля неизвестна"));

/** @param {Visit} visit */
export function ownershipPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    const content = region(signal, () => loadOwnership(period, signal), draw);
    const add = action("add holding", t("Add a holding…", "Добавить долю…"), () => askForHolding({}));
    return { tools: may("editor") && add, content };
  });
}

/**
 * The holdings are of any date. The statements say whether goodwill and the outside owners' part are provisional.
 * @param {string} period
 * @param {AbortSignal} signal
 */
async function loadOwnership(period, signal) {
  const [structure, holdings, waiting] = await Promise.all([
    withNames(get("/consolidation/structure", { period_end: period }, signal)),
    getAll("/holdings", {}),
    loadWaitingLines(period, signal),
  ]);
  return { structure, holdings: holdings.items, waiting };
}

/**
 * Each company stands once: under its largest owner, or else under the one that the books suggest.
 * @param {Api.Structure} structure
 * @returns {Branch[]} the parents and the sister companies
 */
export function ownershipTree({ companies, proposals }) {
  /** @type {Map<string | null, Branch>} */
  const branches = new Map(
    companies.map((company) => [company.legal_entity_id, { company, parentId: null, children: [] }]),
  );
  const roots = [];
  for (const branch of branches.values()) {
    const { legal_entity_id: id, owners } = branch.company;
    const largest = owners.toSorted((one, other) => largestFirst(one.percent, other.percent));
    const candidates = [...largest, ...proposals.filter((each) => each.company_id === id)];
    // The books may suggest that two companies own each other.
    const parent = candidates.map((each) => branches.get(each.owner_id)).find((each) => each && !holds(branch, each));
    if (parent) {
      branch.parentId = parent.company.legal_entity_id;
      parent.children.push(branch);
    } else roots.push(branch);
  }
  return roots;
}

/** @type {(branch: Branch, other: Branch) => boolean} */
const holds = (branch, other) => branch === other || branch.children.some((child) => holds(child, other));

/** @param {Ownership} ownership */
function draw(ownership) {
  const { structure, holdings } = ownership;
  if (!structure.companies.length) return empty(NOTHING_TO_CONSOLIDATE);
  /** @type {(branch: Branch) => HTMLElement} */
  const item = (branch) =>
    h("li", memberBox(branch, ownership), branch.children.length > 0 && h("ul", branch.children.map(item)));
  const roots = ownershipTree({ ...structure, companies: structure.companies.toSorted(byName) });
  const tree = h("ul.ownership", { "aria-label": t("Ownership", "Владение") }, roots.map(item));
  return [tree, holdingList(holdings)];
}

/**
 * @param {Branch} branch
 * @param {Ownership} ownership
 */
function memberBox({ company, parentId }, { structure, holdings, waiting }) {
  const { period_end: period, proposals } = structure;
  const { legal_entity_id: id, owners, group_percent: effective } = company;
  const shares = owners.map((owner) =>
    h("span.share", owner.owner_id !== parentId && `${nameOf(owner.owner_id)} `, asPercent(owner.percent)),
  );
  const isDirect = owners.length === 1 && effective !== null && asPercent(owners[0].percent) === asPercent(effective);
  const facts = dotted(
    owners.length > 0 && effective && !isDirect && `${t("The group's share", "Доля группы")}: ${asPercent(effective)}`,
    company.currency !== "RUB" && company.currency,
    owners.some((owner) => !owner.is_entered) && t("at the nominal, from the books", "по номиналу, из учёта"),
    company.is_gone && `${t("left after", "вышла после")} ${day(company.last_day)}`,
  );
  /** @type {(label: string, code: string, amount: string) => Child} */
  const amountOn = (label, code, amount) => {
    const href = links.report("consolidation/entries", period, { line: code, company: id });
    return !isZero(amount) && h("span", `${label} `, linked(href, figureOn(code, amount, waiting)));
  };
  const name = h("a.strong", { href: links.statements(id, period) }, shortName(company.name));
  return h(
    "div.panel.member",
    { role: "group", "aria-label": shortName(company.name), class: company.is_gone && "gone" },
    h("div.toolbar", shares, name, effective === null && badge(UNKNOWN)),
    facts && h("small", facts),
    h(
      "div.row-actions.muted",
      amountOn(t("Goodwill", "Гудвил"), "1105", company.goodwill),
      amountOn(t("Outside owners", "Неконтролирующие доли"), "NCI", company.outside_owners),
    ),
    proposals.filter((each) => each.company_id === id).map(proposalNotice),
    may("editor") && h("div.row-actions", memberButtons(company, holdings)),
  );
}

/** @param {Api.Structure["proposals"][number]} proposal */
function proposalNotice(proposal) {
  const { owner_id: owner, percent, cost, date_from: from } = proposal;
  const facts = dotted(nameOf(owner), percent && asPercent(percent), cost && formatAmount(cost), from && day(from));
  return notice("warn", `${t("The books suggest", "По данным учёта")}: ${facts}. `, proposalButton(proposal, "link"));
}

/**
 * @param {Member} company
 * @param {Holding[]} holdings
 */
function memberButtons({ legal_entity_id: id, is_gone: isGone }, holdings) {
  const own = holdings.filter((holding) => holding.company_id === id);
  const edits = own.map((holding) => {
    const which = `${asPercent(holding.percent)}, ${day(holding.date_from)}`;
    const label = own.length > 1 ? t(`Edit ${which}…`, `Изменить ${which}…`) : EDIT;
    return action(`member ${holding.id}`, label, () => askForHolding(holding), "link");
  });
  const addBelow = () => askForHolding({ owner_id: id });
  return [edits, !isGone && action(`below ${id}`, t("Add a subsidiary…", "Добавить дочернюю…"), addBelow, "link")];
}

/** @param {Holding[]} holdings */
function holdingList(holdings) {
  /** @param {Holding} holding */
  const sale = ({ date_to: sold, proceeds }) => sold && [proceeds && figure(proceeds), h("small", day(sold))];
  /** @param {Holding} holding */
  const buttons = (holding) =>
    h(
      "div.row-actions",
      action(`edit ${holding.id}`, EDIT, () => askForHolding(holding), "link"),
      action(`remove ${holding.id}`, t("Remove…", "Удалить…"), () => removeHolding(holding), "link"),
    );
  return listSection(t("Holdings entered", "Введённые доли"), holdings, [
    {
      title: t("Owner and company", "Владелец и организация"),
      kind: "text",
      cell: (holding) => `${nameOf(holding.owner_id)} → ${nameOf(holding.company_id)}`,
    },
    { title: t("Share", "Доля"), kind: "amount", cell: (holding) => asPercent(holding.percent) },
    { title: t("From", "С"), kind: "tight", cell: (holding) => day(holding.date_from) },
    { title: COST, kind: "amount", cell: (holding) => figure(holding.cost) },
    { title: t("Sold", "Продана"), kind: "amount", cell: sale },
    may("editor") && { title: actionsTitle(), kind: "tight", cell: buttons },
  ]);
}
