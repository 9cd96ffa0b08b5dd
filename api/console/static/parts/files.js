// Files in a list, each with the reason for its status.

import { h } from "../dom.js";
import { t, wording } from "../language.js";
import { links } from "../links.js";
import { moment } from "../periods.js";
import { documentName, filterOf, isCard } from "./headings.js";
import { moveButton, wayBackButton } from "./review.js";
import { badge, documentBadges, fileStatus } from "./statuses.js";
import { listTable } from "./tables.js";

const DOCUMENTS_LISTED = 8;

export const errorOf = (file) => file.job.error ?? { code: file.error_code, message: file.error_message };

/** What came of a file: its error, or its documents and why one is not counted. With `offers`, a replacement is announced. */
export function outcomeOf(file, { offers = false } = {}) {
  if (file.status === "ERROR") return h("span.reason", wording(errorOf(file)));
  const line = (report) => {
    const leftOut = !report.counts && !report.replaced_by_document_id && !report.withdrawn_at;
    return h(
      "li",
      h("a", { href: links.document(report.id) }, documentName(report)),
      " ",
      documentBadges(report),
      report.filter && h("small", filterOf(report)),
      leftOut && h("small", report.warnings.map(wording).join(" ")),
      offers && report.counts && report.replaces_document_id && replacement(report),
    );
  };
  // In a long workbook, the sheets that need someone must not be the ones left out.
  const inDoubt = (report) => Number(report.status === "NEEDS_CHECK");
  const rest = file.documents.length - DOCUMENTS_LISTED;
  const reports = rest > 0 ? file.documents.toSorted((a, b) => inDoubt(b) - inDoubt(a)) : file.documents;
  const move = moveButton(file, "link");
  return h("ul.documents", reports.slice(0, DOCUMENTS_LISTED).map(line), rest > 0 && h("li.muted", t(`and ${rest} more`, `и ещё ${rest}`)), move && h("li", move));
}

const replacement = (report) =>
  h(
    "div.row-actions",
    h("strong", t("It replaced an earlier version.", "Заменил прежнюю версию.")),
    isCard(report) ? h("a", { href: links.document(report.replaces_document_id) }, t("Open the version before", "Открыть предыдущую версию")) : h("a", { href: links.changes(report.id) }, t("What changed", "Что изменилось")),
    wayBackButton(report, "link"),
  );

/** `companyName(id)` adds a column. `shownId` is the file whose card is open. */
export function fileTable(label, files, { companyName, shownId } = {}) {
  const name = (file) => (file.id === shownId ? h("strong", file.name) : h("a", { href: links.file(file.id) }, file.name));
  const columns = [
    companyName && [t("Company", "Организация"), (file) => companyName(file.legal_entity_id), "text"],
    [t("File", "Файл"), name, "text"],
    [t("Version", "Версия"), (file) => file.version_no, "amount"],
    [t("Uploaded", "Загружен"), (file) => moment(file.uploaded_at), "tight"],
    [t("Status", "Статус"), (file) => badge(fileStatus(file)), "tight"],
    [t("Result", "Результат"), (file) => outcomeOf(file), "outcomes"],
  ];
  return listTable(label, columns, files);
}
