// The required pack: the reports that every company owes for each period, and the exceptions.

import { h } from "../dom.js";
import { t } from "../language.js";
import { announceChange } from "../live.js";
import { allCompanies, nameOf } from "../names.js";
import { groupHeading } from "../pages/group.js";
import { action } from "../parts/actions.js";
import { companyField } from "../parts/companies.js";
import { ask, checkField, fieldProblem, textField } from "../parts/dialogs.js";
import { accountName, section } from "../parts/headings.js";
import { toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { listTable } from "../parts/tables.js";
import { call, get } from "../rest.js";
import { may } from "../session.js";

const WHOLE_CHART = t("The whole chart", "Общая ведомость по всем счетам");
const EXCEPTIONS = t("Exceptions", "Исключения");

const listed = (accounts) => (accounts.length ? accounts.map((code) => (code ? accountName(code) : WHOLE_CHART)).join(", ") : h("span.muted", t("Nothing", "Ничего")));

export function packPage({ signal }) {
  const load = async () => (await Promise.all([get("/required-pack"), allCompanies()]))[0];
  const button = (key, label, work, kind) => may("admin") && action(key, label, work, kind);
  const edit = (each) => button(`edit ${each.legal_entity_id}`, t("Edit…", "Изменить…"), () => editException(each), "link");
  const columns = [
    [t("Company", "Организация"), (each) => nameOf(each.legal_entity_id), "text"],
    [t("Also owes", "Сдаёт дополнительно"), (each) => listed(each.added), "text"],
    [t("Need not send", "Не сдаёт"), (each) => listed(each.waived), "text"],
    may("admin") && [h("span.unseen", t("Actions", "Действия")), edit, "tight"],
  ];
  const draw = ({ accounts, exceptions }) => [
    section(t("Every company owes", "Каждая организация сдаёт"), h("div.panel.document", h("div.toolbar", h("span.spacer", listed(accounts)), button("edit pack", t("Edit…", "Изменить…"), () => editPack(accounts))))),
    section(EXCEPTIONS, exceptions.length > 0 ? listTable(EXCEPTIONS, columns, exceptions) : h("p.muted", t("None.", "Нет.")), h("div", button("add exception", t("Add an exception…", "Добавить исключение…"), () => editException()))),
  ];
  const about = t("Owed for every period, beside the accounts of the period before and the settlement accounts of a company's whole chart.", "Ожидается за каждый период, помимо счетов прошлого периода и счетов расчётов из общей ведомости.");
  return [groupHeading(t("Required pack", "Обязательный комплект"), { about }), region(signal, load, draw)];
}

const accountFields = (label, name, accounts) => [
  textField(label, name, { value: accounts.filter(Boolean).join(" ") }, t("For example: 60 62 76.05", "Например: 60 62 76.05")),
  checkField(WHOLE_CHART, `${name}_whole`, { checked: accounts.includes(null) }),
];

function accountsOf(values, name) {
  const codes = values[name]?.split(/[\s;]+|,\s+/).filter(Boolean) ?? [];
  // «60,62» may be two accounts or the sub-account 60.62.
  const wrong = codes.find((code) => !/^[\p{L}\d]+(\.[\p{L}\d]+)*$/u.test(code));
  if (wrong) throw fieldProblem(name, t(`«${wrong}» is not an account. Put spaces between accounts, and a dot before a sub-account.`, `«${wrong}» — не номер счёта. Разделяйте счета пробелами, а субсчёт отделяйте точкой.`));
  return values[`${name}_whole`] ? [null, ...codes] : codes;
}

/** `change(pack, values)` is applied to the pack as it is at that moment, so a colleague's other changes stand. */
async function save(title, fields, change) {
  const submit = async (values) => call("PUT", "/required-pack", change(await get("/required-pack"), values));
  if (!(await ask(title, fields, t("Save", "Сохранить"), { submit }))) return;
  toast("good", t("The required pack is saved.", "Обязательный комплект сохранён."));
  announceChange();
}

const editPack = (accounts) =>
  save(t("Every company owes", "Каждая организация сдаёт"), accountFields(t("Reports by account", "Ведомости по счетам"), "accounts", accounts), (pack, values) => ({ ...pack, accounts: accountsOf(values, "accounts") }));

async function editException({ legal_entity_id: id, added = [], waived = [] } = {}) {
  const fields = [
    companyField(await allCompanies(), id),
    accountFields(t("Also owes", "Сдаёт дополнительно"), "added", added),
    accountFields(t("Need not send", "Не сдаёт"), "waived", waived),
    id && h("small", t("Empty both lists to remove the exception.", "Чтобы удалить исключение, очистите оба списка.")),
  ];
  return save(t("An exception", "Исключение"), fields, (pack, values) => {
    const own = { legal_entity_id: values.company, added: accountsOf(values, "added"), waived: accountsOf(values, "waived") };
    const others = pack.exceptions.filter((each) => each.legal_entity_id !== id);
    if (others.some((each) => each.legal_entity_id === values.company)) throw fieldProblem("company", t("It has an exception already. Edit that one.", "У неё уже есть исключение. Измените его."));
    return { ...pack, exceptions: own.added.length + own.waived.length ? [...others, own] : others };
  });
}
