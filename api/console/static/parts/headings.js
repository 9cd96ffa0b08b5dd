// Page headings, and the names that go in them.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { periodOf } from "../periods.js";
import { view } from "../view.js";

/** @import { Child } from "../dom.js" */
/** @import * as Api from "../types.js" */

/** @typedef {{label: string, href: string}} Link */

/**
 * What it takes to name a document. Not every route says the type.
 * @typedef {Pick<Api.Document, "osv_account_code" | "period_start" | "period_end">
 *   & {document_type?: string | null, filter?: string | null}} NamedDocument
 */

/** @param {string | null} code */
export const accountName = (code) => (code ? t(`Account ${code}`, `Счёт ${code}`) : t("All accounts", "Все счета"));

/** @param {string | null} code */
export const cardName = (code) =>
  code ? t(`Card of account ${code}`, `Карточка счёта ${code}`) : t("Account card", "Карточка счёта");

/** @param {NamedDocument} report */
export const isCard = (report) => report.document_type === "accountCard";

/** @param {NamedDocument} report */
export function documentName(report) {
  const name = isCard(report) ? cardName(report.osv_account_code) : accountName(report.osv_account_code);
  return `${name}, ${periodOf(report)}`;
}

/** @param {Api.Document} report */
export const sheetOf = ({ locator }) => locator && `${t("sheet", "лист")} «${locator}»`;

/**
 * It tells apart the cards of one account for several counterparties.
 * @param {Pick<NamedDocument, "filter">} report
 */
export const filterOf = ({ filter }) => filter && `${t("filter", "отбор")}: ${filter}`;

/** @param {Pick<NamedDocument, "filter">} report */
export const filterNote = (report) => report.filter && h("small", filterOf(report));

export const homeCrumb = { label: t("Home", "Главная"), href: links.report("") };

/** @param {Api.Company} company */
export const companyCrumb = (company) => ({ label: shortName(company.name), href: links.company(company.id) });

/**
 * @typedef {object} HeadingOptions
 * @property {Link[]} [crumbs] the pages above
 * @property {Child} [beside]
 * @property {string} [about]
 * @property {Child} [actions]
 */

/**
 * Also names the tab.
 * @param {string} title
 * @param {HeadingOptions} options
 */
export function heading(title, { crumbs = [], beside, about, actions } = {}) {
  document.title = `${title} · Oborotka`;
  const trail = crumbs.map(({ label, href }) => h("a.clipped", { href }, label));
  const titles = h(
    "div.titles",
    trail.length > 0 && h("nav.crumbs", { "aria-label": t("Path", "Путь") }, trail),
    h("div.title", h("h1", title), beside),
    about && h("p.muted", about),
  );
  return h("div.heading", titles, h("div.actions", actions));
}

/**
 * The pages of one section. The one that is open is marked, and a false one is left out.
 * @param {(Link | false)[]} pages
 */
export function subsections(pages) {
  /** @param {Link} page */
  function tab({ label, href }) {
    const isOpen = href.split("?")[0] === `#/${view.path()}`;
    return h("a", { href, "aria-current": isOpen && "page" }, label);
  }
  const tabs = pages.map((page) => page && tab(page));
  return h("nav.subsections", tabs);
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export const section = (title, ...content) => h("section", h("h2", title), content);

/**
 * One without a value is left out.
 * @param {[label: string, value: Child][]} facts
 */
export function factList(facts) {
  const given = facts.filter(([, value]) => value);
  const items = given.map(([label, value]) => h("div", h("dt", label), h("dd", value)));
  return h("dl.facts", items);
}
