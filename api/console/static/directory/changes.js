// Changing the directory: companies, aliases and links. Each change is first tried without being stored.
// If it would not simply do what it says, the dialog shows why, and the user decides again.

import { fill, h } from "../dom.js";
import { t, whole, wording } from "../language.js";
import { announceChange } from "../live.js";
import { allCompanies } from "../names.js";
import { ask, checkField } from "../parts/dialogs.js";
import { findingList, notice, toast } from "../parts/notices.js";
import { documentTable, showRefused } from "../parts/review.js";
import { day } from "../periods.js";
import { call, post, Problem } from "../rest.js";

const isSigned = (report) => report.signed_for.length > 0;

/**
 * `request(values)` gives `[method, path, body, query]` from the dialog's fields, and `done(answer)` says what was done.
 * With `settled`, there is nothing to fill in, and the effect is shown from the start. `undo()` is offered afterwards.
 * The other options are those of `ask`. Resolves to the server's answer, or to null.
 */
export async function changeDirectory(title, content, verb, { request, done, settled = false, undo, ...options }) {
  const preview = h("div.stack.preview", { hidden: true, role: "status" });
  const perform = ([method, path, body, query], more) => call(method, path, body, { ...query, ...more });
  let shown = null;

  /** Returns whether there is something that the user has not yet seen. */
  async function tryOut(values) {
    const { effect } = await perform(request(values), { dry_run: true });
    const seen = JSON.stringify([request(values), effect.findings, effect.frozen]);
    if (seen === shown) return false;
    shown = seen;
    preview.hidden = !effect.findings.length && !effect.frozen.length;
    fill(preview, describe(effect), !settled && h("p.muted", t(`Nothing has changed yet. Press «${verb}» again to go on.`, `Пока ничего не изменено. Чтобы продолжить, нажмите «${verb}» ещё раз.`)));
    return !preview.hidden;
  }

  async function submit(values) {
    if (await tryOut(values)) return false;
    return { answer: await perform(request(values)), reopen: Boolean(values.reopen) };
  }

  await allCompanies();
  if (settled) await tryOut({});
  const result = await ask(title, [content, preview], verb, { ...options, submit });
  if (!result) return null;
  const { answer, reopen } = result;
  await allCompanies();
  const reopened = reopen ? await reopenAll(answer.effect.frozen.filter((report) => !isSigned(report)), done(answer)) : 0;
  report(done(answer), answer.effect, reopened, undo);
  announceChange();
  return answer;
}

function describe({ findings, frozen }) {
  const standing = (report) => (isSigned(report) ? t(`Signed for ${day(report.signed_for[0])}`, `Подписан за ${day(report.signed_for[0])}`) : t("Confirmed", "Подтверждён"));
  return [
    findingList(findings, "warn"),
    frozen.length > 0 && [
      notice("warn", t("These documents are frozen, so the change will not reach their rows.", "Эти документы зафиксированы, поэтому их строк изменение не коснётся.")),
      documentTable(frozen, [t("Status", "Статус"), standing, "tight"]),
      !frozen.every(isSigned) && checkField(t("Reopen the confirmed ones, so that they follow", "Снять с них подтверждение, чтобы изменение подействовало"), "reopen"),
    ],
  ];
}

/** Returns how many were reopened. */
async function reopenAll(reports, reason) {
  const refused = new Map();
  for (const { id } of reports) {
    await post(`/documents/${id}/reopen`, { reason: reason.slice(0, 500) }).catch((problem) => {
      if (!(problem instanceof Problem)) throw problem;
      refused.set(id, problem.message);
    });
  }
  if (refused.size) showRefused(t("These were not reopened", "С этих документов подтверждение не снято"), reports, refused);
  return reports.length - refused.size;
}

/** Green only if the change did all that it says. */
function report(done, { documents, frozen, findings }, reopened, undo) {
  const fact = (count, label) => count > 0 && `${label}: ${whole(count)}.`;
  const facts = [
    done,
    fact(documents, t("Documents being linked again", "Пересчитывается документов")),
    fact(reopened, t("Reopened, to be confirmed again", "Снято подтверждений")),
    fact(frozen.length - reopened, t("Frozen, and left as they were", "Зафиксированы и остались прежними")),
    ...findings.map(wording),
  ];
  const offer = undo && [t("Undo", "Вернуть"), undo];
  toast(findings.length || frozen.length > reopened ? "warn" : "good", facts.filter(Boolean).join(" "), offer);
}
