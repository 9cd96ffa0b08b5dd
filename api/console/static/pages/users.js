// Users: their roles, their branches and their tokens.

import { h } from "../dom.js";
import { searchable, t } from "../language.js";
import { announceChange } from "../live.js";
import { action } from "../parts/actions.js";
import { ask, checkField, dateField, field, selectField, textField } from "../parts/dialogs.js";
import { searchBox } from "../parts/filters.js";
import { empty, notice, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { badge } from "../parts/statuses.js";
import { listTable, paged } from "../parts/tables.js";
import { day, endOfDay, localDate } from "../periods.js";
import { call, get, getAll, post } from "../rest.js";
import { keepToken, may, ROLE_NAMES, session } from "../session.js";
import { view } from "../view.js";
import { groupHeading } from "./group.js";

const TITLE = t("Users", "Пользователи");
const EVERY_BRANCH = t("The whole group", "Вся группа");

export function usersPage({ signal }) {
  function draw({ items }) {
    const found = items.filter((user) => searchable([user.email, ...user.branches].join(" ")).includes(searchable(view.get("q") ?? "")));
    return found.length ? paged(found, userTable, list.redraw) : empty(t("No user fits the search", "Пользователь не найден"));
  }
  const list = region(signal, () => getAll("/users"), draw);
  return [
    groupHeading(TITLE, {
      about: t("For an auditor, add a viewer who sees the whole group.", "Для аудитора добавьте пользователя с ролью «Просмотр» и доступом ко всей группе."),
      actions: may("admin") && action("add user", t("Add a user", "Добавить пользователя"), addUser, "primary"),
    }),
    h("div.toolbar", searchBox(t("Find a user", "Найти пользователя"), t("E-mail address or branch", "Адрес или филиал"), list.redraw)),
    list,
  ];
}

function userTable(users) {
  const sees = (user) => (user.role === "admin" || user.all_branches ? EVERY_BRANCH : user.branches.join(", ") || h("span.muted", t("Nothing", "Ничего")));
  const button = (user, label, work) => action(`${label} ${user.id}`, label, () => work(user), "link");
  const buttons = (user) =>
    h("span.row-actions", button(user, t("Edit…", "Изменить…"), editUser), button(user, t("New token…", "Новый токен…"), issueToken), user.has_token && button(user, t("Revoke…", "Отозвать…"), revokeToken));
  const columns = [
    [t("E-mail address", "Адрес эл. почты"), (user) => user.email, "text"],
    [t("Role", "Роль"), (user) => ROLE_NAMES[user.role], "tight"],
    [t("Sees", "Видит"), sees, "text"],
    [t("Token", "Токен"), (user) => badge(tokenStatus(user)), "tight"],
    [h("span.unseen", t("Actions", "Действия")), buttons, "tight"],
  ];
  return listTable(TITLE, columns, users);
}

function tokenStatus({ has_token: exists, token_expires_at: end }) {
  if (!exists) return { tone: "past", sign: "close", label: t("None", "Нет") };
  if (!end) return { tone: "plain", sign: "tick", label: t("No expiry", "Бессрочный") };
  const last = day(localDate(end));
  if (new Date(end) < Date.now()) return { tone: "warn", sign: "clock", label: t(`Expired on ${last}`, `Истёк ${last}`) };
  return { tone: "plain", sign: "clock", label: t(`Valid to ${last}`, `Действует по ${last}`) };
}

const expiryField = (attributes) =>
  dateField(t("The token is valid to", "Токен действует по"), "token_expires_at", attributes, t("Leave empty for no expiry.", "Оставьте пустым, чтобы токен был бессрочным."));

const expiryOf = ({ token_expires_at: date }) => ({ token_expires_at: date && endOfDay(date) });

async function accessFields(user) {
  const { items } = await get("/branches");
  const branches = [...new Set([...items, ...user.branches])].map((name) => checkField(name, "branches", { value: name, checked: user.branches.includes(name) }));
  const hint = t("A viewer reads and exports. An editor also uploads and confirms. An admin does everything, in every branch.", "«Просмотр» — чтение и выгрузка. Редактор также загружает и подтверждает. Администратор может всё и во всех филиалах.");
  return [
    selectField(t("Role", "Роль"), "role", Object.entries(ROLE_NAMES), { chosen: user.role, hint }),
    h("fieldset.choices", h("legend", t("Sees", "Видит")), checkField(EVERY_BRANCH, "all_branches", { checked: user.all_branches }), branches),
  ];
}

const accessOf = (values, form) => ({ role: values.role, all_branches: Boolean(values.all_branches), branches: new FormData(form).getAll("branches") });

async function addUser() {
  const fields = [
    textField(t("E-mail address", "Адрес эл. почты"), "email", { required: true, inputmode: "email" }),
    await accessFields({ role: "viewer", branches: [] }),
    expiryField({ min: localDate(Date.now()) }),
  ];
  const submit = (values, form) => post("/users", { email: values.email, ...accessOf(values, form), ...expiryOf(values) });
  showToken(await ask(t("Add a user", "Добавить пользователя"), fields, t("Add", "Добавить"), { submit, blame: { INVALID_EMAIL: "email", DUPLICATE_EMAIL: "email" } }));
}

async function editUser(user) {
  const expiry = user.token_expires_at && localDate(user.token_expires_at);
  const fields = [await accessFields(user), user.has_token && expiryField({ value: expiry })];
  const submit = (values, form) => call("PATCH", `/users/${user.id}`, { ...accessOf(values, form), ...(user.has_token && values.token_expires_at !== expiry && expiryOf(values)) });
  if (!(await ask(user.email, fields, t("Save", "Сохранить"), { submit }))) return;
  if (user.id === session.user.id) return location.reload();
  toast("good", t(`${user.email} is saved.`, `Пользователь ${user.email} сохранён.`));
  announceChange();
}

async function issueToken(user) {
  const effect = user.has_token && h("p", t(`The present token of ${user.email} will stop working.`, `Прежний токен пользователя ${user.email} перестанет действовать.`));
  async function submit(values) {
    const issued = await post(`/users/${user.id}/token`, expiryOf(values));
    if (user.id === session.user.id) keepToken(issued.token);
    return issued;
  }
  showToken(await ask(t("Issue a new token?", "Выдать новый токен?"), [effect, expiryField({ min: localDate(Date.now()) })], t("Issue", "Выдать"), { submit }));
}

async function revokeToken(user) {
  const effect = [
    h("p", t(`${user.email} will be signed out, and cannot sign in until given a new token.`, `Пользователь ${user.email} не сможет войти, пока не получит новый токен.`)),
    user.id === session.user.id && notice("warn", t("This is your own token.", "Это ваш собственный токен.")),
  ];
  const submit = () => call("DELETE", `/users/${user.id}/token`);
  if (!(await ask(t("Revoke the token?", "Отозвать токен?"), effect, t("Revoke", "Отозвать"), { submit, kind: "danger" }))) return;
  toast("good", t("The token is revoked.", "Токен отозван."));
  announceChange();
}

function showToken(user) {
  if (!user) return;
  announceChange();
  const copyable = (label, value) => field(label, h("input", { readonly: true, value, onfocus: (event) => event.target.select() }));
  const content = [
    notice("warn", t("Copy it now: it is shown only this once.", "Скопируйте сейчас: токен показывается только один раз.")),
    copyable(t("Token", "Токен"), user.token),
    copyable(t("Or a link that signs in", "Или ссылка для входа"), `${location.origin}${location.pathname}#token=${user.token}`),
  ];
  ask(t(`The token of ${user.email}`, `Токен пользователя ${user.email}`), content, null);
}
