// Every alias and link, each with its way back.

import { linkName, outsider, unlinkName } from "../directory/linking.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { allCompanies, byName, fits, nameOf } from "../names.js";
import { action } from "../parts/actions.js";
import { searchBox } from "../parts/filters.js";
import { heading } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { listTable, paged } from "../parts/tables.js";
import { getAll } from "../rest.js";
import { may } from "../session.js";
import { view } from "../view.js";
import { counterpartyPages } from "./unlinked.js";

const TITLE = t("Aliases and links", "Синонимы и связи");

export function namesPage({ signal }) {
  async function load() {
    const [names, companies] = await Promise.all([getAll("/names"), allCompanies()]);
    return { names: names.items.sort(byName), companies };
  }

  function draw({ names, companies }) {
    if (!names.length) return empty(t("No aliases or links yet", "Синонимов и связей пока нет"), t("They are needed only where a report spells a company of the group in another way.", "Они нужны, только если организация группы записана в ведомости иначе."));
    const sought = new Set(companies.filter(({ name }) => fits(view.get("q"), name)).map(({ id }) => id));
    const found = names.filter((each) => fits(view.get("q"), each.name) || sought.has(each.counterparty_id) || sought.has(each.legal_entity_id));
    return found.length ? paged(found, nameTable, list.redraw) : empty(t("Nothing fits the search", "Ничего не найдено"));
  }

  const list = region(signal, load, draw);
  return [
    heading(TITLE, {
      about: t("An alias is another name of a company in everyone's books. A link says whom a name means in one company's books.", "Синоним — другое название организации в учёте всей группы. Связь указывает, кого означает название в учёте одной организации."),
      actions: may("admin") && action("link", t("Link a name…", "Связать название…"), () => linkName()),
    }),
    counterpartyPages(),
    h("div.toolbar", searchBox(t("Find a name", "Найти название"), t("Name, company or INN", "Название, организация или ИНН"), list.redraw)),
    list,
  ];
}

function nameTable(names) {
  const means = ({ counterparty_id: id }) => (id ? (nameOf(id) ?? t("A company of another branch", "Организация другого филиала")) : h("span.muted", outsider()));
  const books = (each) => (each.kind === "LINK" ? nameOf(each.legal_entity_id) : h("span.muted", t("Every company", "Всех организаций")));
  const remove = (each) => action(`remove ${each.legal_entity_id} ${each.kind} ${each.name}`, [t("Remove…", "Удалить…"), h("span.unseen", ` ${each.name}`)], () => unlinkName(each), "link");
  const columns = [
    [t("Name in the reports", "Название в ведомостях"), (each) => each.name, "text"],
    [t("Means", "Означает"), means, "text"],
    [t("In the books of", "В учёте"), books, "text"],
    [t("Kind", "Вид"), (each) => (each.kind === "LINK" ? t("Link", "Связь") : t("Alias", "Синоним")), "tight"],
    may("admin") && [h("span.unseen", t("Actions", "Действия")), remove, "tight"],
  ];
  return listTable(TITLE, columns, names);
}
