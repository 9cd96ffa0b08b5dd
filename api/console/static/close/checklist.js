// The home page: the five steps of a close, and under them what still blocks it, by company.
// A step is green only if nothing was left unchecked.

import { addCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { allCompanies } from "../names.js";
import { noCompanies } from "../parts/companies.js";
import { confirmAllButton } from "../parts/confirm-all.js";
import { icon } from "../parts/icons.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { badge, status } from "../parts/statuses.js";
import { lookUp } from "../records.js";
import { get, getAll } from "../rest.js";
import { uploadButton } from "../uploads/choosing.js";
import { stepLink } from "./blockers.js";
import { deadlineNotice } from "./reminders.js";
import { approvalNotes, approveButton, signButton } from "./signing.js";
import { earlierVersions, signedPanel } from "./standing.js";
import { pointButtons, pointSections } from "./waivers.js";

/** @import { Loaded } from "../parts/region.js" */
/** @import { Status } from "../parts/statuses.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

export const POINTS_ASKED = 500;

/** @type {Record<Api.Step["step"], {title: string, aim: string}>} */
const STEPS = {
  collect: {
    title: t("Collect the reports", "Собрать ведомости"),
    aim: t("Every company must send what it owes.", "Каждая организация должна сдать всё, что от неё ожидается."),
  },
  check: {
    title: t("Check them", "Проверить"),
    aim: t(
      "The sheets must add up, agree with each other, and open where the last period closed.",
      "Ведомости должны сходиться, согласовываться между собой и начинаться с остатков прошлого периода.",
    ),
  },
  reconcile: {
    title: t("Reconcile the group", "Сверить расчёты внутри группы"),
    aim: t(
      "Each pair of companies must agree, or have its difference explained.",
      "Остатки каждой пары должны сойтись, иначе расхождение нужно объяснить.",
    ),
  },
  consolidate: {
    title: t("Consolidate", "Консолидировать"),
    aim: t(
      "The companies' books are added up, and what they owe each other is eliminated.",
      "Остатки организаций складываются, а взаимные расчёты исключаются.",
    ),
  },
  sign: {
    title: t("Sign", "Подписать"),
    aim: t(
      "Once the period is signed, its figures no longer change.",
      "После подписания цифры периода больше не меняются.",
    ),
  },
};
/** @type {Record<Api.Step["status"], Status>} */
const STATUSES = {
  DONE: status("good", "tick", t("Done", "Готово")),
  ATTENTION: status("warn", "warning", t("Has remarks", "Есть замечания")),
  BLOCKED: status("bad", "failure", t("Not done", "Не выполнено")),
  READY: status("busy", "right", t("Can be signed", "Можно подписывать")),
  HIDDEN: status("past", "lock", t("For those who see the whole group", "Для тех, кто видит всю группу")),
};
const WAITING = status("past", "clock", t("Waits for the other steps", "Ждёт предыдущих шагов"));
const UNFINISHED = status("past", "clock", t("Not all is checked", "Проверено не всё"));
const UNSEEN_PAIRS = t(
  " Pairs with a company that you do not see are not checked here.",
  " Пары с недоступными вам организациями здесь не проверяются.",
);

/** @param {Visit} visit */
export function checklistPage(visit) {
  return periodPage(visit, {
    title: t("Close", "Закрытие периода"),
    actions: () => uploadButton(),
    body: (period, signal) => region(signal, () => load(period, signal), draw, hasFileInWork),
  });
}

/**
 * @param {string} period
 * @param {AbortSignal} signal
 */
async function load(period, signal) {
  const [checklist, closes, held, companies, settings] = await Promise.all([
    get("/checklist", { period_end: period, limit: POINTS_ASKED }, signal),
    getAll("/closes", { period_end: period }),
    getAll("/documents", { held_for: period }),
    allCompanies(),
    get("/reconciliation/settings", {}, signal),
  ]);
  const hasCompanies = companies.length > 0;
  return { checklist, closes: closes.items, held: held.items, hasCompanies, takesTwo: settings.second_person };
}

/**
 * A file in work ends without news for those who cannot see it.
 * @param {{checklist: Api.Checklist}} data
 */
export function hasFileInWork({ checklist }) {
  const blockers = checklist.steps.flatMap((step) => step.blockers);
  return blockers.some(({ code }) => code === "FILE_IN_WORK");
}

/** @param {Loaded<typeof load>} data */
function draw({ checklist, closes, held, hasCompanies, takesTwo }) {
  if (!hasCompanies) return noCompanies(addCompanyButton());
  const steps = checklist.steps.map((step, index) => stepItem(step, index + 1, checklist, takesTwo));
  const { close } = checklist;
  return [
    close && signedPanel(close, close.status === "SIGNED" ? held : []),
    deadlineNotice(checklist),
    h("ol.steps.panel", steps),
    approvalNotes(checklist),
    pointSections(checklist, { buttons: pointButtons(checklist) }),
    earlierVersions(closes.filter((each) => each.status !== "SIGNED")),
  ];
}

/**
 * @param {Api.Step} step
 * @returns {Status}
 */
export function stepStatus(step) {
  if (step.step === "sign" && step.status === "BLOCKED" && !step.blocker_count) return WAITING;
  const shown = STATUSES[step.status];
  const count = lookUp({ BLOCKED: step.blocker_count, ATTENTION: step.remark_count + step.waived_count }, step.status);
  if (step.status === "ATTENTION" && step.step !== "sign" && !count) return UNFINISHED;
  return count ? { ...shown, label: `${shown.label}: ${whole(count)}` } : shown;
}

/**
 * @param {Api.Step} step
 * @param {number} number
 * @param {Api.Checklist} checklist
 * @param {boolean} takesTwo the group has the setting for a second person
 */
function stepItem(step, number, checklist, takesTwo) {
  const { title, aim } = STEPS[step.step];
  const period = checklist.period_end;
  const shown = stepStatus(step);
  const isOfBranch = step.step === "reconcile" && checklist.steps.some((each) => each.status === "HIDDEN");
  const page = step.status !== "HIDDEN" && stepLink(step.step, period);
  const buttons = !checklist.close && [
    step.step === "check" && confirmAllButton(period),
    step.step === "sign" && [takesTwo && approveButton(checklist), signButton(checklist)],
  ];
  return h(
    "li.step",
    { class: shown.tone, "aria-label": title },
    h("span.mark", { "aria-hidden": "true" }, step.status === "DONE" ? icon("tick") : number),
    h("h2", page ? h("a", { href: page.href, title: page.label }, title) : title),
    h("div.state", badge(shown), h("small", aim, isOfBranch && UNSEEN_PAIRS), h("div.actions", buttons)),
  );
}
