// The home page: the five steps of a close, each with what still blocks it. A step is green only if nothing was left unchecked.

import { addCompanyButton } from "../directory/company-form.js";
import { h } from "../dom.js";
import { t, whole } from "../language.js";
import { links } from "../links.js";
import { allCompanies } from "../names.js";
import { noCompanies } from "../parts/companies.js";
import { icon } from "../parts/icons.js";
import { periodPage } from "../parts/period-page.js";
import { region } from "../parts/region.js";
import { confirmAllButton } from "../parts/review.js";
import { badge } from "../parts/statuses.js";
import { get, getAll } from "../rest.js";
import { may } from "../session.js";
import { uploadButton } from "../uploads/choosing.js";
import { blockerList, STEP_PAGES } from "./blockers.js";
import { earlierVersions, signButton, signedPanel } from "./signing.js";

const STEPS = {
  collect: [t("Collect the reports", "Собрать ведомости"), t("Every company must send what it owes.", "Каждая организация должна сдать всё, что от неё ожидается."), t("Completeness", "Комплектность")],
  check: [t("Check them", "Проверить"), t("The sheets must add up, agree with each other, and open where the last period closed.", "Ведомости должны сходиться, согласовываться между собой и начинаться с остатков прошлого периода."), t("Continuity", "Перенос остатков")],
  reconcile: [t("Reconcile the group", "Сверить расчёты внутри группы"), t("Each pair of companies must agree, or have its difference explained.", "Остатки каждой пары должны сойтись, иначе расхождение нужно объяснить."), t("Reconciliation", "Сверка ВГО")],
  consolidate: [t("Consolidate", "Консолидировать"), t("The companies' books are added up, and what they owe each other is eliminated.", "Остатки организаций складываются, а взаимные расчёты исключаются."), t("Consolidation", "Консолидация")],
  sign: [t("Sign", "Подписать"), t("An admin signs the period, and its figures no longer change.", "Администратор подписывает период, и его цифры больше не меняются.")],
};
const STATUSES = {
  DONE: { tone: "good", sign: "tick", label: t("Done", "Готово") },
  ATTENTION: { tone: "warn", sign: "warning", label: t("Has remarks", "Есть замечания") },
  BLOCKED: { tone: "bad", sign: "failure", label: t("Not done", "Не выполнено") },
  READY: { tone: "busy", sign: "right", label: t("Can be signed", "Можно подписывать") },
  HIDDEN: { tone: "past", sign: "lock", label: t("For those who see the whole group", "Для тех, кто видит всю группу") },
};
const WAITING = { tone: "past", sign: "clock", label: t("Waits for the steps above", "Ждёт предыдущих шагов") };

export const checklistPage = (visit) =>
  periodPage(visit, {
    title: t("Close", "Закрытие периода"),
    actions: () => may("editor") && uploadButton(),
    body,
  });

function body(period, signal) {
  async function load() {
    const query = { period_end: period };
    const [checklist, closes, held, companies] = await Promise.all([get("/checklist", query, signal), getAll("/closes", query), getAll("/documents", { held_for: period }), allCompanies()]);
    return { checklist, closes: closes.items, held: held.items, hasCompanies: companies.length > 0 };
  }

  function draw({ checklist, closes, held, hasCompanies }) {
    if (!hasCompanies) return noCompanies(addCompanyButton("primary"));
    return [
      checklist.close && signedPanel(checklist.close, held),
      h("ol.steps.panel", checklist.steps.map((step, index) => stepItem(step, index, checklist))),
      earlierVersions(closes.filter((close) => close.status !== "SIGNED")),
    ];
  }

  // A file in work ends without news for those who cannot see it.
  return region(signal, load, draw, ({ checklist }) => checklist.steps.some(({ blockers }) => blockers.some(({ code }) => code === "FILE_IN_WORK")));
}

function stepItem({ step, status, blockers, blocker_count: blocking, remarks, remark_count: remarked }, index, checklist) {
  const [title, aim, page] = STEPS[step];
  const period = checklist.period_end;
  const shown = step === "sign" && status === "BLOCKED" && !blocking ? WAITING : STATUSES[status];
  const count = status === "BLOCKED" ? blocking : status === "ATTENTION" && remarked;
  const isOfBranch = step === "reconcile" && checklist.steps.some((each) => each.status === "HIDDEN");
  const unseen = isOfBranch && t(" Pairs with a company that you do not see are not checked here.", " Пары с недоступными вам организациями здесь не проверяются.");
  const buttons = [
    step === "check" && !checklist.close && confirmAllButton({ period_end: period }),
    step === "sign" && !checklist.close && signButton(checklist),
    page && status !== "HIDDEN" && h("a.button", { href: links.report(STEP_PAGES[step], period) }, page, icon("right")),
  ];
  return h(
    `li.step.${shown.tone}`,
    { "aria-label": title },
    h("span.mark", { "aria-hidden": "true" }, status === "DONE" ? icon("tick") : index + 1),
    h(
      "div.stack",
      h("div.toolbar", h("div.spacer", h("div.title", h("h2", title), badge({ ...shown, label: count ? `${shown.label}: ${whole(count)}` : shown.label })), h("small", aim, unseen)), buttons),
      blockerList(`${step} blockers`, blockers, "bad", period, blocking),
      blockerList(`${step} remarks`, remarks, "warn", period, remarked),
    ),
  );
}
