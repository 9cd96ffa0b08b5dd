// Companies are shown, sorted and searched by their names without the legal form and the quotation marks.
//
// `shortName(name)` is the text for a grid, a list or a sentence; a company's own page has the full name.
// `byName` sorts. `fits(search, name, ...more)` searches, and knows the INN of every company that the user sees.

import { searchable } from "./language.js";
import { getAll } from "./rest.js";

const LONG_FORMS = {
  ООО: "общество с ограниченной ответственностью",
  ОДО: "общество с дополнительной ответственностью",
  ОАО: "открытое акционерное общество",
  ЗАО: "закрытое акционерное общество",
  ПАО: "публичное акционерное общество",
  АО: "(?:непубличное )?акционерное общество",
  ИП: "индивидуальный предприниматель",
  АНО: "автономная некоммерческая организация",
  МУП: "муниципальное унитарное предприятие",
  ГУП: "государственное унитарное предприятие",
  ФГУП: "федеральное государственное унитарное предприятие",
  ТОО: "товарищество с ограниченной ответственностью",
};
const FORM = [...Object.values(LONG_FORMS), ...Object.keys(LONG_FORMS), ..."OOO НАО НКО ЧП КФХ ТСН ТСЖ СНТ LLC LTD JSC".split(" ")].join("|");
const FORM_AT_AN_END = new RegExp(`^(${FORM}) |,? \\(?(${FORM})[.)]?$`, "i");
const QUOTES = /["«»“”„]/g;

const collator = new Intl.Collator("ru", { numeric: true, sensitivity: "base" });
let innsByName = new Map();
let namesById = new Map();
let namesakes = new Set();

const unquoted = (name) => name.replace(QUOTES, " ").replace(/\s+/g, " ").trim();

const bareName = (name) => unquoted(name).replace(FORM_AT_AN_END, "");

/** «ООО», however it was spelt; or null. */
export function legalForm(name) {
  const [, before, after] = FORM_AT_AN_END.exec(unquoted(name)) ?? [];
  const form = before ?? after;
  if (!form) return null;
  return Object.keys(LONG_FORMS).find((short) => new RegExp(`^${LONG_FORMS[short]}$`, "i").test(form)) ?? form.toUpperCase();
}

/** Where two companies of the group would look the same, each keeps its form, after the name. */
export function shortName(name) {
  const bare = bareName(name) || name;
  const form = namesakes.has(searchable(bare)) && legalForm(name);
  return form ? `${bare} ${form}` : bare;
}

/** The short name of a company that `allCompanies` has listed, or null. */
export const nameOf = (id) => (namesById.has(id) ? shortName(namesById.get(id)) : null);

/** For `sort`, over things that have a `name`. */
export const byName = (one, other) => collator.compare(bareName(one.name), bareName(other.name)) || collator.compare(one.name, other.name);

/** Whether a search finds the company of this name, by the name, by its INN, or by one of the `more` texts. */
export function fits(search, name, ...more) {
  if (!search) return true;
  const text = searchable([bareName(name), innsByName.get(name), ...more].join(" "));
  return searchable(bareName(search)).split(" ").every((word) => text.includes(word));
}

/** The companies that the user sees, by name. */
export async function allCompanies() {
  const { items } = await getAll("/legal-entities");
  namesById = new Map(items.map(({ id, name }) => [id, name]));
  innsByName = new Map([...Map.groupBy(items, ({ name }) => name)].map(([name, alike]) => [name, alike.map(({ inn }) => inn).join(" ")]));
  const groups = Map.groupBy(items, ({ name }) => searchable(bareName(name)));
  namesakes = new Set([...groups.keys()].filter((name) => groups.get(name).length > 1));
  return items.sort(byName);
}
