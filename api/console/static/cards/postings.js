// A posting in words, for a card's page and a pair's.

import { t } from "../language.js";
import { day } from "../periods.js";

const linesOf = (posting) => (posting.document ?? "").trim().split("\n");

/** Its document's kind, number and date, less the time of day. */
export const titleOf = (posting) => linesOf(posting)[0].trim().replace(/ \d\d?:\d\d:\d\d$/, "") || t("No document named", "Документ не указан");

/** What the card says of this one posting, under the title. */
export const contentOf = (posting) => linesOf(posting).slice(1).join(" · ");

export const dateOf = (posting) => (posting.date ? day(posting.date) : t("date unreadable", "дата не прочитана"));

export const accountsOf = (posting) => `${t("Dr", "Дт")}\u00a0${posting.debit_account ?? "—"} ${t("Cr", "Кт")}\u00a0${posting.credit_account ?? "—"}`;
