// Manual entries of the consolidation: listing, entering, copying to the next period, removing.

import { figure, formatAmount, isZero, SIDE_NAMES, sum, typedAmount } from "../amounts.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { announceChange } from "../live.js";
import { action } from "../parts/actions.js";
import { amountInput, ask, dateField, fieldProblem, reasonField, textField } from "../parts/dialogs.js";
import { empty, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { column, table } from "../parts/tables.js";
import { moment, nextQuarterEnd, periodName } from "../periods.js";
import { call, getAll, post } from "../rest.js";
import { may } from "../session.js";
import { view } from "../view.js";
import { COLUMN_NAMES, consolidationFrame } from "./consolidation.js";
import { oneAccount } from "./eliminations.js";
import { standingClose } from "./signing.js";

const ACCOUNT = t("Account", "Счёт");
const INCREASE = t("Adds to its side", "Увеличивает сальдо");

export const adjustmentsPage = (visit) =>
  consolidationFrame(visit, (period, signal) => {
    async function load() {
      const [{ items }, close] = await Promise.all([getAll("/adjustments", { period_end: period, account: view.get("account") }), standingClose(period)]);
      return { items, mayChange: may("editor") && !close };
    }
    const draw = ({ items, mayChange }) => {
      const add = mayChange && action("add", t("Enter an adjustment…", "Ввести корректировку…"), () => enter(period), "primary");
      if (items.length) return [add && h("div", add), adjustmentTable(items, mayChange)];
      return empty(t("No adjustments", "Корректировок нет"), t("An adjustment is a balanced entry in the consolidation alone. It changes no company's books.", "Корректировка — это проводка только в консолидации. Учёт организаций она не меняет."), add);
    };
    return [null, [oneAccount(), region(signal, load, draw)]];
  });

function adjustmentTable(adjustments, mayChange) {
  const buttons = (each) =>
    h("span.row-actions", may("editor") && action(`copy ${each.id}`, t("Copy to the next period…", "Перенести в следующий период…"), () => copy(each), "link"), mayChange && action(`remove ${each.id}`, t("Remove…", "Удалить…"), () => remove(each), "link"));
  const about = (each) => [each.author, moment(each.created_at), each.copied_from_id && t("copied from an earlier period", "перенесена из прошлого периода")].filter(Boolean).join(" · ");
  const rows = adjustments.map((each) =>
    each.lines.map((line, index) =>
      h(
        "tr",
        !index && h("td.text", { rowspan: each.lines.length }, each.description, h("small", about(each)), buttons(each)),
        h("td.tight", line.account, line.increase && h("span.tag", INCREASE.toLowerCase())),
        [line.debit, line.credit].map((amount) => h("td.amount", figure(amount, { blankZero: true }))),
      ),
    ),
  );
  return table(COLUMN_NAMES.adjustments, h("tr", column(t("Description", "Содержание")), column(ACCOUNT), SIDE_NAMES.map((side) => column(side, "amount"))), rows);
}

async function enter(period) {
  const { items: accounts } = await getAll("/accounts");
  const [lines, totals] = [h("div.entry-lines", { oninput: showTotals }), h("span.spacer", { role: "status" })];
  let count = 0;

  function addLine() {
    const [index, number] = [count, (count += 1)];
    const named = (label, name) => ({ name: `${name}-${index}`, "aria-label": `${label} ${number}` });
    lines.append(
      h("div", h("input", { ...named(ACCOUNT, "account"), list: "accounts", autocomplete: "off", maxlength: 20 })),
      h("div", amountInput(named(SIDE_NAMES[0], "debit"))),
      h("div", amountInput(named(SIDE_NAMES[1], "credit"))),
      h("div", h("input", { type: "checkbox", ...named(INCREASE, "increase") })),
    );
  }

  function showTotals() {
    const [debit, credit] = ["debit", "credit"].map((side) => sum([...lines.querySelectorAll(`[name^=${side}]`)].map((input) => typedAmount(input.value) ?? "0")));
    totals.classList.toggle("reason", debit !== credit);
    fill(totals, `${SIDE_NAMES[0]} ${formatAmount(debit)} ${debit === credit ? "=" : "≠"} ${SIDE_NAMES[1].toLowerCase()} ${formatAmount(credit)}`);
  }

  fill(lines, [ACCOUNT, ...SIDE_NAMES, INCREASE].map((label) => h("strong", label)));
  [1, 2].forEach(addLine);
  showTotals();
  const content = [
    textField(t("Description", "Содержание"), "description", { required: true, maxlength: 2000 }),
    lines,
    h("div.toolbar", totals, h("button", { type: "button", onclick: addLine }, t("Add a line", "Добавить строку"))),
    h("small", t("A line first reduces its account's opposite balance, unless it is ticked as adding to its side.", "Строка сначала уменьшает противоположное сальдо счёта, если не отмечено «Увеличивает сальдо».")),
    h("datalist", { id: "accounts" }, accounts.map(({ code, name }) => h("option", { value: code }, name))),
  ];
  const submit = (values) => post("/adjustments", { period_end: period, description: values.description, lines: linesOf(values, count) });
  if (await ask(t("Enter an adjustment", "Ввод корректировки"), content, t("Save", "Сохранить"), { submit, wide: true })) announceChange();
}

/** Lines left empty are dropped. */
function linesOf(values, count) {
  const lines = Array.from({ length: count }, (_, index) => {
    const [account, debit, credit, increase] = ["account", "debit", "credit", "increase"].map((name) => values[`${name}-${index}`]);
    const amounts = [debit, credit].filter((amount) => amount && !isZero(amount));
    if (!account && !amounts.length) return null;
    if (!account) throw fieldProblem(`account-${index}`, t("Fill this in.", "Заполните поле."));
    if (amounts.length !== 1) throw fieldProblem(`debit-${index}`, t("Give a debit or a credit.", "Укажите дебет или кредит."));
    return { account, debit, credit, increase: Boolean(increase) };
  }).filter(Boolean);
  if (lines.length < 2) throw fieldProblem(null, t("An entry needs two lines or more.", "В проводке должно быть не меньше двух строк."));
  return lines;
}

async function copy({ id, period_end: period, description }) {
  const fields = [h("p", `«${description}»`), dateField(t("Last day of the period", "Последний день периода"), "period_end", { required: true, value: nextQuarterEnd(period) }, t("In a new year, lines on 90, 91 and 99 move to 84.", "В новом году строки по счетам 90, 91 и 99 переносятся на счёт 84."))];
  const copied = await ask(t("Copy the adjustment", "Перенести корректировку"), fields, t("Copy", "Перенести"), { submit: (body) => post(`/adjustments/${id}/copy`, body) });
  if (copied) toast("good", t(`Copied to ${periodName(copied.period_end)}.`, `Перенесена в период: ${periodName(copied.period_end)}.`));
}

async function remove({ id, description }) {
  const submit = (values) => call("DELETE", `/adjustments/${id}`, undefined, values);
  if (await ask(t("Remove the adjustment?", "Удалить корректировку?"), [h("p", `«${description}»`), reasonField()], t("Remove", "Удалить"), { submit, kind: "danger" })) announceChange();
}
