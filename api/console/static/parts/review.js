// What an editor decides about a document, and the way back from each decision.

import { h } from "../dom.js";
import { counted, t, whole, wording } from "../language.js";
import { links } from "../links.js";
import { announceChange } from "../live.js";
import { allCompanies, nameOf } from "../names.js";
import { getAll, post } from "../rest.js";
import { may } from "../session.js";
import { followInstead } from "../uploads/queue.js";
import { action } from "./actions.js";
import { ask, reasonField } from "./dialogs.js";
import { documentName, filterOf } from "./headings.js";
import { notice, toast } from "./notices.js";
import { listTable } from "./tables.js";

const CONFIRMED_AT_ONCE = 500;
const STEPS = {
  reopen: {
    verb: t("Reopen", "Снять подтверждение"),
    question: t("Take the confirmation back?", "Снять подтверждение?"),
    effect: t("Its rows are linked again under today's companies, aliases and links, and it will need confirming again.", "Строки будут заново связаны по нынешнему справочнику, и документ нужно будет подтвердить ещё раз."),
    done: t("The document is reopened.", "Подтверждение снято."),
  },
  withdraw: {
    verb: t("Withdraw", "Отозвать"),
    question: t("Withdraw the document?", "Отозвать документ?"),
    effect: t("It leaves every report, and the version before it, if there is one, counts again. You can restore it later.", "Он исчезнет из всех отчётов, а предыдущая версия, если она есть, снова станет действующей. Документ можно будет вернуть."),
    done: t("The document is withdrawn.", "Документ отозван."),
  },
  restore: {
    verb: t("Restore", "Вернуть"),
    question: t("Restore the document?", "Вернуть документ?"),
    effect: t("It takes its place among the versions again, by the time of its upload.", "Он снова займёт своё место среди версий, по времени загрузки."),
    done: t("The document is restored.", "Документ возвращён."),
  },
};

export const documentsCounted = (number) => counted(number, ["document", "documents"], ["документ", "документа", "документов"]);

function announce(tone, text) {
  toast(tone, text);
  announceChange();
}

/** The one way back that is open from where the document stands: reopen, restore or withdraw. */
export function wayBackButton(report, kind) {
  if (!may("editor") || report.signed_for.length) return null;
  const name = report.withdrawn_at ? "restore" : report.status === "CONFIRMED" ? "reopen" : "withdraw";
  const { verb, question, effect, done } = STEPS[name];
  async function step() {
    const submit = (body) => post(`/documents/${report.id}/${name}`, body);
    if (await ask(question, [h("p", h("strong", documentName(report)), ". ", effect), reasonField()], verb, { submit })) announce("good", done);
  }
  return action(`${name} ${report.id}`, `${verb}…`, step, kind);
}

export function confirmButton(report) {
  if (!may("editor") || report.status === "CONFIRMED" || report.replaced_by_document_id || report.withdrawn_at || report.held_for) return null;
  const verb = t("Confirm", "Подтвердить");
  const remarks = report.checks.length + report.warnings.length;
  const submit = () =>
    post(`/documents/${report.id}/confirm`, undefined, { if_current: true }).catch((problem) => {
      const newer = problem.detail?.document_id;
      problem.offer = newer && h("a", { href: links.document(newer) }, t("Open the new version", "Открыть новую версию"));
      throw problem;
    });
  async function confirm() {
    const content = [
      h("p", t("Its rows will be frozen and its file can no longer be deleted, until someone reopens it.", "Строки будут зафиксированы, а файл нельзя будет удалить, пока подтверждение не снимут.")),
      report.is_waiting && notice("warn", t("It is not counted now. Once confirmed it is, in place of any earlier version.", "Сейчас он не учитывается. После подтверждения он войдёт в отчёты вместо прежней версии, если она есть.")),
      remarks > 0 && notice("warn", t(`Remarks that you accept by confirming: ${remarks}.`, `Замечаний, которые вы принимаете: ${remarks}.`)),
    ];
    if (await ask(t("Confirm the document?", "Подтвердить документ?"), content, verb, { submit })) announce("good", t("The document is confirmed.", "Документ подтверждён."));
  }
  return action("confirm", verb, confirm, "primary");
}

/** For a file whose every sheet names one other company: sends it there. */
export function moveButton(file, kind) {
  const named = new Set(file.documents.map((report) => report.named_entity_id));
  const [companyId] = named;
  if (!may("editor") || named.size !== 1 || !nameOf(companyId) || file.documents.some((report) => report.status === "CONFIRMED")) return null;
  async function move() {
    const moved = await post(`/files/${file.id}/move`, { legal_entity_id: companyId });
    followInstead(file.id, moved);
    announce("good", t(`«${file.name}» is now with ${nameOf(companyId)}.`, `Файл «${file.name}» передан организации ${nameOf(companyId)}.`));
    if ([file, ...file.documents].some(({ id }) => location.hash.includes(id))) location.replace(links.file(moved.id));
  }
  return action(`move ${file.id}`, t(`Send it to ${nameOf(companyId)}`, `Передать в ${nameOf(companyId)}`), move, kind);
}

/** Documents of any companies, each a link. `more` are further columns. */
export function documentTable(reports, ...more) {
  const columns = [
    [t("Company", "Организация"), (report) => nameOf(report.legal_entity_id), "text"],
    [t("Document", "Документ"), (report) => [h("a", { href: links.document(report.id) }, documentName(report)), report.filter && h("small", filterOf(report))], "text"],
  ];
  return listTable(t("Documents", "Документы"), [...columns, ...more], reports);
}

/** Confirms the current documents that have no remark. `query` narrows them by `period_end` and `legal_entity_id`. */
export function confirmAllButton(query, kind) {
  if (!may("editor")) return null;
  const title = t("Confirm all without remarks", "Подтвердить все без замечаний");
  async function confirmAll() {
    const [{ items }, companies] = await Promise.all([getAll("/documents", { ...query, status: "RECOGNIZED", is_current: true }), allCompanies()]);
    const own = Map.groupBy(items.filter((report) => !report.checks.length && !report.warnings.length), (report) => report.legal_entity_id);
    const reports = companies.flatMap(({ id }) => own.get(id) ?? []);
    if (!reports.length) return toast("warn", t("There is no unconfirmed document without remarks.", "Неподтверждённых документов без замечаний нет."));
    const effect = h("p", t("Their rows will be frozen. Documents with remarks are left for you to open.", "Их строки будут зафиксированы. Документы с замечаниями нужно открыть по одному."));
    const verb = `${t("Confirm", "Подтвердить")} ${documentsCounted(reports.length)}`;
    const refused = await ask(title, [effect, documentTable(reports)], verb, { wide: true, submit: () => confirmEach(reports) });
    if (!refused) return;
    const count = whole(reports.length - refused.size);
    announce(refused.size ? "warn" : "good", t(`Confirmed: ${count} of ${whole(reports.length)}.`, `Подтверждено: ${count} из ${whole(reports.length)}.`));
    if (refused.size) showRefused(t("These were not confirmed", "Эти документы не подтверждены"), reports, refused);
  }
  return action("confirm all", title, confirmAll, kind);
}

/** Returns why each refused document was refused, by its id. */
async function confirmEach(reports) {
  const reasons = new Map();
  for (let first = 0; first < reports.length; first += CONFIRMED_AT_ONCE) {
    const ids = reports.slice(first, first + CONFIRMED_AT_ONCE).map((report) => report.id);
    const { refused } = await post("/documents/confirm", { document_ids: ids, if_current: true });
    for (const refusal of refused) reasons.set(refusal.document_id, wording(refusal));
  }
  return reasons;
}

/** `reasons` has a text for the id of each document that a step failed on. */
export function showRefused(title, reports, reasons) {
  const why = [t("Why", "Причина"), (report) => reasons.get(report.id), "text"];
  return ask(title, documentTable(reports.filter((report) => reasons.has(report.id)), why), null, { wide: true });
}
