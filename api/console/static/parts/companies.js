// The group's companies in a line of text, a form and a filter.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies, legalForm, shortName } from "../names.js";
import { day } from "../periods.js";
import { may } from "../session.js";
import { selectField } from "./dialogs.js";
import { selectFilter } from "./filters.js";
import { empty } from "./notices.js";
import { region } from "./region.js";

export const innOf = (company) => `${t("INN", "ИНН")}\u00a0${company.inn}`;

/** What tells a company from its namesakes: «ООО · Урал · ИНН 7701234567». */
export const companyFacts = (company) => [legalForm(company.name), company.branch, innOf(company)].filter(Boolean).join(" · ");

/** "from 01.04.2026", or "" for a company that has always been in the group. */
export const membershipOf = ({ member_from: from, member_to: to }) =>
  [from && `${t("from", "с")} ${day(from)}`, to && `${t("to", "по")} ${day(to)}`].filter(Boolean).join(" ");

export const companyLink = (id, name) => h("a", { href: links.books(id), title: name }, shortName(name));

export const companyOptions = (companies) => companies.map((company) => [company.id, `${shortName(company.name)} · ${company.inn}`]);

/** A form field named `company`. Nothing is chosen for the user unless `chosen` says so. */
export const companyField = (companies, chosen) =>
  selectField(t("Company", "Организация"), "company", [["", t("Choose…", "Выберите…")], ...companyOptions(companies)], { required: true, chosen });

export function noCompanies(addButton) {
  const advice = may("admin")
    ? t("Add the group's companies, then drop their trial balances here.", "Добавьте организации группы, а затем перетащите сюда их ведомости.")
    : t("Ask your administrator to give you a branch.", "Попросите администратора открыть вам доступ к филиалу.");
  return empty(t("No companies yet", "Организаций пока нет"), advice, addButton);
}

/** Its choice is `view.get("company")`. */
export function companyFilter(signal, onChange) {
  const draw = (companies) => selectFilter("company", t("Company", "Организация"), [["", t("All companies", "Все организации")], ...companyOptions(companies)], onChange);
  // The list beside it says why nothing loads.
  return region(signal, () => allCompanies().catch(() => []), draw);
}
