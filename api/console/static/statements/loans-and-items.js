// What no report shows, and a company says once: when its loans are due, and what its items of 91 are.

import { h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { companyFrame } from "../pages/company.js";
import { action, exportButtons } from "../parts/actions.js";
import { askToChange } from "../parts/dialogs.js";
import { dateField, optionsOf, selectField } from "../parts/fields.js";
import { figure, linked } from "../parts/figures.js";
import { accountName, section } from "../parts/headings.js";
import { importButton } from "../parts/importing.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, status } from "../parts/statuses.js";
import { actionsTitle, listTable } from "../parts/tables.js";
import { day } from "../periods.js";
import { keysOf } from "../records.js";
import { getAll, patch, sendList } from "../rest.js";
import { may } from "../session.js";
import { LINE } from "./lines.js";

/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.ItemOf<"/legal-entities/{id}/loans">} Loan */
/** @typedef {Api.ItemOf<"/legal-entities/{id}/items-of-91">} Item */

const LOANS = t("Due dates of loans and deposits", "Сроки займов и депозитов");
const ITEMS = t("Items of account 91", "Статьи счёта 91");
const DUE = t("Due on", "Срок погашения");
const KIND = t("Kind", "Вид");
const SAVE = t("Save", "Сохранить");
const WAITS = status("warn", "warning", t("Not entered", "Не указан"));

/** @type {Record<NonNullable<Item["kind"]>, string>} */
const KINDS = {
  DIVIDENDS: t("Dividends", "Дивиденды"),
  INTEREST: t("Interest", "Проценты"),
  OTHER: t("Other", "Прочие"),
};

const ALWAYS_TODAYS = t(
  "These are today's entries. A signed period keeps the statements that it was signed with.",
  "Здесь всегда текущие данные. У подписанного периода остаётся та отчётность, с которой он подписан.",
);

/** @param {Visit} visit */
export function loansAndItemsPage(visit) {
  const [id] = visit.ids;

  /**
   * @param {string} period
   * @param {AbortSignal} signal
   */
  function body(period, signal) {
    const params = { id, period_end: period };
    const load = () =>
      Promise.all([getAll("/legal-entities/{id}/loans", params), getAll("/legal-entities/{id}/items-of-91", params)]);
    return region(signal, load, ([loans, items]) => [
      loanSection(id, period, loans.items),
      itemSection(id, period, items.items),
      h("small", ALWAYS_TODAYS),
    ]);
  }

  return companyFrame(
    visit,
    overPeriod(visit, body, (_, picker) => h("div.toolbar", picker)),
  );
}

/**
 * @param {string} id
 * @param {string} period
 * @param {Loan[]} loans
 */
function loanSection(id, period, loans) {
  if (!loans.length) {
    const none = t(
      "No balance on 55, 58 or 67 depends on a date.",
      "Остатков на счетах 55, 58 и 67, зависящих от срока, нет.",
    );
    return section(LOANS, h("p.muted", none));
  }
  const about = t(
    "What is due within a year is short-term. A loan on 67 waits for its date; a loan made or a deposit is short-term without one.",
    "Срок в пределах года — краткосрочный. Заём на счёте 67 ждёт своей даты; выданный заём или депозит без даты краткосрочный.",
  );
  /** @param {Loan} loan */
  function due({ due_on: date, account }) {
    if (date) return day(date);
    return account.startsWith("67") ? badge(WAITS) : h("span.muted", WAITS.label);
  }
  /** @param {Loan} loan */
  const balance = ({ document_id: report, row_number: row, amount }) =>
    report ? h("a", { href: links.document(report, row) }, figure(amount)) : figure(amount);
  /** @param {Loan} loan */
  const edit = (loan) =>
    action(`date ${loanName(loan)}`, t("Set the date…", "Указать срок…"), () => askForDate(id, loan), "link");
  const list = listTable(LOANS, loans, [
    { title: t("Contract", "Договор"), kind: "text", cell: loanName },
    { title: DUE, kind: "tight", cell: (loan) => [due(loan), may("editor") && h("div", edit(loan))] },
    { title: t("Balance", "Остаток"), kind: "amount", cell: balance },
    {
      title: LINE,
      kind: "tight",
      cell: ({ line }) => line && h("a", { href: links.statementLine(id, period, line) }, line),
    },
  ]);
  return section(LOANS, h("p.muted", about), list);
}

/** @param {Loan} loan */
const loanName = (loan) => dotted(loan.counterparty_name, loan.contract, accountName(loan.account));

/**
 * @param {string} id
 * @param {Loan} loan
 */
function askForDate(id, loan) {
  const { account, counterparty_name, contract } = loan;
  const hint = loan.due_on ? t("Clear it to remove the date.", "Очистите поле, чтобы убрать срок.") : undefined;
  return askToChange({
    title: loanName(loan),
    content: dateField(DUE, "due_on", { value: loan.due_on, required: !loan.due_on, hint }),
    verb: SAVE,
    submit(answers) {
      const items = [{ account, counterparty_name, contract, due_on: answers.optional("due_on") }];
      return patch("/legal-entities/{id}/loans", { id, body: { items } });
    },
  });
}

/**
 * @param {string} id
 * @param {string} period
 * @param {Item[]} items
 */
function itemSection(id, period, items) {
  const about = t(
    "Interest and dividends have lines of their own. 1C's usual names are known, and an admin says what the others are.",
    "У процентов и дивидендов свои строки. Типовые названия 1С известны, вид остальных указывает администратор.",
  );
  /** @param {Item} item */
  function kindOf({ kind, is_entered: isEntered }) {
    if (!kind) return badge(WAITS);
    return [KINDS[kind], !isEntered && h("small", t("by its name", "по названию"))];
  }
  /** @param {Item} item */
  const edit = (item) =>
    action(`kind ${item.name}`, t("Set the kind…", "Указать вид…"), () => askForKind(id, item), "link");
  /** @param {Item} item */
  const amountOf = (item) => linked(links.russianAccount(id, period, "91", "year"), figure(item.amount), item.name);
  const list = listTable(ITEMS, items, [
    { title: t("Item", "Статья"), kind: "text", cell: (item) => item.name },
    { title: KIND, kind: "tight", cell: kindOf },
    may("admin") && { title: actionsTitle(), kind: "tight", cell: edit },
    { title: t("Income less costs", "Доходы минус расходы"), kind: "amount", cell: amountOf },
  ]);
  const none = t(
    "No report on 91 by item counts for this year.",
    "Учтённых ведомостей по статьям счёта 91 за этот год нет.",
  );
  const buttons = [
    items.length > 0 && exportButtons("/legal-entities/{id}/items-of-91/export", () => ({ id, period_end: period })),
    may("admin") && importItems(id),
  ];
  return section(ITEMS, h("p.muted", items.length ? about : none), items.length > 0 && list, h("div.toolbar", buttons));
}

/** @param {string} id */
function importItems(id) {
  return importButton({
    title: ITEMS,
    about: t(
      "The columns are «Статья» and «Вид», as in the export. A kind is dividends, interest or other. Items that the file lacks stay as they are.",
      "Колонки «Статья» и «Вид», как в выгрузке. Вид — дивиденды, проценты или прочие. Статьи, которых нет в файле, не меняются.",
    ),
    send: (file) => sendList("patch", "/legal-entities/{id}/items-of-91/file", { id }, file),
  });
}

/**
 * @param {string} id
 * @param {Item} item
 */
function askForKind(id, { name, kind, is_entered: isEntered }) {
  const unsaid = isEntered ? t("Go by its name", "Определять по названию") : t("Choose…", "Выберите…");
  const options = [{ value: "", label: unsaid }, ...optionsOf(KINDS)];
  return askToChange({
    title: name,
    content: selectField(KIND, "kind", options, { chosen: kind, required: !isEntered }),
    verb: SAVE,
    submit(answers) {
      const chosen = keysOf(KINDS).find((each) => each === answers.text("kind")) ?? null;
      return patch("/legal-entities/{id}/items-of-91", { id, body: { items: [{ name, kind: chosen }] } });
    },
  });
}
