// The estimates that wait to be accepted, and the figures that people have entered in their place.

import { isZero } from "../amounts.js";
import { consolidationFrame, loadConsolidation } from "../close/consolidation.js";
import { fill, h } from "../dom.js";
import { dotted, t, whole, wording } from "../language.js";
import { action } from "../parts/actions.js";
import { askToChange } from "../parts/dialogs.js";
import { textField } from "../parts/fields.js";
import { factList, section } from "../parts/headings.js";
import { findingList } from "../parts/notices.js";
import { paged } from "../parts/paging.js";
import { region } from "../parts/region.js";
import { day, moment, yearEndBefore } from "../periods.js";
import { del, get, getAll, patch } from "../rest.js";
import { may } from "../session.js";
import { askForFigures, estimateButton, FORMS, pairOf, saveFigures, shownValue } from "./estimate-form.js";
import { asPercent, plainNumber, typedNumber } from "./numbers.js";

/** @import { Loaded, Region } from "../parts/region.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */
/** @import { Draft } from "./estimate-form.js" */

/** @typedef {Api.ItemOf<"/group-sales" | "/group-stock" | "/group-leases" | "/group-assets">} Entered */

const TAX = t("Deferred tax on unrealised profit", "Отложенный налог с нереализованной прибыли");
const EDIT = t("Edit…", "Изменить…");

/** @param {Visit} visit */
export function estimatesPage(visit) {
  return consolidationFrame(visit, (period, signal) => {
    /** @type {Region} */
    const content = region(
      signal,
      () => load(period, signal),
      (figures) => draw(figures, content.redraw),
    );
    return { content };
  });
}

/**
 * Last year's closing stock is among them, since this year releases its profit.
 * @param {string} period
 * @param {AbortSignal} signal
 */
async function load(period, signal) {
  const params = { period_end: period };
  const [consolidation, settings, ...lists] = await Promise.all([
    loadConsolidation(period, signal),
    get("/reconciliation/settings", {}, signal),
    getAll("/group-sales", params),
    getAll("/group-stock", params),
    getAll("/group-stock", { period_end: yearEndBefore(period) }),
    getAll("/group-leases", params),
    getAll("/group-assets", params),
  ]);
  /** @type {Entered[]} */
  const entered = [];
  for (const list of lists) entered.push(...list.items);
  const waiting = consolidation.findings.filter((finding) => finding.estimate);
  return {
    period,
    waiting,
    // The server lists the largest estimates, and counts the others in a finding about no company.
    unlisted: consolidation.findings.filter(
      (each) => /^GROUP_(SALES|STOCK)_UNKNOWN$/.test(each.code) && !each.legal_entity_id,
    ),
    entered,
    taxPercent: settings.deferred_tax_percent,
    isSigned: Boolean(consolidation.basis),
  };
}

/**
 * @param {Loaded<typeof load>} figures
 * @param {() => void} redraw
 */
function draw({ period, waiting, unlisted, entered, taxPercent, isSigned }, redraw) {
  const mayEdit = may("editor") && !isSigned;
  const none = h("p.muted", t("No estimate waits.", "Оценок, ожидающих решения, нет."));
  const buttons = mayEdit && [
    action("stock", t("Enter stock…", "Ввести запасы…"), () => askForFigures({ kind: "stock", period_end: period })),
    action("asset", t("Enter an asset…", "Ввести актив…"), () => askForFigures({ kind: "assets" })),
  ];
  const nothing = h("p.muted", t("Nothing is entered for this period.", "За этот период ничего не введено."));
  return [
    section(
      t("Not yet accepted", "Ещё не приняты"),
      findingList(waiting, "warn", (finding) => mayEdit && estimateButton(finding, "link")) ?? none,
      findingList(unlisted, "warn"),
      mayEdit && waiting.length > 1 && h("div.toolbar", acceptAllButton(waiting, unlisted)),
    ),
    section(
      t("Entered", "Введено"),
      entered.length ? paged(entered, (page) => page.map((each) => enteredPanel(each, mayEdit)), redraw) : nothing,
      h("div.toolbar", buttons),
    ),
    !isSigned && taxSection(taxPercent),
  ];
}

/**
 * It accepts those that the dialog lists. After a refusal it can be pressed again, since saving twice changes nothing.
 * @param {Api.Consolidation["findings"]} waiting
 * @param {Api.Consolidation["findings"]} unlisted tell how many more there are
 */
function acceptAllButton(waiting, unlisted) {
  const count = whole(waiting.length);
  const [title, done] = unlisted.length
    ? [
        t(`Accept the ${count} estimates listed`, `Принять показанные оценки: ${count}`),
        t(
          `Estimates accepted: ${count}. The next ones wait on this page.`,
          `Принято оценок: ${count}. Следующие ждут на этой странице.`,
        ),
      ]
    : [t("Accept all the estimates", "Принять все оценки"), t("The estimates are accepted.", "Оценки приняты.")];
  function ask() {
    const items = waiting.map((finding) => h("li", wording(finding)));
    const progress = h("p.muted", { role: "status" });
    async function submit() {
      for (const [index, { estimate }] of waiting.entries()) {
        fill(progress, `${whole(index + 1)} ${t("of", "из")} ${whole(waiting.length)}`);
        if (estimate) await saveFigures(estimate);
      }
    }
    const content = [findingList(unlisted, "warn"), h("div.scroller", h("ul.prose", items)), progress];
    return askToChange({ title, content, verb: t("Accept", "Принять"), wide: true, submit, done });
  }
  return action("accept all", `${title}…`, ask);
}

/**
 * @param {Entered} entered
 * @param {boolean} mayEdit
 */
function enteredPanel(entered, mayEdit) {
  /** @type {Draft} */
  const figures = entered;
  const { title, fields } = FORMS[entered.kind];
  const name = dotted(title, pairOf(figures), "period_end" in entered && day(entered.period_end));
  /** @type {[string, string][]} */
  const facts = [];
  for (const [key, field] of Object.entries(fields)) {
    const value = String(figures[key] ?? "");
    if (value && !(entered.kind === "sales" && isZero(value))) facts.push([field.label, shownValue(field, value)]);
  }
  const buttons = mayEdit && [
    action(`edit ${entered.id}`, EDIT, () => askForFigures(figures), "link"),
    action(`remove ${entered.id}`, t("Remove…", "Удалить…"), () => askToRemove(entered, name), "link"),
  ];
  return h(
    "article.panel.document",
    { "aria-label": name },
    h("strong", name),
    factList(facts),
    h("div.row-actions", h("small.spacer", dotted(entered.author, moment(entered.created_at))), buttons),
  );
}

/**
 * @param {Entered} entered
 * @param {string} title
 */
function askToRemove({ kind, id }, title) {
  const warning = t(
    "If the statements need these figures, they will wait for them again.",
    "Если эти данные нужны отчётности, она снова будет их ждать.",
  );
  return askToChange({
    title,
    content: h("p", warning),
    verb: t("Remove", "Удалить"),
    kind: "danger",
    submit: () => del(`/group-${kind}/{id}`, { id }),
  });
}

/** @param {string} percent */
function taxSection(percent) {
  const edit = () =>
    askToChange({
      title: TAX,
      content: textField(t("Rate, %", "Ставка, %"), "deferred_tax_percent", {
        value: plainNumber(percent),
        required: true,
      }),
      verb: t("Save", "Сохранить"),
      submit(answers) {
        const body = { deferred_tax_percent: typedNumber(answers, "deferred_tax_percent") ?? "" };
        return patch("/reconciliation/settings", { body });
      },
    });
  const about = t("It holds for every period that is not signed.", "Действует для всех неподписанных периодов.");
  const line = [
    h("strong", asPercent(percent)),
    h("span.muted.spacer", about),
    may("admin") && action("tax", EDIT, edit),
  ];
  return section(TAX, h("div.panel.document", h("div.toolbar", line)));
}
