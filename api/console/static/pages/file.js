// A file's card: its status with the reasons, its documents, its versions.

import { h } from "../dom.js";
import { rowsCounted, t, whole } from "../language.js";
import { links } from "../links.js";
import { action } from "../parts/actions.js";
import { ask } from "../parts/dialogs.js";
import { errorOf, fileTable } from "../parts/files.js";
import { companyCrumb, documentName, factList, heading, homeCrumb, section } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { findingList, notice, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { badge, documentBadges, FILE_STATUSES, isUnfinished } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { download, get, getAll, post, send } from "../rest.js";
import { may } from "../session.js";

export function filePage({ signal, ids: [id] }) {
  async function load() {
    const file = await get(`/files/${id}`);
    const [company, versions] = await Promise.all([get(`/legal-entities/${file.legal_entity_id}`), getAll(`/files/${id}/versions`)]);
    return { file, company, versions: versions.items };
  }

  function draw({ file, company, versions }) {
    const replacing = new Set(versions.flatMap((each) => each.documents).map((report) => report.replaced_by_document_id));
    const kept = whyKept(file, replacing);
    const retry = () => post(`/files/${id}/retry`).then(page.reload);
    const actions = [
      may("editor") && file.status === "ERROR" && action("retry", t("Read again", "Распознать заново"), retry),
      action("original", [icon("download"), t("Original", "Исходный файл")], () => download(`/files/${id}/original`)),
      may("editor") && !kept && action("delete", t("Delete", "Удалить"), () => remove(file), "danger"),
    ];
    const versionsTitle = t("Versions", "Версии");
    return [
      heading(file.name, { crumbs: [homeCrumb, companyCrumb(company)], beside: badge(FILE_STATUSES[file.status]), actions }),
      factList([
        [t("Uploaded", "Загружен"), moment(file.uploaded_at)],
        [t("Version", "Версия"), file.version_no],
        [t("Size", "Размер"), `${whole(Math.ceil(file.size_bytes / 1024))} ${t("KB", "КБ")}`],
        [t("Expected to end on", "Ожидаемый конец периода"), file.expected_period_end && day(file.expected_period_end)],
        [t("Read by", "Способ чтения"), file.job.pipeline === "ocr" && t("text recognition (OCR)", "распознавание текста (OCR)")],
        [t("Cannot be deleted", "Удалить нельзя"), may("editor") && kept],
      ]),
      reasons(file),
      file.documents.length > 0 && section(t("Documents", "Документы"), file.documents.map((report) => documentPanel(report, replacing.has(report.id)))),
      versions.length > 1 && section(versionsTitle, fileTable(versionsTitle, versions, { shownId: id })),
    ];
  }

  const page = region(signal, load, draw, ({ file }) => isUnfinished(file));
  return page;
}

function whyKept(file, replacing) {
  if (file.documents.some((report) => report.status === "CONFIRMED")) return t("it has a confirmed document", "есть подтверждённый документ");
  return file.documents.some((report) => replacing.has(report.id)) && t("it replaced an earlier file", "он заменил более ранний файл");
}

function reasons(file) {
  const onDocuments = new Set(file.documents.flatMap((report) => report.warnings).map((finding) => finding.message));
  const warnings = [...file.job.warnings, ...file.job.mapping_warnings].filter((finding) => !onDocuments.has(finding.message));
  const later = file.rerecognition;
  const successor = file.superseded_by_file_id && h("a", { href: links.file(file.superseded_by_file_id) }, t("Open the later file", "Открыть новый файл"));
  return [
    isUnfinished(file) && notice("busy", t("The file is in work. This page will show the outcome by itself.", "Файл в работе. Результат появится на этой странице сам.")),
    file.status === "ERROR" && findingList([errorOf(file)], "bad"),
    successor && notice("past", t("A later file replaced this one, so no report counts it. ", "Файл заменён более поздним и в отчётах не учитывается. "), successor),
    later && !later.error && notice("busy", t("The file is being read again.", "Файл распознаётся заново.")),
    later?.error && notice("warn", t("Reading it again failed; the earlier result stands.", "Повторное распознавание не удалось; действует прежний результат."), findingList([later.error], "warn")),
    findingList(warnings, "warn"),
  ];
}

function documentPanel(report, hasPredecessor) {
  const toRow = (finding) => finding.row_number && h("a", { href: links.document(report.id, finding.row_number) }, t("Show the row", "Показать строку"));
  return h(
    "div.panel.document",
    h(
      "div.toolbar",
      h("a.strong", { href: links.document(report.id) }, documentName(report)),
      documentBadges(report),
      h("span.spacer"),
      hasPredecessor && h("a", { href: links.changes(report.id) }, t("What changed", "Что изменилось")),
      h("span.muted", [report.locator && `${t("sheet", "лист")} «${report.locator}»`, rowsCounted(report.entry_count)].filter(Boolean).join(" · ")),
    ),
    findingList([...report.warnings, ...report.checks], "warn", toRow),
  );
}

async function remove(file) {
  const effect = t(`«${file.name}» and its rows will leave every report. This cannot be undone.`, `Файл «${file.name}» и его строки исчезнут из всех отчётов. Отменить это нельзя.`);
  if (!(await ask(t("Delete the file?", "Удалить файл?"), h("p", effect), t("Delete", "Удалить"), { kind: "danger" }))) return;
  await send("DELETE", `/files/${file.id}`);
  toast("good", t(`«${file.name}» is deleted.`, `Файл «${file.name}» удалён.`));
  location.replace(links.company(file.legal_entity_id));
}
