// Explaining a pair's difference, or a part of it.

import { figure, formatAmount, isZero } from "../amounts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { announceChange } from "../live.js";
import { action } from "../parts/actions.js";
import { amountField, ask, reasonField } from "../parts/dialogs.js";
import { badge } from "../parts/statuses.js";
import { listTable } from "../parts/tables.js";
import { moment } from "../periods.js";
import { call, post } from "../rest.js";
import { may } from "../session.js";

const TITLE = t("Explanations", "Объяснения");
const LAPSED = { tone: "warn", sign: "history", label: t("Lapsed: a balance has changed since", "Не действует: сальдо с тех пор изменилось") };

export function explanationsOf(pair, period, isSigned) {
  const isOpen = pair.status === "DIFFERENT" && !isZero(pair.unexplained) && pair.resolution !== "EXPLAINED";
  if (!isOpen && !pair.explanations.length) return null;
  const mayChange = may("editor") && !isSigned;
  const columns = [
    [t("Explanation", "Объяснение"), (each) => [h("span.lines", each.reason), " ", each.is_lapsed && badge(LAPSED)], "text"],
    [t("Author", "Автор"), (each) => [each.author, h("small", moment(each.created_at))], "tight"],
    [t("Amount", "Сумма"), (each) => h(each.is_lapsed ? "del" : "span", figure(each.amount)), "amount"],
    mayChange && [h("span.unseen", t("Actions", "Действия")), (each) => action(`remove ${each.id}`, t("Remove…", "Удалить…"), () => remove(each), "link"), "tight"],
  ];
  const rest = isOpen && h("span", t("Not explained: ", "Не объяснено: "), h("strong", figure(pair.unexplained)));
  return h(
    "section",
    h("div.toolbar", h("h2", TITLE), h("span.spacer", rest), isOpen && mayChange && action("explain", t("Explain the difference…", "Объяснить расхождение…"), () => explain(pair, period), "primary")),
    pair.explanations.length > 0 && listTable(TITLE, columns, pair.explanations),
  );
}

async function explain({ entity_a_id: a, entity_b_id: b, unexplained }, period) {
  const fields = [
    amountField(t("Amount", "Сумма"), "amount", { required: true, value: formatAmount(unexplained) }, t("All of the difference, or a part. The explanation lapses if either balance changes.", "Всё расхождение или его часть. Объяснение перестанет действовать, если изменится сальдо любой из сторон.")),
    reasonField({ autofocus: true }),
  ];
  const submit = (values) => post("/reconciliation/explanations", { ...values, period_end: period, entity_a_id: a, entity_b_id: b });
  if (await ask(t("Explain the difference", "Объяснить расхождение"), fields, t("Save", "Сохранить"), { submit, blame: { EXPLANATION_TOO_LARGE: "amount" } })) announceChange();
}

async function remove({ id, reason }) {
  const submit = (values) => call("DELETE", `/reconciliation/explanations/${id}`, undefined, values);
  if (await ask(t("Remove the explanation?", "Удалить объяснение?"), [h("p", `«${reason}»`), reasonField()], t("Remove", "Удалить"), { submit, kind: "danger" })) announceChange();
}
