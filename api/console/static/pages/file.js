// A file's page: its status with the reasons, its documents, its versions.

import { staleWarning } from "../close/versions.js";
import { DIVISION, divisionOfFile } from "../directory/divisions.js";
import { h } from "../dom.js";
import { dotted, postingsCounted, rowsCounted, t, whole } from "../language.js";
import { links } from "../links.js";
import { companyOf, withNames } from "../names.js";
import { action } from "../parts/actions.js";
import { ask, askToChange } from "../parts/dialogs.js";
import { dateField } from "../parts/fields.js";
import { errorOf, fileTable } from "../parts/files.js";
import {
  companyCrumb,
  documentName,
  factList,
  filterNote,
  heading,
  homeCrumb,
  isCard,
  section,
  sheetOf,
} from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { findingList, notice, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { moveButton, wayBackButton } from "../parts/review.js";
import { badge, documentBadges, fileStatus, isUnfinished } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { del, download, get, getAll, patch, post } from "../rest.js";
import { may } from "../session.js";

/** @import { Loaded, Region } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

const VERSIONS = t("Versions", "Версии");
const CORRECT_DATE = t("Correct the expected date", "Изменить ожидаемую дату");

/** @param {Visit} visit */
export function filePage({ signal, ids: [id] }) {
  /** @type {Region} */
  const page = region(
    signal,
    () => load(id),
    (data) => draw(data, page.reload),
    ({ file }) => isUnfinished(file),
  );
  return page;
}

/** @param {string} id */
async function load(id) {
  const [file, versions] = await withNames(
    Promise.all([get("/files/{id}", { id }), getAll("/files/{id}/versions", { id })]),
  );
  const company = await companyOf(file.legal_entity_id);
  return { file, company, versions: versions.items };
}

/**
 * @param {Loaded<typeof load>} data
 * @param {() => void} reload
 */
function draw({ file, company, versions }, reload) {
  const { id } = file;
  const successors = new Set(
    versions.flatMap((each) => each.documents).map((report) => report.replaced_by_document_id),
  );
  const kept = whyKept(file, successors);
  const retry = () => post("/files/{id}/retry", { id }).then(reload);
  const saveOriginal = () => download("/files/{id}/original", { id });
  const actions = [
    may("editor") && file.status === "ERROR" && action("retry", t("Read again", "Распознать заново"), retry),
    h("a.button", { href: links.report("group/audit", null, { object: id }) }, t("History", "История")),
    action("original", [icon("download"), t("Original", "Исходный файл")], saveOriginal),
    may("editor") && !kept && action("delete", t("Delete", "Удалить"), () => remove(file), "danger"),
    moveButton(file, "primary"),
  ];
  const panels = file.documents.map((report) => documentPanel(report, successors.has(report.id)));
  return [
    heading(file.name, { crumbs: [homeCrumb, companyCrumb(company)], beside: badge(fileStatus(file)), actions }),
    factList([
      [t("Uploaded", "Загружен"), moment(file.uploaded_at)],
      [t("Version", "Версия"), file.version_no],
      [t("Size", "Размер"), `${whole(Math.ceil(file.size_bytes / 1024))} ${t("KB", "КБ")}`],
      [t("Expected to end on", "Ожидаемый конец периода"), expectedEnd(file)],
      [DIVISION, divisionOfFile(file, company)],
      [
        t("Read by", "Способ чтения"),
        file.job.pipeline === "ocr" && t("text recognition (OCR)", "распознавание текста (OCR)"),
      ],
      [t("Cannot be deleted", "Удалить нельзя"), may("editor") && kept],
    ]),
    reasons(file),
    panels.length > 0 && section(t("Documents", "Документы"), panels),
    versions.length > 1 && section(VERSIONS, fileTable(VERSIONS, versions, { shownId: id })),
  ];
}

/** @param {Api.StoredFile} file */
function expectedEnd(file) {
  const date = file.expected_period_end && day(file.expected_period_end);
  if (!may("editor")) return date;
  const label = [h("span", { "aria-hidden": "true" }, t("Change…", "Изменить…")), h("span.unseen", CORRECT_DATE)];
  return [date ?? t("any day", "любой"), " ", action("expected", label, () => correctDate(file), "link")];
}

/** @param {Api.StoredFile} file */
function correctDate({ id, expected_period_end: date }) {
  return askToChange({
    title: CORRECT_DATE,
    content: dateField(t("Last day of the period", "Последний день периода"), "expected_period_end", {
      value: date,
      hint: t(
        "A report that ends on another day waits for a check. Leave empty to take the report's own date.",
        "Ведомость с другой датой окончания ждёт проверки. Оставьте пустым, чтобы принять дату из ведомости.",
      ),
    }),
    verb: t("Save", "Сохранить"),
    submit: (answers) =>
      patch("/files/{id}", { id, body: { expected_period_end: answers.optional("expected_period_end") } }),
  });
}

/**
 * Why a file cannot be deleted, or null.
 * @param {Api.StoredFile} file
 * @param {Set<string | null>} successors the ids of the documents that have replaced another
 */
function whyKept({ documents }, successors) {
  if (documents.some((report) => report.status === "CONFIRMED")) {
    return t(
      "it has a confirmed document; reopen that first",
      "есть подтверждённый документ; сначала снимите подтверждение",
    );
  }
  if (documents.some((report) => successors.has(report.id))) {
    return t(
      "it replaced an earlier file; withdraw its document instead",
      "он заменил более ранний файл; отзовите его документ",
    );
  }
  return null;
}

/** @param {Api.StoredFile} file */
function reasons(file) {
  const onDocuments = new Set(file.documents.flatMap((report) => report.warnings).map(({ message }) => message));
  const warnings = [...file.job.warnings, ...file.job.mapping_warnings].filter(
    ({ message }) => !onDocuments.has(message),
  );
  const laterCloses = new Map(
    file.documents.flatMap((report) => report.later_closes).map((close) => [close.id, close]),
  );
  const inWork = t(
    "The file is in work. This page will show the outcome by itself.",
    "Файл в работе. Результат появится на этой странице сам.",
  );
  return [
    isUnfinished(file) && notice("busy", inWork),
    file.status === "ERROR" && findingList([errorOf(file)], "bad"),
    file.superseded_by_file_id && replacedBy(file.superseded_by_file_id),
    file.rerecognition && readingAgain(file.rerecognition),
    findingList(warnings, "warn"),
    staleWarning([...laterCloses.values()]),
  ];
}

/** @param {string} laterId */
function replacedBy(laterId) {
  const text = t(
    "A later file replaced this one, so no report counts it. ",
    "Файл заменён более поздним и в отчётах не учитывается. ",
  );
  return notice("past", text, h("a", { href: links.file(laterId) }, t("Open the later file", "Открыть новый файл")));
}

/** @param {Api.StoredFile["job"]} job */
function readingAgain({ error }) {
  if (!error) return notice("busy", t("The file is being read again.", "Файл распознаётся заново."));
  const text = t(
    "Reading it again failed; the earlier result stands.",
    "Повторное распознавание не удалось; действует прежний результат.",
  );
  return notice("warn", text, findingList([error], "warn"));
}

/**
 * @param {Api.Document} report
 * @param {boolean} hasPredecessor
 */
function documentPanel(report, hasPredecessor) {
  const { id } = report;
  const size = isCard(report) ? postingsCounted(report.entry_count) : rowsCounted(report.entry_count);
  const line = h(
    "div.toolbar",
    h("a.strong", { href: links.document(id) }, documentName(report)),
    documentBadges(report),
    h("span.spacer"),
    hasPredecessor && !isCard(report) && h("a", { href: links.changes(id) }, t("What changed", "Что изменилось")),
    wayBackButton(report, "link"),
    h("span.muted", dotted(sheetOf(report), size)),
  );
  const findings = findingList([...report.warnings, ...report.checks], "warn", ({ row_number: number }) =>
    number ? h("a", { href: links.document(id, number) }, t("Show the row", "Показать строку")) : null,
  );
  return h("div.panel.document", line, filterNote(report), findings);
}

/** @param {Api.StoredFile} file */
async function remove({ id, name, legal_entity_id: companyId }) {
  const effect = t(
    `«${name}» and its rows will leave every report. This cannot be undone.`,
    `Файл «${name}» и его строки исчезнут из всех отчётов. Отменить это нельзя.`,
  );
  const outcome = await ask({
    title: t("Delete the file?", "Удалить файл?"),
    content: h("p", effect),
    verb: t("Delete", "Удалить"),
    kind: "danger",
    submit: () => del("/files/{id}", { id }),
  });
  if (!outcome) return;
  toast("good", t(`«${name}» is deleted.`, `Файл «${name}» удалён.`));
  location.replace(links.company(companyId));
}
