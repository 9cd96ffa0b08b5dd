// One signed version of a period: who signed what, in spite of what, and how it differs from the version before.

import { h } from "../dom.js";
import { joined, t } from "../language.js";
import { links } from "../links.js";
import { nameOf, withNames } from "../names.js";
import { COMPANY } from "../parts/companies.js";
import { documentName, factList, filterNote, heading, section } from "../parts/headings.js";
import { findingList, notice } from "../parts/notices.js";
import { pagedRegion } from "../parts/paging.js";
import { region } from "../parts/region.js";
import { badge } from "../parts/statuses.js";
import { listSection } from "../parts/tables.js";
import { moment, periodName } from "../periods.js";
import { get } from "../rest.js";
import { pointsByCompany } from "./blockers.js";
import { changedFigures } from "./differences.js";
import { packButton, reopenButton } from "./standing.js";
import { closeStatus, versionName } from "./versions.js";

/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Got<"/closes/{id}/changes">} Changes */
/** @typedef {Api.ItemOf<"/closes/{id}/documents">} SignedDocument */

/** @param {Visit} visit */
export function closePage({ signal, ids: [id] }) {
  const params = () => ({ id });
  const documents = pagedRegion(signal, "/closes/{id}/documents", params, ({ items }) =>
    signedDocuments(t("Documents", "Документы"), items),
  );

  async function load() {
    const close = await withNames(get("/closes/{id}", { id }));
    const changes = close.version > 1 && (await get("/closes/{id}/changes", { id }, signal));
    return { close, changes };
  }

  return region(signal, load, ({ close, changes }) => [signature(close), changes && comparison(changes), documents]);
}

/** @param {Api.Close} close */
function signature(close) {
  const period = close.period_end;
  /** @type {(title: string, points: Api.Blocker[]) => HTMLElement | false} */
  const kept = (title, points) =>
    points.length > 0 && section(title, pointsByCompany(points, { key: title, tone: "warn", period }));
  const waived = close.blockers.map((blocker, index) => ({ ...blocker, waiver: close.waivers[index] }));
  const pages = links.report("", period, { version: close.version });
  return [
    heading(`${periodName(period)}, ${versionName(close).toLowerCase()}`, {
      crumbs: [{ label: t("Close", "Закрытие"), href: links.report("", period) }],
      beside: badge(closeStatus(close)),
      actions: [
        h("a.button", { href: pages }, t("Open its reports", "Открыть её отчёты")),
        packButton(close),
        reopenButton(close),
      ],
    }),
    factList([
      [t("Signed", "Подписан"), `${moment(close.signed_at)}, ${close.signed_by_email}`],
      [t("Approved", "Согласован"), close.approved_by_email],
      [t("Reason", "Причина"), close.reason],
      [
        t("Reopened", "Открыт заново"),
        close.reopened_at && joined(", ", moment(close.reopened_at), close.reopened_by_email),
      ],
      [t("Why it was reopened", "Причина открытия"), close.reopen_reason],
      [t("SHA-256 of what was signed", "SHA-256 подписанных данных"), close.digest],
    ]),
    findingList(close.stale_because, "warn"),
    kept(t("Signed in spite of", "Подписан, несмотря на"), waived),
    kept(t("Remarks at the time", "Замечания на момент подписания"), close.remarks),
  ];
}

/**
 * @param {string} title
 * @param {SignedDocument[]} reports
 */
function signedDocuments(title, reports) {
  /** @param {SignedDocument} report */
  function link(report) {
    const name = documentName({ ...report, osv_account_code: report.account });
    return [h("a", { href: links.document(report.document_id) }, name), filterNote(report)];
  }
  return listSection(title, reports, [
    { title: COMPANY, kind: "text", cell: (report) => nameOf(report.legal_entity_id) },
    { title: t("Document", "Документ"), kind: "text", cell: link },
    { title: t("File", "Файл"), kind: "text", cell: (report) => report.file_name },
  ]);
}

/** @param {Changes} changes */
function comparison(changes) {
  const parts = [
    ...changedFigures(changes),
    signedDocuments(t("Documents that came in", "Добавленные документы"), changes.documents_added),
    signedDocuments(t("Documents that left", "Исключённые документы"), changes.documents_removed),
    signedDocuments(
      t("Documents whose rows were linked anew", "Документы с заново связанными строками"),
      changes.documents_remapped,
    ),
    adjustmentList(t("Adjustments added", "Добавленные корректировки"), changes.adjustments_added),
    adjustmentList(t("Adjustments removed", "Удалённые корректировки"), changes.adjustments_removed),
  ];
  const verdict = parts.some(Boolean)
    ? t("Below is what changed since: ", "Ниже — отличия от прежней версии: ")
    : t("No figure or document changed since: ", "Цифры и документы те же, что в прежней версии: ");
  const earlier = h("a", { href: links.close(changes.before.id) }, versionName(changes.before));
  return [notice("past", verdict, earlier), parts];
}

/**
 * @param {string} title
 * @param {Api.Adjustment[]} adjustments
 */
function adjustmentList(title, adjustments) {
  return listSection(title, adjustments, [
    { title: t("Adjustment", "Корректировка"), kind: "text", cell: (each) => each.description },
    { title: t("Author", "Автор"), kind: "tight", cell: (each) => each.author },
  ]);
}
