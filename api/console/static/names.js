// Companies are shown and sorted by their names without the legal form and the quotation marks.
//
// `shortName(name)` is the text for a grid, a list or a sentence; a company's own page has the full name.
// `byName` sorts.

import { joined, searchable } from "./language.js";
import { get, getAll } from "./rest.js";

/** @import * as Api from "./types.js" */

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
// The first is «ООО» typed in Latin letters.
const OTHER_FORMS = ["OOO", "НАО", "НКО", "ЧП", "КФХ", "ТСН", "ТСЖ", "СНТ", "LLC", "LTD", "JSC"];
const FORM = [...Object.values(LONG_FORMS), ...Object.keys(LONG_FORMS), ...OTHER_FORMS].join("|");
const FORM_AT_AN_END = new RegExp(`^(${FORM}) |,? \\(?(${FORM})[.)]?$`, "i");
const QUOTES = /["«»“”„]/g;

const collator = new Intl.Collator("ru", { numeric: true, sensitivity: "base" });

/** @type {Map<string, Api.Company>} */
let companiesById = new Map();
/** @type {Map<string, Api.Company[]>} */
let companiesByLook = new Map();

/** @param {string} name */
const unquoted = (name) => name.replace(QUOTES, " ").replace(/\s+/g, " ").trim();

/** @type {Map<string, string>} */
const bareNames = new Map();

/**
 * Sorting asks for each name many times over.
 * @param {string} name
 */
function bareName(name) {
  const bare = bareNames.get(name) ?? unquoted(name).replace(FORM_AT_AN_END, "");
  bareNames.set(name, bare);
  return bare;
}

/**
 * «ООО», however it was spelt; or null.
 * @param {string} name
 */
export function legalForm(name) {
  const [, before, after] = FORM_AT_AN_END.exec(unquoted(name)) ?? [];
  const form = before ?? after;
  if (!form) return null;
  for (const [short, long] of Object.entries(LONG_FORMS)) {
    if (new RegExp(`^${long}$`, "i").test(form)) return short;
  }
  return form.toUpperCase();
}

/**
 * Where two companies of the group would look the same, each keeps its form, after the name.
 * @param {string} name
 */
export function shortName(name) {
  const bare = bareName(name) || name;
  const namesakes = companiesByLook.get(searchable(bare)) ?? [];
  return joined(" ", bare, namesakes.length > 1 && legalForm(name));
}

/**
 * The short name of a company that `allCompanies` has listed, or null.
 * @param {string | null} id
 */
export function nameOf(id) {
  const company = id && companiesById.get(id);
  return company ? shortName(company.name) : null;
}

/** @param {string} id of a company that `allCompanies` has listed */
export function keepsRussianChart(id) {
  const company = companiesById.get(id);
  return !company || (company.chart ?? company.country) === "RU";
}

/** Of those that `allCompanies` has listed. */
export const companyCount = () => companiesById.size;

/**
 * For `sort`.
 * @param {{name: string}} one
 * @param {{name: string}} other
 */
export function byName(one, other) {
  return collator.compare(bareName(one.name), bareName(other.name)) || collator.compare(one.name, other.name);
}

/** The companies that the user sees, by name. */
export async function allCompanies() {
  const { items } = await getAll("/legal-entities", {});
  companiesById = new Map(items.map((company) => [company.id, company]));
  companiesByLook = Map.groupBy(items, ({ name }) => searchable(bareName(name)));
  return items.sort(byName);
}

/**
 * A company that `allCompanies` has listed. One that was added since is asked for.
 * @param {string} id
 */
export const companyOf = async (id) => companiesById.get(id) ?? (await get("/legal-entities/{id}", { id }));

/**
 * What `loading` gives, once the names of the companies are fresh too.
 * @template T
 * @param {Promise<T>} loading
 */
export async function withNames(loading) {
  const [loaded] = await Promise.all([loading, allCompanies()]);
  return loaded;
}
