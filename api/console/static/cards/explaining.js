// Turning unmatched items into an explanation of the pair's difference.
//
// An explanation holds each of its items' `reason` as a line, which is how an item is known to be explained.
// Its amount has no sign, so an item that pulls against the difference can only be explained together with others.

import { formatAmount, isZero, largestFirst, sum, unsigned } from "../amounts.js";
import { h } from "../dom.js";
import { t, wording } from "../language.js";
import { announceChange } from "../live.js";
import { action } from "../parts/actions.js";
import { ask } from "../parts/dialogs.js";
import { notice, toast } from "../parts/notices.js";
import { badge } from "../parts/statuses.js";
import { get, post } from "../rest.js";
import { may } from "../session.js";

const LONGEST_REASON = 2000;
const EXPLAINED = { tone: "plain", sign: "tick", label: t("Explained", "Объяснено") };
const EXPLAIN = t("Explain by this", "Объяснить этим");

const reasonsOf = (item) => [item.reason, item.reason_ru].map((reason) => reason.trim());
const reasonOf = (item) => t(...reasonsOf(item));
const inForce = (pair) => pair.explanations.filter((each) => !each.is_lapsed);
const amountOf = (items) => sum(items.map((item) => item.difference));

/** Of two items that read alike, one line explains one. */
function explainedAmong(items, pair) {
  const lines = inForce(pair).flatMap(({ reason }) => reason.split("\n"));
  const takeLine = (item) => {
    const index = lines.findIndex((line) => reasonsOf(item).includes(line));
    return index >= 0 && lines.splice(index, 1);
  };
  return new Set(items.filter(takeLine));
}

export class Explaining {
  constructor(trace, pair, isSigned) {
    const unmatched = trace.items.filter((item) => item.status !== "MATCHED");
    const isOpen = pair.status === "DIFFERENT" && pair.resolution !== "EXPLAINED";
    Object.assign(this, { trace, pair, unmatched, explained: explainedAmong(unmatched, pair) });
    this.isLocked = isOpen && may("editor") && isSigned;
    // The two are loaded apart, and for a moment may be of different books.
    const mayExplain = isOpen && may("editor") && !isSigned && trace.difference === pair.difference;
    this.open = mayExplain ? unmatched.filter((item) => item.difference !== null && !isZero(item.difference) && !this.covers(item)) : [];
  }

  covers(item) {
    return this.explained.has(item);
  }

  control(item) {
    if (this.covers(item)) return h("div", badge(EXPLAINED));
    if (!this.open.includes(item)) return null;
    if (!this.#fits([item])) return h("small", t("Not an explanation by itself: other amounts offset it.", "Отдельно расхождение не объясняет: перекрывается другими суммами."));
    return h("div", this.#button(`explain ${this.unmatched.indexOf(item)}`, EXPLAIN, [item]));
  }

  footer() {
    if (this.isLocked) return h("small", t("The period is signed, so nothing can be explained until it is reopened.", "Период подписан: объяснение можно добавить, только открыв его заново."));
    const { open } = this;
    if (open.length < 2 || !this.#fits(open) || open.map(reasonOf).join("\n").length > LONGEST_REASON) return null;
    const amount = formatAmount(unsigned(amountOf(open)));
    return h("div", this.#button("explain all", t(`Explain ${amount} by these ${open.length} together`, `Объяснить ${amount} всеми вместе (${open.length})`), open));
  }

  #fits(items) {
    const [amount, { difference, unexplained }] = [amountOf(items), this.pair];
    return !isZero(amount) && amount.startsWith("-") === difference.startsWith("-") && largestFirst(amount, unexplained) >= 0;
  }

  /** One click is enough, unless there is a doubt to be read first. */
  #button(key, label, items) {
    const amount = unsigned(amountOf(items));
    const ofItems = (reason) => this.unmatched.some((item) => reasonsOf(item).includes(reason));
    const twin = inForce(this.pair).find((each) => each.amount === amount && !ofItems(each.reason));
    const doubts = [
      ...new Set(items.filter((item) => !item.is_certain).map((item) => wording(item.note))),
      twin && t(`This amount is explained already, perhaps by the same document: «${twin.reason}».`, `Такая сумма уже объяснена, возможно, тем же документом: «${twin.reason}».`),
    ].filter(Boolean);
    const submit = () => this.#save(items, amount);
    const content = () => [h("ul.prose", items.map((item) => h("li", reasonOf(item)))), doubts.map((doubt) => notice("warn", doubt))];
    const work = doubts.length ? () => ask(t("Explain the difference by this?", "Объяснить расхождение этим?"), content(), t("Explain", "Объяснить"), { submit }) : submit;
    return action(key, doubts.length ? `${label}…` : label, work);
  }

  /** The page may be behind a first click, or a colleague's, so the pair is read again. */
  async #save(items, amount) {
    const query = { period_end: this.trace.period_end, entity_a_id: this.pair.entity_a_id, entity_b_id: this.pair.entity_b_id };
    try {
      const now = await get("/reconciliation/pair", query);
      const explained = explainedAmong(this.unmatched, now);
      if (items.some((item) => explained.has(item))) toast("warn", t("It is explained already.", "Это уже объяснено."));
      else if (now.a_balance !== this.pair.a_balance || now.b_balance !== this.pair.b_balance) toast("warn", t("The balances have just changed. Look at the postings again.", "Сальдо только что изменилось. Посмотрите проводки ещё раз."));
      else await post("/reconciliation/explanations", { ...query, amount, reason: items.map(reasonOf).join("\n") });
    } finally {
      announceChange();
    }
  }
}
