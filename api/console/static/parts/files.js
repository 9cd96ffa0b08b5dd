// Files in a list, each with the reason for its status.

import { h } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { moment } from "../periods.js";
import { documentName } from "./headings.js";
import { badge, documentBadges, FILE_STATUSES } from "./statuses.js";
import { listTable } from "./tables.js";

const DOCUMENTS_LISTED = 8;

export const errorOf = (file) => file.job.error ?? { code: file.error_code, message: file.error_message };

/** What came of a file: its error, or its documents. */
export function outcomeOf(file) {
  if (file.status === "ERROR") return h("span.reason", wording(errorOf(file)));
  const line = (report) => h("li", h("a", { href: links.document(report.id) }, documentName(report)), " ", documentBadges(report));
  // In a long workbook, the sheets that need someone must not be the ones left out.
  const inDoubt = (report) => Number(report.status === "NEEDS_CHECK");
  const rest = file.documents.length - DOCUMENTS_LISTED;
  const reports = rest > 0 ? file.documents.toSorted((a, b) => inDoubt(b) - inDoubt(a)) : file.documents;
  return h("ul.documents", reports.slice(0, DOCUMENTS_LISTED).map(line), rest > 0 && h("li.muted", t(`and ${rest} more`, `и ещё ${rest}`)));
}

/** `companyName(id)` adds a column. `shownId` is the file whose card is open. */
export function fileTable(label, files, { companyName, shownId } = {}) {
  const name = (file) => (file.id === shownId ? h("strong", file.name) : h("a", { href: links.file(file.id) }, file.name));
  const columns = [
    companyName && [t("Company", "Организация"), (file) => companyName(file.legal_entity_id), "text"],
    [t("File", "Файл"), name, "text"],
    [t("Version", "Версия"), (file) => file.version_no, "amount"],
    [t("Uploaded", "Загружен"), (file) => moment(file.uploaded_at), "tight"],
    [t("Status", "Статус"), (file) => badge(FILE_STATUSES[file.status]), "tight"],
    [t("Result", "Результат"), outcomeOf, "text"],
  ];
  return listTable(label, columns, files);
}
