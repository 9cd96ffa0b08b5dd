// A cell of the completeness grid: its documents, or why it is owed, or that there is nothing to report.

import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { announceChange } from "../live.js";
import { shortName } from "../names.js";
import { action } from "../parts/actions.js";
import { ask, reasonField } from "../parts/dialogs.js";
import { accountName } from "../parts/headings.js";
import { notice } from "../parts/notices.js";
import { badge, CELL_STATUSES } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { call, post } from "../rest.js";
import { may } from "../session.js";

const NOTHING = { tone: "past", sign: "absent", label: t("Nothing to report", "Нет данных") };
const OWED_BECAUSE = {
  PREVIOUS_PERIOD: t("The period before had this report.", "Эта ведомость была в прошлом периоде."),
  REQUIRED_PACK: t("It is in the group's required pack.", "Она входит в обязательный комплект."),
  IN_WHOLE_CHART: t("The whole chart shows a balance or a turnover on this account.", "В общей ведомости по этому счёту есть остаток или оборот."),
  NO_ACCOUNTING_MONEY: t("The report that came has no amounts of the accounting ledger.", "В присланной ведомости нет сумм по бухгалтерскому учёту."),
};

const datesOf = (gaps) => gaps.map((gap) => `${day(gap.date_from)} – ${day(gap.date_to)}`).join(", ");

export function cellOf(row, account, period) {
  const [cell, mark] = [row.cells, row.nothing_to_report].map((list) => list.find((each) => each.account === account));
  const title = `${shortName(row.name)}, ${accountName(account)}`;
  const path = `/legal-entities/${row.legal_entity_id}/nothing-to-report`;

  function face(control, status, note) {
    control.ariaLabel = [title, status.label, note].filter(Boolean).join(", ");
    control.append(badge(status), ...(note ? [h("small", note)] : []));
    return control;
  }
  const button = (work) => action(`${row.legal_entity_id} ${account}`, null, work, "cell");

  function documentLink(report) {
    const start = cell.documents.length > 1 && report.period_start && `${t("from", "с")} ${day(report.period_start)}`;
    const note = [start, report.filter && t("filtered", "с отбором")].filter(Boolean).join(", ");
    return face(h("a.cell", { href: links.document(report.id), "data-key": `${report.id} ${account}` }), CELL_STATUSES[report.status], note);
  }

  if (!cell && !mark) return h("span.unseen", t("Not expected", "Не ожидается"));
  if (!cell) return face(button(() => showMark(title, mark, path, period)), NOTHING, mark.is_proven && t("by the whole chart", "по общей ведомости"));
  const owed = (cell.is_owed || !cell.documents.length) && face(button(() => showOwed(title, cell, path, period)), CELL_STATUSES[cell.status === "IN_WORK" ? "IN_WORK" : "MISSING"], datesOf(cell.gaps));
  return [cell.documents.map(documentLink), owed];
}

async function showOwed(title, { account, owed_because: causes, gaps, has_refuted_mark: refuted }, path, period) {
  const mayMark = may("editor") && !refuted && !causes.includes("IN_WHOLE_CHART");
  const content = [
    h("p", causes.map((cause) => OWED_BECAUSE[cause]).join(" "), gaps.length > 0 && t(` No report covers ${datesOf(gaps)}.`, ` Нет ведомости за ${datesOf(gaps)}.`)),
    refuted && notice("warn", t("It was marked as having nothing to report, but the books show otherwise.", "Стояла отметка «Нет данных», но в учёте по этому счёту есть суммы.")),
    may("editor") && h("p", t("Drop the report on the company's row.", "Перетащите ведомость на строку организации."), mayMark && t(" If the account is empty in this period, say so here.", " Если в этом периоде счёт пуст, отметьте это здесь.")),
    mayMark && reasonField(),
  ];
  const submit = ({ reason }) => post(path, { period_end: period, account, reason });
  if (await ask(title, content, mayMark ? NOTHING.label : null, { submit })) announceChange();
}

async function showMark(title, { account, is_proven: proven, reason, marked_by: author, marked_at: time }, path, period) {
  if (proven) return ask(title, h("p", t("The company's whole chart has no balance or turnover on this account, so no report on it is owed.", "В общей ведомости по этому счёту нет ни остатков, ни оборотов, поэтому ведомость по нему не нужна.")), null);
  const content = [h("p", `${NOTHING.label}: ${reason}`, h("small", `${author}, ${moment(time)}`)), may("editor") && reasonField()];
  const submit = (values) => call("DELETE", path, undefined, { period_end: period, account, reason: values.reason });
  if (await ask(title, content, may("editor") ? t("Take the mark back", "Снять отметку") : null, { submit })) announceChange();
}
