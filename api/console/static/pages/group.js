// The section about the group itself, and its first page: the companies.

import { addCompanyButton, editCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies, fits } from "../names.js";
import { companyLink, membershipOf } from "../parts/companies.js";
import { searchBox } from "../parts/filters.js";
import { heading, subsections } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { listTable, paged } from "../parts/tables.js";
import { may } from "../session.js";
import { view } from "../view.js";

const TITLE = t("Companies", "Организации");

/** The heading of a page of this section, with the links to the others. Takes what `heading` takes. */
export function groupHeading(title, options) {
  const pages = [
    ["group", TITLE],
    ["group/pack", t("Required pack", "Обязательный комплект")],
    ["group/classes", t("Reconciliation rules", "Правила сверки")],
    may("admin") && ["group/users", t("Users", "Пользователи")],
    ["group/audit", t("Audit log", "Журнал действий")],
  ];
  return [heading(title, options), subsections(pages.filter(Boolean).map(([path, label]) => [label, links.report(path)]))];
}

export function companiesPage({ signal }) {
  function draw(companies) {
    const found = companies.filter((company) => fits(view.get("q"), company.name, company.branch, ...company.aliases));
    if (found.length) return paged(found, companyTable, list.redraw);
    return empty(companies.length ? t("No company fits the search", "Организация не найдена") : t("No companies yet", "Организаций пока нет"));
  }
  const list = region(signal, allCompanies, draw);
  return [
    groupHeading(TITLE, { about: t("The companies of the group that you see.", "Организации группы, которые вам доступны."), actions: addCompanyButton("primary") }),
    h("div.toolbar", searchBox(t("Find a company", "Найти организацию"), t("Company, INN or branch", "Организация, ИНН или филиал"), list.redraw)),
    list,
  ];
}

function companyTable(companies) {
  const columns = [
    [t("Company", "Организация"), (company) => [companyLink(company.id, company.name), h("small", company.name)], "text"],
    [t("INN", "ИНН"), (company) => company.inn, "tight"],
    [t("Branch", "Филиал"), (company) => company.branch ?? h("span.muted", "—")],
    [t("In the group", "В группе"), (company) => membershipOf(company) || h("span.muted", t("always", "всегда")), "tight"],
    [t("Aliases", "Синонимы"), (company) => company.aliases.join("; "), "text"],
    may("admin") && [h("span.unseen", t("Actions", "Действия")), (company) => editCompanyButton(company, "link"), "tight"],
  ];
  return listTable(TITLE, columns, companies);
}
