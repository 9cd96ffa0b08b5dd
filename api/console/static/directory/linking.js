// Saying whom a name means: in every company's books (an alias), or in one company's (a link).

import { h } from "../dom.js";
import { t } from "../language.js";
import { allCompanies, nameOf } from "../names.js";
import { companyOptions } from "../parts/companies.js";
import { fieldProblem, selectField, textField } from "../parts/dialogs.js";
import { changeDirectory } from "./changes.js";

const OUTSIDER = "outsider";

export const outsider = () => t("An outsider", "Внешний контрагент");

/** The dialog opens with `name`, the company that it `means` (null for an outsider) and whose `books`, as far as they are given. */
export async function linkName({ name, means, books } = {}) {
  const companies = companyOptions(await allCompanies());
  const fields = [
    textField(t("Name in the reports", "Название в ведомостях"), "name", { required: true, value: name }),
    selectField(t("Means", "Означает"), "means", [["", t("Choose…", "Выберите…")], ...companies, [OUTSIDER, outsider()]], { required: true, chosen: means === null ? OUTSIDER : means, autofocus: Boolean(name) }),
    selectField(t("In the books of", "В учёте"), "books", [["", t("Every company", "Всех организаций")], ...companies], {
      chosen: books,
      hint: t("A link in one company's books outweighs aliases and names.", "Связь в учёте одной организации важнее синонимов и наименований."),
    }),
  ];
  function request({ name, means, books }) {
    if (books) return ["POST", `/legal-entities/${books}/links`, { name, counterparty_id: means === OUTSIDER ? null : means }];
    if (means === OUTSIDER) throw fieldProblem("books", t("Choose the company in whose books this is an outsider.", "Выберите организацию, в учёте которой это внешний контрагент."));
    return ["POST", `/legal-entities/${means}/aliases`, { alias: name }];
  }
  const done = (answer) => (answer.aliases ? t(`${nameOf(answer.id)} has a new alias.`, `У организации ${nameOf(answer.id)} новый синоним.`) : t(`«${answer.name}» is linked.`, `Связь для «${answer.name}» сохранена.`));
  return changeDirectory(t("Link a name", "Связать название"), fields, t("Link", "Связать"), { request, done, blame: { EMPTY_ALIAS: "name" } });
}

/** Takes an item of `GET /names`. */
export function unlinkName({ kind, name, legal_entity_id: companyId, counterparty_id: means, link_id: linkId }) {
  const isAlias = kind === "ALIAS";
  const effect = t(`Rows named «${name}» will be linked as if it had never been made.`, `Строки с названием «${name}» будут связаны так, как если бы этой записи не было.`);
  return changeDirectory(isAlias ? t("Remove the alias?", "Удалить синоним?") : t("Remove the link?", "Удалить связь?"), h("p", effect), t("Remove", "Удалить"), {
    request: () => (isAlias ? ["DELETE", `/legal-entities/${companyId}/aliases`, undefined, { alias: name }] : ["DELETE", `/legal-entities/${companyId}/links/${linkId}`]),
    done: () => (isAlias ? t(`The alias «${name}» is removed.`, `Синоним «${name}» удалён.`) : t(`The link of «${name}» is removed.`, `Связь для «${name}» удалена.`)),
    undo: () => linkName({ name, means, books: isAlias ? null : companyId }),
    settled: true,
    kind: "danger",
  });
}
