// Page headings, and the names that go in them.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { shortName } from "../names.js";
import { periodOf } from "../periods.js";
import { view } from "../view.js";

export const accountName = (code) => (code ? t(`Account ${code}`, `Счёт ${code}`) : t("All accounts", "Все счета"));

export const cardName = (code) => (code ? t(`Card of account ${code}`, `Карточка счёта ${code}`) : t("Account card", "Карточка счёта"));

export const isCard = (report) => report.document_type === "accountCard";

export const documentName = (report) => `${(isCard(report) ? cardName : accountName)(report.osv_account_code)}, ${periodOf(report)}`;

/** It tells apart the cards of one account for several counterparties. */
export const filterOf = (report) => report.filter && `${t("filter", "отбор")}: ${report.filter}`;

export const homeCrumb = [t("Home", "Главная"), links.report("")];

export const companyCrumb = (company) => [shortName(company.name), links.company(company.id)];

/** Also names the tab. `crumbs` are `[label, address]` of the pages above. */
export function heading(title, { crumbs = [], beside, about, actions } = {}) {
  document.title = `${title} · Oborotka`;
  const trail = crumbs.map(([label, href]) => h("a.clipped", { href }, label));
  return h(
    "div.heading",
    h(
      "div.titles",
      trail.length > 0 && h("nav.crumbs", { "aria-label": t("Path", "Путь") }, trail),
      h("div.title", h("h1", title), beside),
      about && h("p.muted", about),
    ),
    h("div.actions", actions),
  );
}

/** The pages of one section, as `[label, address]`. The one that is open is marked. */
export function subsections(pages) {
  const tab = ([label, href]) => h("a", { href, "aria-current": href.split("?")[0] === `#/${view.path()}` && "page" }, label);
  return h("nav.subsections", pages.filter(Boolean).map(tab));
}

export const section = (title, ...content) => h("section", h("h2", title), content);

/** `facts` are `[label, value]`; one without a value is left out. */
export const factList = (facts) =>
  h("dl.facts", facts.filter(([, value]) => value).map(([label, value]) => h("div", h("dt", label), h("dd", value))));
