// The group's companies: listing them, choosing one, adding one.

import { h } from "../dom.js";
import { t } from "../language.js";
import { announceChange } from "../live.js";
import { getAll, post } from "../rest.js";
import { action, ask, field } from "./actions.js";
import { toast } from "./notices.js";

export const allCompanies = async () => (await getAll("/legal-entities")).items;

export const innOf = (company) => `${t("INN", "ИНН")} ${company.inn}`;

/** A form field named `company`. Nothing is chosen for the user unless `chosenId` says so. */
export function companyField(companies, chosenId) {
  const option = (company) => h("option", { value: company.id, selected: company.id === chosenId }, `${company.name} · ${company.inn}`);
  const prompt = h("option", { value: "" }, t("Choose…", "Выберите…"));
  return field(t("Company", "Организация"), h("select", { name: "company", required: true }, prompt, companies.map(option)));
}

export function addCompanyButton(kind) {
  const title = t("Add a company", "Добавить организацию");
  // Made once, so that what was typed is still there after a refusal.
  const inputs = ["name", "inn", "branch"].map((name) => h("input", { name, required: name !== "branch", maxlength: 500 }));
  const fields = [
    field(t("Name", "Наименование"), inputs[0], t("As 1C prints it above the report.", "Как в заголовке ведомости в 1С.")),
    field(t("INN", "ИНН"), inputs[1]),
    field(t("Branch", "Филиал"), inputs[2], t("Without one, only admins see the company.", "Организацию без филиала видят только администраторы.")),
  ];
  async function add() {
    const answer = await ask(title, fields, t("Add", "Добавить"));
    if (!answer) return;
    const company = await post("/legal-entities", { ...answer, branch: answer.branch.trim() || null });
    for (const input of inputs) input.value = "";
    toast("good", t(`${company.name} is added.`, `Организация ${company.name} добавлена.`));
    announceChange();
  }
  return action("add company", title, add, kind);
}
