// A figure that adds up lines of the books, and the way down to them.

import { h } from "../dom.js";
import { andMore, t } from "../language.js";
import { action } from "./actions.js";
import { tell } from "./dialogs.js";
import { figureOrUnknown, linked } from "./figures.js";
import { listTable } from "./tables.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} LineBehind
 * @property {string} name
 * @property {string} href
 * @property {string | null} [amount] its part of the figure, if the server tells it
 */

/**
 * A single line opens at once, and several are listed in a dialog. With none, the figure stays plain.
 * @param {Child} content
 * @param {string} title says which figure it is
 * @param {LineBehind[]} lines
 * @param {number} unlisted how many more there are
 */
export function linkedToLines(content, title, lines, unlisted = 0) {
  if (lines.length + unlisted <= 1) return linked(lines[0]?.href, content, title);
  /** @param {LineBehind} line */
  const amountOf = ({ href, amount = null }) => linked(href, figureOrUnknown(amount));
  function show() {
    const list = listTable(title, lines, [
      { title: t("Line", "Строка"), kind: "text", cell: ({ href, name }) => h("a", { href }, name) },
      lines.some((line) => "amount" in line) && { title: t("Amount", "Сумма"), kind: "amount", cell: amountOf },
    ]);
    return tell({ title, content: [list, unlisted > 0 && h("p.muted", andMore(unlisted))], wide: true });
  }
  return action(`lines ${title}`, content, show, "link");
}
