// The group's balance sheet and P&L, and what one of their lines is made of.

import { sameAmount } from "../amounts.js";
import { consolidationFrame, NOTHING_TO_CONSOLIDATE, WHOLE_CHARTS_NEEDED } from "../close/consolidation.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { withNames } from "../names.js";
import { currencyNotice, empty, noSuchPage } from "../parts/notices.js";
import { overPeriod } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { get } from "../rest.js";
import { view } from "../view.js";
import { profitBridge } from "./bridge.js";
import { estimateButton } from "./estimate-form.js";
import { bothForms, emptyLinesFilter, hasFigures } from "./forms.js";
import { proposalButton } from "./holding-form.js";
import { changeSection, figureOfDay, lineHeading } from "./line.js";
import { allLines, remedyLink, statementFindings, whereToEnter } from "./lines.js";
import { loadWorksheet, partsOfLine } from "./worksheet.js";

/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { Figure } from "./lines.js" */

/**
 * @param {string} period
 * @param {AbortSignal} signal
 */
const loadStatements = (period, signal) => withNames(get("/consolidation/statements", { period_end: period }, signal));

/** @param {Visit} visit */
export function groupStatementsPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    const load = () => Promise.all([loadStatements(period, signal), loadWorksheet(period, signal)]);
    const forms = region(signal, load, ([statements, worksheet]) => draw(statements, worksheet));
    return { tools: emptyLinesFilter(forms.redraw), content: forms };
  });
}

/**
 * @param {Api.GroupStatements} statements
 * @param {Api.Worksheet} worksheet
 */
function draw(statements, worksheet) {
  const findings = groupFindings(statements.findings, statements.period_end);
  if (!hasFigures(statements)) return [findings, empty(NOTHING_TO_CONSOLIDATE, WHOLE_CHARTS_NEEDED)];
  return [
    findings,
    currencyNotice(statements.currency),
    bothForms(statements, (code, on) => links.groupLine(statements.period_end, code, on)),
    profitBridge(statements, worksheet),
  ];
}

/**
 * @param {Api.GroupStatements["findings"]} findings
 * @param {string} period
 */
const groupFindings = (findings, period) => statementFindings(findings, (finding) => remedyOf(finding, period));

/**
 * @param {Api.GroupStatements["findings"][number]} finding
 * @param {string} period
 */
function remedyOf(finding, period) {
  const { code, legal_entity_id: company, other_entity_id: other } = finding;
  /** @type {(path: string, label: string) => HTMLElement} */
  const page = (path, label) => h("a", { href: links.report(path, period) }, label);
  if (finding.estimate) return estimateButton(finding, "link");
  if (finding.proposal) return proposalButton(finding.proposal, "link");
  if (finding.adjustment_id) return page("consolidation/adjustments", t("Adjustments", "Корректировки"));
  if (finding.reports.length) return page("completeness/missing", t("What is owed", "Что нужно сдать"));
  if (code === "UNRECONCILED") return page("consolidation/unreconciled", t("Show them", "Показать"));
  if (!company || whereToEnter(finding, period)) return remedyLink(finding, period);
  if (code.startsWith("BOOKS_OF_DAY")) return h("a", { href: links.company(company) }, t("Its files", "Её файлы"));
  return other
    ? h("a", { href: links.pair(company, other, period) }, t("The pair", "Пара"))
    : remedyLink(finding, period);
}

/**
 * The address names the line's `code`, and for a comparative the day that it is `on`.
 * @param {Visit} visit
 */
export function groupLinePage(visit) {
  return overPeriod(visit, (period, signal) => {
    const on = view.get("on");
    const load = () => Promise.all([loadStatements(period, signal), loadWorksheet(on ?? period, signal)]);
    return region(signal, load, ([statements, worksheet]) => {
      const line = allLines(statements).find(({ code }) => code === view.get("code"));
      if (!line) return noSuchPage();
      const crumb = { label: t("Consolidation", "Консолидация"), href: links.report("consolidation", period) };
      const causes = on ? [] : line.waits_for.map((position) => statements.findings[position]);
      return [
        lineHeading(statements, line, crumb, on),
        groupFindings(causes, period),
        currencyNotice(statements.currency),
        partsThatAddUp(line, figureOfDay(statements, line, on), worksheet),
        !on && changeSection(statements, line),
      ];
    });
  });
}

/**
 * A comparative may come from opening balances, which have no worksheet.
 * @param {Api.StatementLine} line
 * @param {Figure | undefined} shown
 * @param {Api.Worksheet} worksheet
 */
function partsThatAddUp(line, shown, worksheet) {
  const row = allLines(worksheet).find(({ code }) => code === line.code);
  if (row && shown && sameAmount(row.group, shown.amount ?? shown.provisional))
    return partsOfLine(worksheet, row, shown);
  const advice = t(
    "A comparative has none if it is taken from the opening balances of later reports.",
    "У сравнительного показателя её нет, если он взят из начальных остатков более поздних ведомостей.",
  );
  return empty(t("This figure has no worksheet", "У этой суммы нет расшифровки"), shown !== line && advice);
}
