// The audit log: who did what and when, the latest first.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { nameOf } from "../names.js";
import { companyFilter } from "../parts/companies.js";
import { dateFilter, selectFilter } from "../parts/filters.js";
import { empty, notice } from "../parts/notices.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { moment } from "../periods.js";
import { view } from "../view.js";
import { groupHeading } from "./group.js";

const TITLE = t("Audit log", "Журнал действий");
const ACTIONS = {
  FILE_UPLOAD: t("File uploaded", "Загрузка файла"),
  FILE_REPLACE: t("File replaced", "Замена файла"),
  FILE_RETRY: t("File read again", "Повторное распознавание"),
  FILE_UPDATE: t("File corrected", "Изменение файла"),
  FILE_DELETE: t("File deleted", "Удаление файла"),
  DOCUMENT_CONFIRM: t("Document confirmed", "Подтверждение документа"),
  DOCUMENT_REOPEN: t("Document reopened", "Снятие подтверждения"),
  DOCUMENT_WITHDRAW: t("Document withdrawn", "Отзыв документа"),
  DOCUMENT_RESTORE: t("Document restored", "Возврат документа"),
  NOTHING_TO_REPORT: t("Nothing to report", "Отметка «нет данных»"),
  ENTITY_CREATE: t("Company added", "Добавление организации"),
  ENTITY_UPDATE: t("Company changed", "Изменение организации"),
  ENTITY_DELETE: t("Company removed", "Удаление организации"),
  LINK_SET: t("Name linked", "Связь названия"),
  LINK_REMOVE: t("Link removed", "Удаление связи"),
  EXPLANATION_ADD: t("Difference explained", "Объяснение расхождения"),
  EXPLANATION_REMOVE: t("Explanation removed", "Удаление объяснения"),
  ADJUSTMENT_ADD: t("Adjustment entered", "Ввод корректировки"),
  ADJUSTMENT_REMOVE: t("Adjustment removed", "Удаление корректировки"),
  CLOSE_SIGN: t("Period signed", "Подписание периода"),
  CLOSE_REOPEN: t("Period reopened", "Открытие периода"),
  POLICY_UPDATE: t("Setting changed", "Изменение настроек"),
  CHART_IMPORT: t("Chart of accounts imported", "Загрузка плана счетов"),
  USER_CREATE: t("User added", "Добавление пользователя"),
  USER_UPDATE: t("User changed", "Изменение пользователя"),
};

export function auditPage({ signal }) {
  const query = () => ({
    newest_first: true,
    object_id: view.get("object"),
    legal_entity_id: view.get("company"),
    action: view.get("action"),
    date_from: view.get("from"),
    date_to: view.get("to"),
  });
  const list = pagedRegion(signal, "/audit", query, recordList);
  const everything = h("a", { href: view.link({ object: null, page: null }) }, t("Show all", "Показать все"));
  return [
    groupHeading(TITLE, { about: t("Who did what, the latest first. Records are never changed or removed.", "Кто и что сделал, начиная с последнего. Записи не изменяются и не удаляются.") }),
    h(
      "div.toolbar",
      companyFilter(signal, list.reload),
      selectFilter("action", t("Action", "Действие"), [["", t("All actions", "Все действия")], ...Object.entries(ACTIONS)], list.reload),
      dateFilter("from", t("From", "С"), list.reload),
      dateFilter("to", t("To", "По"), list.reload),
    ),
    view.get("object") && notice("past", t("The records of one file. ", "Записи по одному файлу. "), everything),
    list,
  ];
}

function recordList({ items }) {
  if (!items.length) return empty(t("No record fits the filter", "Под отбор не подходит ни одна запись"));
  const columns = [
    [t("When", "Когда"), (record) => moment(record.created_at), "tight"],
    [t("Who", "Кто"), (record) => record.user_email ?? h("span.muted", t("the system", "система")), "tight"],
    [t("Action", "Действие"), actionOf, "tight"],
    [t("Company", "Организация"), (record) => nameOf(record.legal_entity_id), "text"],
    [t("Details", "Подробности"), detailsOf, "text"],
  ];
  return listTable(TITLE, columns, items);
}

function actionOf({ action, object_id: id }) {
  const link = action === "FILE_DELETE" ? null : { FILE: links.file, DOCUMENT: links.document }[action.split("_")[0]];
  return h(link ? "a" : "span", { href: link?.(id) }, ACTIONS[action] ?? action);
}

/** A record made before descriptions were kept in Russian shows the name of what it is about. */
function detailsOf({ description, description_ru: russian, reason, before_value: before, after_value: after }) {
  const state = after ?? before;
  const card = state?.slot?.startsWith("accountCard/") && h("span.tag", t("account card", "карточка счёта"));
  return [t(description, russian ?? state?.name ?? state?.email), card, reason && h("small", `${t("Reason", "Причина")}: ${reason}`)];
}
