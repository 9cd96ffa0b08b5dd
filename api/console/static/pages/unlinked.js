// Counterparties that are linked to no company of the group, and linking one by an alias.

import { figure } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies } from "../names.js";
import { action } from "../parts/actions.js";
import { ask } from "../parts/dialogs.js";
import { companyField, innOf } from "../parts/companies.js";
import { empty, notice, toast } from "../parts/notices.js";
import { periodPage } from "../parts/period-page.js";
import { listTable, pagedRegion } from "../parts/tables.js";
import { post } from "../rest.js";
import { may } from "../session.js";

const TITLE = t("Unlinked counterparties", "Несвязанные контрагенты");

export const unlinkedPage = (visit) =>
  periodPage(visit, {
    title: TITLE,
    about: t(
      "Largest first. Most are outsiders; a group company under another spelling is missed by the reconciliation until it has an alias.",
      "По убыванию суммы. Обычно это внешние контрагенты, но организация группы под другим названием не попадёт в сверку без синонима.",
    ),
    body: (period, signal) => pagedRegion(signal, "/unlinked-counterparties", () => ({ period_end: period }), counterpartyList),
  });

function counterpartyList({ items }) {
  if (!items.length) return empty(t("No unlinked counterparties", "Несвязанных контрагентов нет"), t("None stands on the settlement accounts in this period.", "На счетах расчётов за этот период их не найдено."));
  const name = (each) => [h("a", { href: links.document(each.document_id, each.row_number) }, each.name), each.inn && h("small", innOf(each))];
  const unreadable = (each) => each.has_unreadable_amounts && h("small", t("some amounts are unreadable", "часть сумм не прочитана"));
  const linkButton = (each) => action(`link ${each.name} ${each.inn}`, [t("Link…", "Связать…"), h("span.unseen", ` ${each.name}`)], () => link(each), "link");
  const columns = [
    [t("Counterparty", "Контрагент"), name, "text"],
    [t("Named by companies", "В скольких организациях"), (each) => each.entity_count, "amount"],
    [t("Turnover", "Обороты"), (each) => figure(each.turnover), "amount"],
    [t("Closing balances", "Остатки на конец"), (each) => [figure(each.balance), unreadable(each)], "amount"],
    may("admin") && [t("Alias", "Синоним"), linkButton, "tight"],
  ];
  return listTable(TITLE, columns, items);
}

async function link({ name, inn }) {
  const content = [
    h("p", t(`«${name}» becomes another name of the company. Documents that use it are linked again, except confirmed ones.`, `«${name}» станет синонимом организации. Документы с этим названием будут пересчитаны, кроме подтверждённых.`)),
    inn && notice("warn", t(`The rows carry the INN ${inn}. A valid INN outweighs any alias.`, `В строках указан ИНН ${inn}. Верный ИНН важнее любого синонима.`)),
    companyField(await allCompanies()),
  ];
  const answer = await ask(t("Link to a group company", "Связать с организацией группы"), content, t("Add the alias", "Добавить синоним"));
  if (!answer) return;
  const company = await post(`/legal-entities/${answer.company}/aliases`, { alias: name });
  toast("good", t(`«${name}» is now an alias of ${company.name}.`, `«${name}» — теперь синоним ${company.name}.`));
}
