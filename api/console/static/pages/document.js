// One document: its standing and findings above its rows, which are a trial balance's tree or a card's postings.

import { CardPostings } from "../cards/card.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { allCompanies } from "../names.js";
import { exportButtons } from "../parts/actions.js";
import { accountChangeTable } from "../parts/changes.js";
import { companyCrumb, documentName, filterOf, heading, homeCrumb, isCard, section } from "../parts/headings.js";
import { empty, findingList, notice } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { confirmButton, moveButton, wayBackButton } from "../parts/review.js";
import { documentBadges } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { get } from "../rest.js";
import { TreeBrowser } from "../tree/browser.js";

const WOULD_CHANGE = t("What it would change in the signed books", "Что он изменит в подписанном периоде");

/** A document with its file and company, and the path of pages above it. */
export async function loadDocument(id) {
  const report = await get(`/documents/${id}`);
  const [file, company] = await Promise.all([get(`/files/${report.stored_file_id}`), get(`/legal-entities/${report.legal_entity_id}`)]);
  if (report.named_entity_id) await allCompanies();
  return { report, file, crumbs: [homeCrumb, companyCrumb(company), [file.name, links.file(file.id)]] };
}

export function documentPage({ signal, ids: [id] }) {
  const rows = h("div.stack.grow");
  let body, loaded, reading;
  signal.addEventListener("abort", () => reading?.abort());

  const load = () =>
    loadDocument(id).catch((problem) => {
      if (problem.status === 404) showRows(null);
      throw problem;
    });

  /** The rows are drawn anew only when they have been read anew. */
  function showRows(report, jobId) {
    const version = JSON.stringify([jobId, report?.entry_count, report?.checks, report?.totals, report?.warnings.filter((each) => each.row_number)]);
    if (version === loaded) return;
    reading?.abort();
    [loaded, reading] = [version, new AbortController()];
    body = report && isCard(report) ? new CardPostings(report, reading.signal) : report?.entry_count ? new TreeBrowser(report, reading.signal) : null;
    fill(rows, body?.element ?? (report && empty(t("The sheet has no rows", "В ведомости нет строк"))));
  }

  function draw({ report, file, crumbs }) {
    showRows(report, file.job.id);
    const toRow = ({ row_number: number }, index) =>
      number && h("button.link", { "data-key": `finding ${index}`, onclick: () => body?.showRow(number) }, t("Show the row", "Показать строку"));
    const actions = [
      toEarlier(report, file),
      exportButtons(isCard(report) ? `/documents/${id}/postings/export` : `/documents/${id}/export`),
      wayBackButton(report),
      moveButton(file),
      confirmButton(report),
    ];
    return [
      heading(documentName(report), { crumbs, beside: documentBadges(report), about: about(report), actions }),
      standing(report),
      findingList([...report.warnings, ...report.checks], "warn", toRow),
    ];
  }

  const head = region(signal, load, draw);
  return [head, rows];
}

/** Two versions of a card are not compared. */
function toEarlier(report, file) {
  const earlier = report.replaces_document_id ?? report.would_replace_document_id;
  if (isCard(report)) return earlier && h("a.button", { href: links.document(earlier) }, t("The version before", "Предыдущая версия"));
  return (earlier || file.version_no > 1) && h("a.button", { href: links.changes(report.id, report.would_replace_document_id) }, t("What changed", "Что изменилось"));
}

const about = (report) =>
  [
    report.organization_name,
    report.period_start && report.period_end && `${day(report.period_start)} – ${day(report.period_end)}`,
    report.locator && `${t("sheet", "лист")} «${report.locator}»`,
    report.currency && report.currency !== "RUB" && `${t("currency", "валюта")}: ${report.currency}`,
    filterOf(report),
    report.confirmed_at && `${t("confirmed", "подтверждён")} ${moment(report.confirmed_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");

function standing({ replaced_by_document_id: successor, withdrawn_at: withdrawn, withdrawal_reason: reason, signed_for: signed, held_for: held, would_change: changes }) {
  const link = (href, label) => h("a", { href }, label);
  const dates = signed.map(day).join(", ");
  return [
    successor && notice("past", t("A later version replaced this document. ", "У этого документа есть более новая версия. "), link(links.document(successor), t("Open it", "Открыть"))),
    withdrawn && notice("past", t(`Withdrawn on ${moment(withdrawn)}, so no report counts it. Reason: ${reason}`, `Отозван ${moment(withdrawn)} и в отчётах не учитывается. Причина: ${reason}`)),
    dates && notice("past", t(`It is part of the close signed for ${dates}, and cannot change until that is reopened.`, `Документ входит в подписанный период по ${dates} и не изменится, пока период не откроют.`)),
    held && changes?.length > 0 && section(WOULD_CHANGE, accountChangeTable(WOULD_CHANGE, changes)),
  ];
}
