// Signing a period and reopening it, and how a signed one is shown.

import { fill, h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { announceChange } from "../live.js";
import { action } from "../parts/actions.js";
import { ask, checkField, reasonField } from "../parts/dialogs.js";
import { section } from "../parts/headings.js";
import { icon } from "../parts/icons.js";
import { notice, toast } from "../parts/notices.js";
import { documentTable } from "../parts/review.js";
import { listTable } from "../parts/tables.js";
import { moment, periodName } from "../periods.js";
import { download, get, post } from "../rest.js";
import { may, seesWholeGroup } from "../session.js";
import { blockerList } from "./blockers.js";

/** The close that stands for this period, or null. */
export async function standingClose(period) {
  const { items } = await get("/closes", { period_end: period, limit: 1 });
  return items.find((close) => close.status === "SIGNED") ?? null;
}

export const versionName = (close) => t(`Version ${close.version}`, `Версия ${close.version}`);

export const packButton = (close) => action(`pack ${close.id}`, [icon("download"), t("Auditor's pack", "Пакет для аудитора")], () => download(`/closes/${close.id}/pack`));

export function signButton({ period_end: period, can_sign: ready, steps }) {
  if (!may("admin")) return null;
  async function sign() {
    const obstacles = h("div.stack");
    function showBlockers(blockers, total) {
      obstacles.hidden = !total;
      fill(obstacles, total > 0 && [
        blockerList("signing", blockers, "bad", period, total),
        checkField(t("Sign in spite of this. The list is kept with the signature.", "Подписать, несмотря на это. Список сохранится вместе с подписью."), "force", { required: true }),
        reasonField(),
      ]);
    }
    const sum = (name) => steps.reduce((total, step) => total + step[name], 0);
    const remarks = whole(sum("remark_count"));
    showBlockers(steps.flatMap((step) => step.blockers), sum("blocker_count"));
    const content = [
      h("p", t("Its documents and figures are recorded, and no longer change. A file that comes later waits until the period is reopened.", "Документы и цифры периода будут зафиксированы. Файлы, загруженные позже, будут ждать, пока период не откроют заново.")),
      sum("remark_count") > 0 && notice("warn", t(`Remarks that you accept by signing: ${remarks}.`, `Замечаний, которые вы принимаете: ${remarks}.`)),
      obstacles,
    ];
    const submit = ({ force, reason }) =>
      post("/closes", { period_end: period, force: Boolean(force), reason }).catch((problem) => {
        if (problem.detail?.blockers) showBlockers(problem.detail.blockers, problem.detail.blockers.length);
        throw problem;
      });
    if (!(await ask(t(`Sign ${periodName(period)}?`, `Подписать период: ${periodName(period)}?`), content, t("Sign", "Подписать"), { submit, wide: !ready }))) return;
    toast("good", t("The period is signed.", "Период подписан."));
    announceChange();
  }
  return action("sign", t("Sign the period…", "Подписать период…"), sign, ready ? "primary" : null);
}

export function reopenButton(close) {
  async function reopen() {
    const effect = h("p", t("The files that wait are let in, and the figures can change again. The signed version is kept, and the next one can be compared with it.", "Ожидающие файлы войдут в отчёты, и цифры снова смогут меняться. Подписанная версия сохранится, и следующую можно будет с ней сравнить."));
    const submit = (body) => post(`/closes/${close.id}/reopen`, body);
    if (!(await ask(t("Reopen the period?", "Открыть период заново?"), [effect, reasonField()], t("Reopen", "Открыть"), { submit, kind: "danger" }))) return;
    toast("good", t("The period is open again.", "Период снова открыт."));
    announceChange();
  }
  return may("admin") && close.status === "SIGNED" && action("reopen period", t("Reopen…", "Открыть заново…"), reopen);
}

/** `held` are the documents that came after it. */
export function signedPanel(close, held) {
  const accounts = (report) => (report.would_change ?? []).map((change) => change.account).join(", ");
  return [
    h(
      "div.panel.signed",
      { class: close.forced ? "warn" : "good" },
      icon("lock"),
      h(
        "div.spacer",
        h("h2", close.forced ? t("Signed with open points", "Подписан с оговорками") : t("The period is signed", "Период подписан")),
        h("p.muted", [close.signed_by_email, moment(close.signed_at), versionName(close), close.reason].filter(Boolean).join(" · ")),
      ),
      h("div.actions", seesWholeGroup() && [h("a.button", { href: links.close(close.id) }, t("What was signed", "Что подписано")), packButton(close)], reopenButton(close)),
    ),
    held.length > 0 &&
      section(t("Came after the signature, and wait", "Загружены после подписания и ждут"), documentTable(held, [t("Would change the accounts", "Изменит счета"), accounts, "text"])),
  ];
}

export function earlierVersions(closes) {
  if (!closes.length) return null;
  const title = t("Earlier signatures", "Прежние подписания");
  const columns = [
    [t("Version", "Версия"), (close) => h(seesWholeGroup() ? "a" : "span", { href: seesWholeGroup() && links.close(close.id) }, versionName(close)), "tight"],
    [t("Signed", "Подписан"), (close) => [moment(close.signed_at), h("small", close.signed_by_email)]],
    [t("Reopened", "Открыт заново"), (close) => [moment(close.reopened_at), h("small", close.reopened_by_email)]],
    [t("Reason", "Причина"), (close) => close.reopen_reason, "text"],
  ];
  return section(title, listTable(title, columns, closes));
}
