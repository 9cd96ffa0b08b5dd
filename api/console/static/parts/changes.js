// Amounts in two states.

import { amountOr, FIGURES, SIX_COLUMNS } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { sidedTable } from "./tables.js";

/** `changes` are `{account, before, after}`, each state with six amounts, or null where it lacks the account. */
export function accountChangeTable(label, changes) {
  function cell({ before, after }, name, index) {
    const [was, is] = [before, after].map((state) => (state ? state[name] : "0.00"));
    const content = was === is ? h("span.muted", amountOr(is, { blankZero: true })) : [h("ins", amountOr(is)), h("del", h("span.unseen", t(" was ", " было ")), amountOr(was))];
    return h("td.amount", { class: index % 2 ? null : "first" }, content);
  }
  const row = (change) => h("tr", h("td", change.account), FIGURES.map((name, index) => cell(change, name, index)));
  return sidedTable(label, [[t("Account", "Счёт")]], SIX_COLUMNS, changes.map(row));
}
