// Adding, editing and removing a company.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { action } from "../parts/actions.js";
import { dateField, fieldProblem, selectField, textField } from "../parts/dialogs.js";
import { get } from "../rest.js";
import { may } from "../session.js";
import { changeDirectory } from "./changes.js";

// No branch can have this name: the server refuses control characters.
const NEW_BRANCH = "\u0001";
const BLAME = { INVALID_INN: "inn", DUPLICATE_INN: "inn" };

export function addCompanyButton(kind) {
  const title = t("Add a company", "Добавить организацию");
  const add = async () =>
    changeDirectory(title, await fields({}), t("Add", "Добавить"), {
      request: (values) => ["POST", "/legal-entities", bodyOf(values)],
      done: ({ name }) => t(`${name} is added.`, `Организация ${name} добавлена.`),
      blame: BLAME,
    });
  return may("admin") && action("add company", title, add, kind);
}

export function editCompanyButton(company, kind) {
  const edit = async () =>
    changeDirectory(t("Edit the company", "Изменить организацию"), await fields(company), t("Save", "Сохранить"), {
      // Only what was changed is sent, so a colleague's edit of another field stands.
      request: (values) => ["PATCH", `/legal-entities/${company.id}`, Object.fromEntries(Object.entries(bodyOf(values)).filter(([name, value]) => value !== company[name]))],
      done: ({ name }) => t(`${name} is saved.`, `Организация ${name} сохранена.`),
      blame: BLAME,
    });
  return may("admin") && action(`edit ${company.id}`, t("Edit…", "Изменить…"), edit, kind);
}

export function removeCompanyButton(company, kind) {
  async function remove() {
    const effect = h("p", t(`${company.name} leaves the directory, with its aliases and links. Rows that name it become an outsider's.`, `${company.name} будет удалена из справочника вместе с синонимами и связями. В чужих ведомостях она станет внешним контрагентом.`));
    const removed = await changeDirectory(t("Remove the company?", "Удалить организацию?"), effect, t("Remove", "Удалить"), {
      request: () => ["DELETE", `/legal-entities/${company.id}`],
      done: ({ name }) => t(`${name} is removed.`, `Организация ${name} удалена.`),
      settled: true,
      kind: "danger",
    });
    if (removed) location.replace(links.report("group"));
  }
  return may("admin") && action(`remove ${company.id}`, t("Remove the company…", "Удалить организацию…"), remove, kind);
}

function bodyOf({ name, inn, branch, new_branch: newBranch, member_from: from, member_to: to }) {
  if (from && to && to < from) throw fieldProblem("member_to", t("This is before it joined.", "Эта дата раньше даты вхождения."));
  return { name, inn, branch: branch === NEW_BRANCH ? newBranch : branch, member_from: from, member_to: to };
}

async function fields(company) {
  const { items: branches } = await get("/branches");
  const options = [["", t("None", "Без филиала")], ...branches.map((name) => [name, name]), [NEW_BRANCH, t("A new branch…", "Новый филиал…")]];
  const newBranch = h("fieldset", { hidden: true, disabled: true }, textField(t("The new branch", "Название филиала"), "new_branch", { required: true }));
  const onchange = (event) => (newBranch.hidden = newBranch.disabled = event.target.value !== NEW_BRANCH);
  const hint = t("Without one, only admins and auditors see the company.", "Организацию без филиала видят только администраторы и аудиторы.");
  return [
    textField(t("Name", "Наименование"), "name", { required: true, value: company.name }, t("As 1C prints it above the report.", "Как в заголовке ведомости в 1С.")),
    textField(t("INN", "ИНН"), "inn", { required: true, inputmode: "numeric", value: company.inn }),
    selectField(t("Branch", "Филиал"), "branch", options, { chosen: company.branch, hint, onchange }),
    newBranch,
    h(
      "div.field-row",
      dateField(t("In the group from", "В группе с"), "member_from", { value: company.member_from }),
      dateField(t("In the group to", "В группе по"), "member_to", { value: company.member_to }),
    ),
    h("small", t("Optional. Outside these dates it owes no report and counts as an outsider.", "Необязательно. Вне этих дат организация не сдаёт ведомости и считается внешним контрагентом.")),
  ];
}
