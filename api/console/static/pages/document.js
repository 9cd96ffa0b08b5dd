// One document: its standing and findings above its rows, which are a trial balance's tree or a card's postings.

import { CardPostings } from "../cards/card.js";
import { staleWarning } from "../close/versions.js";
import { fill, h } from "../dom.js";
import { dotted, t } from "../language.js";
import { links } from "../links.js";
import { allCompanies } from "../names.js";
import { exportButtons, withQuantities } from "../parts/actions.js";
import { accountChangeTable } from "../parts/changes.js";
import { REPLACED_CONFIRMED } from "../parts/files.js";
import {
  companyCrumb,
  documentName,
  filterOf,
  heading,
  homeCrumb,
  isCard,
  section,
  sheetOf,
} from "../parts/headings.js";
import { empty, findingList, notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { confirmButton, moveButton, wayBackButton } from "../parts/review.js";
import { documentBadges, undoesConfirmation } from "../parts/statuses.js";
import { day, days, moment } from "../periods.js";
import { Problem } from "../problems.js";
import { download, get } from "../rest.js";
import { TreeBrowser } from "../tree/browser.js";

/** @import { Loaded } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

const WOULD_CHANGE = t("What it would change in the signed books", "Что он изменит в подписанном периоде");

/**
 * A document with its file, and the path of pages above it.
 * @param {string} id
 */
export async function loadDocument(id) {
  const report = await get("/documents/{id}", { id });
  const [file, company] = await Promise.all([
    get("/files/{id}", { id: report.stored_file_id }),
    get("/legal-entities/{id}", { id: report.legal_entity_id }),
  ]);
  if (report.named_entity_id) await allCompanies();
  const crumbs = [homeCrumb, companyCrumb(company), { label: file.name, href: links.file(file.id) }];
  return { report, file, crumbs };
}

/** @param {Visit} visit */
export function documentPage({ signal, ids: [id] }) {
  const rows = h("div.stack.grow");
  /** @type {CardPostings | TreeBrowser | null} */
  let body = null;
  let shownVersion = "";
  let reading = new AbortController();
  signal.addEventListener("abort", () => reading.abort());

  function clearRows() {
    reading.abort();
    reading = new AbortController();
    shownVersion = "";
    body = null;
    fill(rows);
  }

  /**
   * @param {Api.Document} report
   * @param {Api.StoredFile} file
   */
  function showRows(report, file) {
    const version = versionOfRows(report, file);
    if (version === shownVersion) return;
    clearRows();
    shownVersion = version;
    if (isCard(report)) body = new CardPostings(report, reading.signal);
    else if (report.entry_count) body = new TreeBrowser(report, reading.signal);
    fill(rows, body?.element ?? empty(t("The sheet has no rows", "В ведомости нет строк")));
  }

  async function load() {
    try {
      return await loadDocument(id);
    } catch (error) {
      if (error instanceof Problem && error.status === 404) clearRows();
      throw error;
    }
  }

  /** @param {Loaded<typeof load>} data */
  function draw({ report, file, crumbs }) {
    showRows(report, file);
    const actions = [
      toEarlier(report, file),
      exportsOf(report),
      wayBackButton(report),
      moveButton(file),
      confirmButton(report),
    ];
    return [
      heading(documentName(report), { crumbs, beside: documentBadges(report), about: about(report), actions }),
      standing(report),
      findingList([...report.warnings, ...report.checks], "warn", ({ row_number: number }, index) => {
        if (!number) return null;
        const onclick = () => body?.showRow(number);
        return h("button.link", { "data-key": `finding ${index}`, onclick }, t("Show the row", "Показать строку"));
      }),
    ];
  }

  return [region(signal, load, draw), rows];
}

/**
 * It changes only when the rows have been read anew, and only then are they drawn anew.
 * @param {Api.Document} report
 * @param {Api.StoredFile} file
 */
function versionOfRows(report, file) {
  const rowWarnings = report.warnings.filter((each) => each.row_number);
  return JSON.stringify([file.job.id, report.entry_count, report.checks, report.totals, rowWarnings]);
}

/** @param {Api.Document} report */
function exportsOf(report) {
  const { id } = report;
  if (!report.entry_count) return null;
  if (isCard(report)) return exportButtons("/documents/{id}/postings/export", () => ({ id }));
  const everything = withQuantities(() => download("/documents/{id}/export", { id, lang: "ru", all_indicators: true }));
  return exportButtons("/documents/{id}/export", () => ({ id, lang: "ru" }), "Excel", [everything]);
}

/**
 * Two versions of a card are not compared.
 * @param {Api.Document} report
 * @param {Api.StoredFile} file
 */
function toEarlier(report, file) {
  const earlier = report.replaces_document_id ?? report.would_replace_document_id;
  if (isCard(report)) {
    return earlier && h("a.button", { href: links.document(earlier) }, t("The version before", "Предыдущая версия"));
  }
  if (!earlier && file.version_no <= 1) return null;
  const href = links.changes(report.id, report.would_replace_document_id);
  return h("a.button", { href }, t("What changed", "Что изменилось"));
}

/** @param {Api.Document} report */
function about(report) {
  return dotted(
    report.organization_name,
    report.division,
    report.period_start && report.period_end && days(report.period_start, report.period_end),
    sheetOf(report),
    report.currency && report.currency !== "RUB" && `${t("currency", "валюта")}: ${report.currency}`,
    filterOf(report),
    report.confirmed_at && `${t("confirmed", "подтверждён")} ${moment(report.confirmed_at)}`,
  );
}

/** @param {Api.Document} report */
function standing(report) {
  const notices = [];
  if (undoesConfirmation(report)) notices.push(notice("warn", REPLACED_CONFIRMED));
  if (report.replaced_by_document_id) {
    const link = h("a", { href: links.document(report.replaced_by_document_id) }, t("Open it", "Открыть"));
    const text = t("A later version replaced this document. ", "У этого документа есть более новая версия. ");
    notices.push(notice("past", text, link));
  }
  if (report.withdrawn_at) {
    const when = moment(report.withdrawn_at);
    const reason = report.withdrawal_reason ?? "—";
    const text = t(
      `Withdrawn on ${when}, so no report counts it. Reason: ${reason}`,
      `Отозван ${when} и в отчётах не учитывается. Причина: ${reason}`,
    );
    notices.push(notice("past", text));
  }
  if (report.signed_for.length) {
    const dates = report.signed_for.map(day).join(", ");
    const text = t(
      `It is part of the close signed for ${dates}, and cannot change until that is reopened.`,
      `Документ входит в подписанный период по ${dates} и не изменится, пока период не откроют.`,
    );
    notices.push(notice("past", text));
  }
  if (!report.held_for || report.would_change?.length) notices.push(staleWarning(report.later_closes));
  if (report.held_for && report.would_change?.length) {
    notices.push(section(WOULD_CHANGE, accountChangeTable(WOULD_CHANGE, report.would_change)));
  }
  return notices;
}
