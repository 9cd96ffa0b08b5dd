// One document: its standing and findings above the tree of its rows.

import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { links } from "../links.js";
import { action, exportButtons } from "../parts/actions.js";
import { ask } from "../parts/dialogs.js";
import { companyCrumb, documentName, heading, homeCrumb } from "../parts/headings.js";
import { empty, findingList, notice, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { documentBadges } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { get, post } from "../rest.js";
import { may } from "../session.js";
import { TreeBrowser } from "../tree/browser.js";
import { view } from "../view.js";

/** A document with its file and company, and the path of pages above it. */
export async function loadDocument(id) {
  const report = await get(`/documents/${id}`);
  const [file, company] = await Promise.all([get(`/files/${report.stored_file_id}`), get(`/legal-entities/${report.legal_entity_id}`)]);
  return { report, file, crumbs: [homeCrumb, companyCrumb(company), [file.name, links.file(file.id)]] };
}

export function documentPage({ signal, ids: [id] }) {
  const rows = h("div.stack.grow");
  let tree, loaded, reading;
  signal.addEventListener("abort", () => reading?.abort());

  const load = () =>
    loadDocument(id).catch((problem) => {
      if (problem.status === 404) showRows(null);
      throw problem;
    });

  /** The tree keeps its place unless the rows themselves have been read anew. */
  function showRows(report, jobId) {
    const version = JSON.stringify([jobId, report?.entry_count, report?.checks]);
    if (version === loaded) return;
    const row = tree?.grid.selected?.number ?? Number(view.get("row"));
    reading?.abort();
    [loaded, reading] = [version, new AbortController()];
    tree = report?.entry_count ? new TreeBrowser(report, reading.signal) : null;
    fill(rows, tree?.element ?? (report && empty(t("The sheet has no rows", "В ведомости нет строк"))));
    if (row) tree?.goTo(row);
  }

  function draw({ report, file, crumbs }) {
    showRows(report, file.job.id);
    const toRow = ({ row_number: number }, index) =>
      number && h("button.link", { "data-key": `finding ${index}`, onclick: () => tree?.goTo(number) }, t("Show the row", "Показать строку"));
    const mayConfirm = may("editor") && report.status !== "CONFIRMED" && !report.replaced_by_document_id;
    const actions = [
      file.version_no > 1 && h("a.button", { href: links.changes(id) }, t("What changed", "Что изменилось")),
      exportButtons(`/documents/${id}/export`),
      mayConfirm && action("confirm", t("Confirm", "Подтвердить"), () => confirmDocument(report).then(head.reload), "primary"),
    ];
    const successor = report.replaced_by_document_id && h("a", { href: links.document(report.replaced_by_document_id) }, t("Open it", "Открыть"));
    return [
      heading(documentName(report), { crumbs, beside: documentBadges(report), about: about(report), actions }),
      successor && notice("past", t("A later version replaced this document. ", "У этого документа есть более новая версия. "), successor),
      findingList([...report.warnings, ...report.checks], "warn", toRow),
    ];
  }

  const head = region(signal, load, draw);
  return [head, rows];
}

const about = (report) =>
  [
    report.organization_name,
    report.period_start && report.period_end && `${day(report.period_start)} – ${day(report.period_end)}`,
    report.locator && `${t("sheet", "лист")} «${report.locator}»`,
    report.filter && `${t("filter", "отбор")}: ${report.filter}`,
    report.confirmed_at && `${t("confirmed", "подтверждён")} ${moment(report.confirmed_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");

async function confirmDocument(report) {
  const remarks = report.checks.length + report.warnings.length;
  const content = [
    h("p", t("Its rows will be frozen and its file can no longer be deleted. Only a later file can replace it.", "Строки будут зафиксированы, а файл нельзя будет удалить. Заменить документ сможет только более поздний файл.")),
    remarks > 0 && notice("warn", t(`Remarks that you accept by confirming: ${remarks}.`, `Замечаний, которые вы принимаете: ${remarks}.`)),
  ];
  if (!(await ask(t("Confirm the document?", "Подтвердить документ?"), content, t("Confirm", "Подтвердить")))) return;
  await post(`/documents/${report.id}/confirm`);
  toast("good", t("The document is confirmed.", "Документ подтверждён."));
}
