// One signed version of a period: who signed what, in spite of what, and how it differs from the version before.

import { amountOr, figure } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies, nameOf, shortName } from "../names.js";
import { accountChangeTable } from "../parts/changes.js";
import { documentName, factList, heading, section } from "../parts/headings.js";
import { notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { badge } from "../parts/statuses.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { moment, periodName } from "../periods.js";
import { get } from "../rest.js";
import { blockerList } from "./blockers.js";
import { pairName, PAIR_STATUSES } from "./pairs.js";
import { packButton, reopenButton, versionName } from "./signing.js";

export function closePage({ signal, ids: [id] }) {
  const documents = pagedRegion(signal, `/closes/${id}/documents`, () => ({}), ({ items }) => signedDocuments(t("Documents", "Документы"), items));

  async function load() {
    const [close] = await Promise.all([get(`/closes/${id}`), allCompanies()]);
    return { close, changes: close.version > 1 ? await get(`/closes/${id}/changes`, {}, signal) : null };
  }

  function draw({ close, changes }) {
    const period = close.period_end;
    const stands = close.status === "SIGNED";
    const standing = stands ? { tone: "good", sign: "lock", label: t("Signed", "Подписан") } : { tone: "past", sign: "history", label: t("Reopened", "Открыт заново") };
    const kept = (title, list, tone) => list.length > 0 && section(title, h("div.panel.document", blockerList(title, list, tone, period)));
    return [
      heading(`${periodName(period)}, ${versionName(close).toLowerCase()}`, {
        crumbs: [[t("Close", "Закрытие"), links.report("", period)]],
        beside: badge(standing),
        actions: [packButton(close), reopenButton(close)],
      }),
      factList([
        [t("Signed", "Подписан"), `${moment(close.signed_at)}, ${close.signed_by_email}`],
        [t("Reason", "Причина"), close.reason],
        [t("Reopened", "Открыт заново"), close.reopened_at && `${moment(close.reopened_at)}, ${close.reopened_by_email}`],
        [t("Why it was reopened", "Причина открытия"), close.reopen_reason],
        [t("SHA-256 of what was signed", "SHA-256 подписанных данных"), close.digest],
      ]),
      kept(t("Signed in spite of", "Подписан, несмотря на"), close.blockers, "bad"),
      kept(t("Remarks at the time", "Замечания на момент подписания"), close.remarks, "warn"),
      changes && comparison(changes),
      documents,
    ];
  }

  return region(signal, load, draw);
}

function signedDocuments(title, reports) {
  const columns = [
    [t("Company", "Организация"), (each) => nameOf(each.legal_entity_id), "text"],
    [t("Document", "Документ"), (each) => h("a", { href: links.document(each.document_id) }, documentName({ ...each, osv_account_code: each.account })), "text"],
    [t("File", "Файл"), (each) => each.file_name, "text"],
  ];
  return reports.length > 0 && section(title, listTable(title, columns, reports));
}

function comparison(changes) {
  const table = (title, columns, items) => items.length > 0 && section(title, listTable(title, columns, items));
  const group = (side) => (change) => {
    const [before, after] = [change.before, change.after].map((columns) => columns?.consolidated[side] ?? "0");
    return before === after ? h("span.muted", figure(after, { blankZero: true })) : [h("ins", figure(after)), h("del", figure(before))];
  };
  const state = (pair) => (pair ? [badge(PAIR_STATUSES[pair.resolution ? "RESOLVED" : pair.status]), " ", amountOr(pair.difference)] : "—");
  const entries = [[t("Adjustment", "Корректировка"), (each) => each.description, "text"], [t("Author", "Автор"), (each) => each.author, "tight"]];
  const parts = [
    table(
      t("The group's balances that changed", "Изменившиеся остатки группы"),
      [[t("Account", "Счёт"), (each) => `${each.account} ${each.name ?? ""}`, "text"], [t("Debit", "Дебет"), group("debit"), "amount"], [t("Credit", "Кредит"), group("credit"), "amount"]],
      changes.consolidation,
    ),
    ...changes.books.map(({ name, accounts }) => section(t(`The books of ${shortName(name)}`, `Учёт организации ${shortName(name)}`), accountChangeTable(name, accounts))),
    table(t("Pairs that changed", "Изменившиеся пары"), [[t("Pair", "Пара"), pairName, "text"], [t("Was", "Было"), (each) => state(each.before)], [t("Became", "Стало"), (each) => state(each.after)]], changes.pairs),
    signedDocuments(t("Documents that came in", "Добавленные документы"), changes.documents_added),
    signedDocuments(t("Documents that left", "Исключённые документы"), changes.documents_removed),
    signedDocuments(t("Documents whose rows were linked anew", "Документы с заново связанными строками"), changes.documents_remapped),
    table(t("Adjustments added", "Добавленные корректировки"), entries, changes.adjustments_added),
    table(t("Adjustments removed", "Удалённые корректировки"), entries, changes.adjustments_removed),
  ];
  const earlier = h("a", { href: links.close(changes.before.id) }, versionName(changes.before));
  return [notice("past", parts.some(Boolean) ? t("Below is what changed since: ", "Ниже — отличия от прежней версии: ") : t("No figure or document changed since: ", "Цифры и документы те же, что в прежней версии: "), earlier), parts];
}
