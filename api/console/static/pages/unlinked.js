// Counterparties that are linked to no company of the group, and linking one.

import { figure } from "../amounts.js";
import { linkName } from "../directory/linking.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { nameOf } from "../names.js";
import { action } from "../parts/actions.js";
import { companyFilter, innOf } from "../parts/companies.js";
import { searchBox } from "../parts/filters.js";
import { subsections } from "../parts/headings.js";
import { empty } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { may } from "../session.js";
import { view } from "../view.js";

const TITLE = t("Unlinked counterparties", "Несвязанные контрагенты");

export const counterpartyPages = () =>
  subsections([
    [t("Unlinked", "Несвязанные"), links.report("unlinked", view.period())],
    [t("Aliases and links", "Синонимы и связи"), links.report("unlinked/names")],
  ]);

export const unlinkedPage = (visit) =>
  periodPage(visit, {
    title: TITLE,
    about: t(
      "Largest first. Most are outsiders; a group company under another spelling is missed by the reconciliation until it is linked.",
      "По убыванию суммы. Обычно это внешние контрагенты, но организация группы под другим названием не попадёт в сверку, пока её не свяжут.",
    ),
    body,
  });

function body(period, signal) {
  const query = () => ({ period_end: period, q: view.get("q")?.trim() || null, entity_id: view.get("company") });
  const list = pagedRegion(signal, "/unlinked-counterparties", query, counterpartyList);
  const search = searchBox(t("Find a counterparty", "Найти контрагента"), t("Name or INN", "Название или ИНН"), list.reload);
  return [counterpartyPages(), h("div.toolbar", search, companyFilter(signal, list.reload)), list];
}

function counterpartyList({ items, query }) {
  if (!items.length && (query.q || query.entity_id)) return empty(t("No counterparty fits the filter", "Под отбор не подходит ни один контрагент"));
  if (!items.length) return empty(t("No unlinked counterparties", "Несвязанных контрагентов нет"), t("None stands on the settlement accounts in this period.", "На счетах расчётов за этот период их не найдено."));
  const name = (each) => {
    const alike = nameOf(each.suggested_entity_id);
    const suggestion = alike && h("span.tag", t(`may be ${alike}`, `возможно, ${alike}`));
    return [h("a", { href: links.document(each.document_id, each.row_number) }, each.name), suggestion, each.inn && h("small", innOf(each))];
  };
  const unreadable = (each) => each.has_unreadable_amounts && h("small", t("some amounts are unreadable", "часть сумм не прочитана"));
  const link = (each) => linkName({ name: each.name, means: each.suggested_entity_id ?? undefined, books: query.entity_id });
  const linkButton = (each) => action(`link ${each.name} ${each.inn}`, [t("Link…", "Связать…"), h("span.unseen", ` ${each.name}`)], () => link(each), "link");
  const columns = [
    [t("Counterparty", "Контрагент"), name, "text"],
    [t("Named by companies", "В скольких организациях"), (each) => each.entity_count, "amount"],
    [t("Turnover", "Обороты"), (each) => figure(each.turnover), "amount"],
    [t("Closing balances", "Остатки на конец"), (each) => [figure(each.balance), unreadable(each)], "amount"],
    may("admin") && [h("span.unseen", t("Actions", "Действия")), linkButton, "tight"],
  ];
  return listTable(TITLE, columns, items);
}
