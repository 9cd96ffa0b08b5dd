// The group's companies: listing them, choosing one, adding one.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { announceChange } from "../live.js";
import { legalForm, shortName } from "../names.js";
import { post } from "../rest.js";
import { action } from "./actions.js";
import { ask, selectField, textField } from "./dialogs.js";
import { toast } from "./notices.js";

export const innOf = (company) => `${t("INN", "ИНН")} ${company.inn}`;

/** What tells a company from its namesakes: «ООО · Урал · ИНН 7701234567». */
export const companyFacts = (company) => [legalForm(company.name), company.branch, innOf(company)].filter(Boolean).join(" · ");

export const companyLink = (id, name) => h("a", { href: links.company(id), title: name }, shortName(name));

export const companyOptions = (companies) => companies.map((company) => [company.id, `${shortName(company.name)} · ${company.inn}`]);

/** A form field named `company`. Nothing is chosen for the user unless `chosen` says so. */
export const companyField = (companies, chosen) =>
  selectField(t("Company", "Организация"), "company", [["", t("Choose…", "Выберите…")], ...companyOptions(companies)], { required: true, chosen });

export function addCompanyButton(kind) {
  const title = t("Add a company", "Добавить организацию");
  async function add() {
    const fields = [
      textField(t("Name", "Наименование"), "name", { required: true }, t("As 1C prints it above the report.", "Как в заголовке ведомости в 1С.")),
      textField(t("INN", "ИНН"), "inn", { required: true }),
      textField(t("Branch", "Филиал"), "branch", {}, t("Without one, only admins see the company.", "Организацию без филиала видят только администраторы.")),
    ];
    const submit = (values) => post("/legal-entities", values);
    const company = await ask(title, fields, t("Add", "Добавить"), { submit, blame: { INVALID_INN: "inn", DUPLICATE_INN: "inn" } });
    if (!company) return;
    toast("good", t(`${company.name} is added.`, `Организация ${company.name} добавлена.`));
    announceChange();
  }
  return action("add company", title, add, kind);
}
