// The table of lines: which line takes which accounts. The server takes it whole or not at all.

import { h } from "../dom.js";
import { t } from "../language.js";
import { groupHeading } from "../pages/group.js";
import { action, exportButtons } from "../parts/actions.js";
import { askToChange } from "../parts/dialogs.js";
import { selectField, textField } from "../parts/fields.js";
import { importButton } from "../parts/importing.js";
import { region } from "../parts/region.js";
import { actionsTitle, listTable } from "../parts/tables.js";
import { lookUp } from "../records.js";
import { del, get, put, sendList } from "../rest.js";
import { may } from "../session.js";
import { LINE, lineTitle } from "./lines.js";

/** @import { Answers } from "../parts/answers.js" */
/** @import { Visit } from "../router.js" */
/** @import * as Api from "../types.js" */

/** @typedef {Api.Got<"/statement-lines">} TableOfLines */
/** @typedef {TableOfLines["lines"][number]} TableLine */

const TITLE = t("Lines of the statements", "Строки отчётности");
const ACCOUNTS = t("Accounts", "Счета");
const PART_OF = t("Part of", "Входит в");
const SAVING = { verb: t("Save", "Сохранить"), done: t("The table is saved.", "Таблица сохранена.") };
const NEW_LINE = { code: "", part_of: null, accounts: "", name: "", name_en: "" };
const RUSSIAN_WORDS = {
  debit: "Дт",
  credit: "Кт",
  long: "долгосрочные",
  short: "краткосрочные",
  dividends: "дивиденды",
  interest: "проценты",
  other: "прочие",
};

/**
 * The server takes the words in either language.
 * @param {TableLine} line
 */
const accountsOf = ({ accounts }) =>
  t(
    accounts,
    accounts.replace(/[a-z]+/g, (word) => lookUp(RUSSIAN_WORDS, word) ?? word),
  );

/** @param {Visit} visit */
export function tableOfLinesPage({ signal }) {
  const about = t(
    "The longest code that fits a balance takes it. The table holds for every period that is not signed.",
    "Остаток попадает в строку с самым длинным подходящим кодом счёта. Таблица действует для всех неподписанных периодов.",
  );
  const actions = [exportButtons("/statement-lines/export", () => ({})), may("admin") && importTable()];
  return [groupHeading(TITLE, { about, actions }), region(signal, () => get("/statement-lines", {}), draw)];
}

function importTable() {
  return importButton({
    title: TITLE,
    about: t(
      "The file has the columns of the export, and replaces the whole table. A bad one changes nothing.",
      "Файл с колонками, как в выгрузке, заменяет всю таблицу. Файл с ошибкой ничего не меняет.",
    ),
    send: (file) => sendList("put", "/statement-lines/file", {}, file),
  });
}

/** @param {TableOfLines} table */
function draw({ lines, is_standard: isStandard }) {
  const totals = lines.filter(({ code }) => lines.some((line) => line.part_of === code));
  /** @param {TableLine} line */
  const buttons = (line) =>
    h(
      "div.row-actions",
      action(`edit ${line.code}`, t("Edit…", "Изменить…"), () => editLine(line, totals), "link"),
      !totals.includes(line) && action(`remove ${line.code}`, t("Remove…", "Удалить…"), () => removeLine(line), "link"),
    );
  const list = listTable(TITLE, lines, [
    { title: "№", kind: "tight muted", cell: (line) => lines.indexOf(line) + 1 },
    { title: LINE, kind: "text", cell: (line) => h(totals.includes(line) ? "strong" : "span", lineTitle(line)) },
    { title: ACCOUNTS, kind: "text", cell: accountsOf },
    { title: PART_OF, kind: "tight", cell: (line) => line.part_of },
    may("admin") && { title: actionsTitle(), kind: "tight", cell: buttons },
  ]);
  const state = isStandard
    ? t("This is the standard table.", "Это стандартная таблица.")
    : t("The table differs from the standard one.", "Таблица отличается от стандартной.");
  const tools = may("admin") && [
    !isStandard && action("standard", t("Back to the standard table…", "Вернуть стандартную таблицу…"), resetTable),
    action("add", t("Add a line…", "Добавить строку…"), () => editLine(NEW_LINE, totals)),
  ];
  return [h("div.toolbar", h("span.muted.spacer", state), tools), list];
}

/**
 * The table is read afresh, so that what another admin did to other lines stays.
 * @param {(lines: TableLine[]) => TableLine[]} change
 */
async function changeTable(change) {
  const { lines } = await get("/statement-lines", {});
  await put("/statement-lines", { body: { lines: change(lines) } });
}

/**
 * The table with `line` in place of the one that had `code`. A new or moved line goes by its code among its total's.
 * @param {TableLine[]} lines
 * @param {string} code
 * @param {TableLine} line
 */
export function withLine(lines, code, line) {
  const old = lines.find((each) => each.code === code);
  if (old?.part_of === line.part_of) return lines.map((each) => (each === old ? line : each));
  const others = lines.filter((each) => each !== old);
  const next = others.findIndex(
    (each) => each.code === line.part_of || (each.part_of === line.part_of && each.code > line.code && each.accounts),
  );
  return others.toSpliced(next, 0, line);
}

/**
 * @param {TableLine} line
 * @param {TableLine[]} totals
 */
function editLine(line, totals) {
  const isTotal = totals.includes(line);
  const options = totals.map((total) => ({ value: total.code, label: lineTitle(total) }));
  const hint = t(
    "Such as «58.01, 60 debit». The words are debit, credit, long, short, dividends, interest and other.",
    "Например, «58.01, 60 Дт». Уточнения: Дт, Кт, долгосрочные, краткосрочные, дивиденды, проценты, прочие.",
  );
  const none = { value: "", label: t("Choose a total…", "Выберите итог…") };
  const content = [
    !isTotal && textField(t("Code", "Код"), "code", { value: line.code, required: true }),
    textField(t("Name in Russian", "Наименование"), "name", { value: line.name, required: true }),
    textField(t("Name in English", "По-английски"), "name_en", { value: line.name_en }),
    !isTotal && selectField(PART_OF, "part_of", [none, ...options], { chosen: line.part_of, required: true }),
    !isTotal && textField(ACCOUNTS, "accounts", { value: accountsOf(line), maxlength: 2000, hint }),
  ];
  /** @param {Answers} answers */
  function typedLine(answers) {
    const names = { name: answers.text("name"), name_en: answers.text("name_en") };
    if (isTotal) return { ...line, ...names };
    return {
      ...names,
      code: answers.text("code"),
      part_of: answers.text("part_of"),
      accounts: answers.text("accounts"),
    };
  }
  return askToChange({
    ...SAVING,
    title: line.code ? lineTitle(line) : t("A new line", "Новая строка"),
    content,
    submit: (answers) => changeTable((lines) => withLine(lines, line.code, typedLine(answers))),
  });
}

/** @param {TableLine} line */
function removeLine(line) {
  const warning = t(
    "A balance that no other line takes will stand as not allocated, and block the signature.",
    "Остаток, который не возьмёт другая строка, окажется неразнесённым и не даст подписать период.",
  );
  return askToChange({
    title: lineTitle(line),
    content: h("p", warning),
    verb: t("Remove", "Удалить"),
    kind: "danger",
    done: SAVING.done,
    submit: () => changeTable((lines) => lines.filter(({ code }) => code !== line.code)),
  });
}

function resetTable() {
  return askToChange({
    ...SAVING,
    title: TITLE,
    content: h("p", t("Your changes to the table are dropped.", "Ваши изменения в таблице будут отменены.")),
    submit: () => del("/statement-lines", {}),
  });
}
