// A file's card: its status with the reasons, its documents, its versions.

import { h } from "../dom.js";
import { postingsCounted, rowsCounted, t, whole } from "../language.js";
import { links } from "../links.js";
import { announceChange } from "../live.js";
import { allCompanies } from "../names.js";
import { action } from "../parts/actions.js";
import { ask, dateField } from "../parts/dialogs.js";
import { errorOf, fileTable } from "../parts/files.js";
import { companyCrumb, documentName, factList, filterOf, heading, homeCrumb, isCard, section } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { findingList, notice, toast } from "../parts/notices.js";
import { region } from "../parts/region.js";
import { moveButton, wayBackButton } from "../parts/review.js";
import { badge, documentBadges, fileStatus, isUnfinished } from "../parts/statuses.js";
import { day, moment } from "../periods.js";
import { call, download, get, getAll, post } from "../rest.js";
import { may } from "../session.js";

export function filePage({ signal, ids: [id] }) {
  async function load() {
    const file = await get(`/files/${id}`);
    const [company, versions] = await Promise.all([get(`/legal-entities/${file.legal_entity_id}`), getAll(`/files/${id}/versions`)]);
    if (file.documents.some((report) => report.named_entity_id)) await allCompanies();
    return { file, company, versions: versions.items };
  }

  function draw({ file, company, versions }) {
    const replacing = new Set(versions.flatMap((each) => each.documents).map((report) => report.replaced_by_document_id));
    const kept = whyKept(file, replacing);
    const retry = () => post(`/files/${id}/retry`).then(page.reload);
    const actions = [
      may("editor") && file.status === "ERROR" && action("retry", t("Read again", "Распознать заново"), retry),
      h("a.button", { href: links.report("group/audit", null, { object: id }) }, t("History", "История")),
      action("original", [icon("download"), t("Original", "Исходный файл")], () => download(`/files/${id}/original`)),
      may("editor") && !kept && action("delete", t("Delete", "Удалить"), () => remove(file), "danger"),
      moveButton(file, "primary"),
    ];
    const versionsTitle = t("Versions", "Версии");
    return [
      heading(file.name, { crumbs: [homeCrumb, companyCrumb(company)], beside: badge(fileStatus(file)), actions }),
      factList([
        [t("Uploaded", "Загружен"), moment(file.uploaded_at)],
        [t("Version", "Версия"), file.version_no],
        [t("Size", "Размер"), `${whole(Math.ceil(file.size_bytes / 1024))} ${t("KB", "КБ")}`],
        [t("Expected to end on", "Ожидаемый конец периода"), expectedEnd(file)],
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

function expectedEnd(file) {
  const date = file.expected_period_end && day(file.expected_period_end);
  if (!may("editor")) return date;
  const title = t("Correct the expected date", "Изменить ожидаемую дату");
  async function correct() {
    const hint = t("A report that ends on another day waits for a check. Leave empty to take the report's own date.", "Ведомость с другой датой окончания ждёт проверки. Оставьте пустым, чтобы принять дату из ведомости.");
    const field = dateField(t("Last day of the period", "Последний день периода"), "expected_period_end", { value: file.expected_period_end }, hint);
    if (await ask(title, field, t("Save", "Сохранить"), { submit: (body) => call("PATCH", `/files/${file.id}`, body) })) announceChange();
  }
  return [date ?? t("any day", "любой"), " ", action("expected", [h("span", { "aria-hidden": "true" }, t("Change…", "Изменить…")), h("span.unseen", title)], correct, "link")];
}

function whyKept(file, replacing) {
  if (file.documents.some((report) => report.status === "CONFIRMED")) return t("it has a confirmed document; reopen that first", "есть подтверждённый документ; сначала снимите подтверждение");
  return file.documents.some((report) => replacing.has(report.id)) && t("it replaced an earlier file; withdraw its document instead", "он заменил более ранний файл; отзовите его документ");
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
      hasPredecessor && !isCard(report) && h("a", { href: links.changes(report.id) }, t("What changed", "Что изменилось")),
      wayBackButton(report, "link"),
      h("span.muted", [report.locator && `${t("sheet", "лист")} «${report.locator}»`, (isCard(report) ? postingsCounted : rowsCounted)(report.entry_count)].filter(Boolean).join(" · ")),
    ),
    report.filter && h("small", filterOf(report)),
    findingList([...report.warnings, ...report.checks], "warn", toRow),
  );
}

async function remove(file) {
  const effect = t(`«${file.name}» and its rows will leave every report. This cannot be undone.`, `Файл «${file.name}» и его строки исчезнут из всех отчётов. Отменить это нельзя.`);
  const submit = () => call("DELETE", `/files/${file.id}`);
  if (!(await ask(t("Delete the file?", "Удалить файл?"), h("p", effect), t("Delete", "Удалить"), { submit, kind: "danger" }))) return;
  toast("good", t(`«${file.name}» is deleted.`, `Файл «${file.name}» удалён.`));
  location.replace(links.company(file.legal_entity_id));
}
