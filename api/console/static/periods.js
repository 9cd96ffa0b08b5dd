// Dates and reporting periods. A date stays text, so that no time zone can move it.

import { t } from "./language.js";

const QUARTER_ENDS = ["03-31", "06-30", "09-30", "12-31"];
const MOMENT = new Intl.DateTimeFormat("ru", { dateStyle: "short", timeStyle: "short" });

/** Whether a text is a day of the calendar, as YYYY-MM-DD, on which a report could end. */
export const isDate = (text) => /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;

export const day = (date) => date.split("-").reverse().join(".");

/** In the reader's time zone. */
export const moment = (timestamp) => MOMENT.format(new Date(timestamp));

/** A period by its last day: "Q2 2026", or the date where it ends no quarter. */
export function periodName(end) {
  const [year, quarter] = [end.slice(0, 4), QUARTER_ENDS.indexOf(end.slice(5)) + 1];
  return quarter ? t(`Q${quarter} ${year}`, `${quarter} квартал ${year}`) : t(`To ${day(end)}`, `По ${day(end)}`);
}

export function periodOf(report) {
  if (!report.period_end) return t("period unknown", "период не определён");
  if (!report.period_quarter) return `${report.period_start ? day(report.period_start) : "…"} – ${day(report.period_end)}`;
  return periodName(report.period_end) + (report.is_cumulative ? t(", year to date", ", с начала года") : "");
}

/** The last day of the quarter that follows a date. */
export function nextQuarterEnd(date) {
  const end = QUARTER_ENDS.find((each) => each > date.slice(5));
  return end ? `${date.slice(0, 4)}-${end}` : `${Number(date.slice(0, 4)) + 1}-${QUARTER_ENDS[0]}`;
}
