// Russian or English. Each text is written in both, where it is used.

const KEY = "oborotka.language";
const wanted = [localStorage.getItem(KEY), ...navigator.languages].map((tag) => tag?.slice(0, 2));

export const language = wanted.find((code) => code === "ru" || code === "en") ?? "en";

export const t = (english, russian) => (language === "ru" ? russian : english);

const INDICATORS = {
  BU: t("Book", "БУ"),
  NU: t("Tax", "НУ"),
  SUM: t("Sum", "Сумма"),
  QTY: t("Qty", "Кол."),
  CUR: t("Cur.", "Вал."),
  PR: t("Perm.", "ПР"),
  VR: t("Temp.", "ВР"),
  "BU-NU": t("B−T", "БУ−НУ"),
  CONTROL: t("Ctrl", "Контр."),
};

export const indicatorName = (dataType) => (Object.hasOwn(INDICATORS, dataType) ? INDICATORS[dataType] : dataType);

/** The text of a finding or an error. An amount in it stays on one line, and a row's indicator gets its name. */
export const wording = (finding) =>
  t(finding.message, finding.message_ru ?? finding.message)
    .replace(/(?<=\d) (?=\d{3}(?!\d))/g, "\u00a0")
    .replace(/(?<=[\s(])-(?=\d)/g, "−")
    .replace(/(?<=, )[A-Z-]{2,7}(?=\): )/, indicatorName);

const plurals = new Intl.PluralRules(language);

export const whole = (number) => number.toLocaleString("ru");

/** `counted(5, ["row", "rows"], ["строка", "строки", "строк"])` */
export function counted(number, english, russian) {
  const forms = t(english, russian);
  return `${whole(number)} ${forms[["one", "few"].indexOf(plurals.select(number))] ?? forms.at(-1)}`;
}

export const rowsCounted = (number) => counted(number, ["row", "rows"], ["строка", "строки", "строк"]);

export const postingsCounted = (number) => counted(number, ["posting", "postings"], ["проводка", "проводки", "проводок"]);

/** The form in which a search compares texts. */
export const searchable = (text) => text.toLowerCase().replaceAll("ё", "е").replace(/\s+/g, " ").trim();

export function switchLanguage() {
  localStorage.setItem(KEY, t("ru", "en"));
  location.reload();
}
