// Dialogs, and the fields in them.
//
// `ask` keeps its dialog open while the answer is sent. What is wrong, by the browser's rules or by the server's,
// appears beside its field, in the console's language, and what was typed stays. Dialogs take turns and never stack.

import { typedAmount } from "../amounts.js";
import { fill, h } from "../dom.js";
import { t, wording } from "../language.js";
import { Problem } from "../rest.js";
import { notice } from "./notices.js";

let turn = Promise.resolve();
let errorCount = 0;

export const field = (label, control, hint) => h("div.field", h("label", h("span", label), control), hint && h("small", hint));

export const textField = (label, name, attributes = {}, hint = null) =>
  field(label, h("input", { name, maxlength: 500, autocomplete: "off", ...attributes }), hint);

export const dateField = (label, name, attributes = {}, hint = null) =>
  field(label, h("input", { type: "date", name, min: "1990-01-01", max: "2999-12-31", ...attributes }), hint);

/** Takes «1 234,50», and gives "1234.50". */
export const amountInput = (attributes) => h("input.money", { inputmode: "decimal", autocomplete: "off", ...attributes });

export const amountField = (label, name, attributes, hint) => field(label, amountInput({ name, ...attributes }), hint);

/** `options` are `[value, label]`. */
export function selectField(label, name, options, { chosen, hint, ...attributes } = {}) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return field(label, h("select", { name, ...attributes }, options.map(option)), hint);
}

export const checkField = (label, name, attributes = {}) => h("label.choice", h("input", { type: "checkbox", name, ...attributes }), label);

/** The field named `reason`, for a step that the audit must explain. */
export const reasonField = (attributes) =>
  field(t("Reason", "Причина"), h("textarea", { name: "reason", required: true, rows: 2, maxlength: 500, ...attributes }), t("It is kept in the audit log.", "Сохраняется в журнале действий."));

/** Thrown by `submit` for what only it can see to be wrong with a field. */
export const fieldProblem = (name, message) => new Problem(422, { message, fields: [{ field: name, message }] });

/**
 * Resolves to what `submit(values, form)` returns (true for nothing), or to null if the user backs out.
 * `values` are the fields by name, trimmed, with null for an empty one. Without `submit`, they are the result.
 * If `submit` returns false, the dialog stays open. `blame` maps the code of a refusal to the field that it is about.
 * With no `verb` the dialog only tells something. `kind` is the class of its button, and `wide` makes room for a table.
 */
export function ask(title, content, verb, options = {}) {
  const address = location.hash.split("?")[0];
  const answer = turn.then(() => (location.hash.split("?")[0] === address ? show(title, content, verb, options) : null));
  turn = answer.catch(() => {});
  return answer;
}

function show(title, content, verb, { kind = "primary", submit = (values) => values, blame = {}, wide = false }) {
  return new Promise((resolve) => {
    // The `close` event comes a frame late, and until then the button that asked would ignore a click.
    function finish(answer) {
      dialog.close();
      dialog.remove();
      resolve(answer);
    }
    async function onsubmit(event) {
      event.preventDefault();
      if (accept.ariaBusy) return;
      const faults = [...form.elements].filter((control) => control.name && complaint(control));
      if (showErrors(form, general, faults.map((control) => [control.name, complaint(control)]))) return;
      accept.ariaBusy = "true";
      try {
        const result = await submit(valuesOf(form), form);
        if (result !== false) finish(result ?? true);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        const named = error.detail.fields?.map((each) => [each.field, wording(each)]);
        showErrors(form, general, named?.length ? named : [[blame[error.detail.code], [error.message, " ", error.offer]]]);
      } finally {
        accept.ariaBusy = null;
      }
    }
    // What has been sent cannot be called back, so the dialog waits for the answer.
    const backOut = (event) => (accept.ariaBusy ? event.preventDefault() : finish(null));
    const [general, accept] = [h("div.general"), h("button", { class: kind }, verb)];
    const cancel = h("button", { type: "button", onclick: backOut }, verb ? t("Cancel", "Отмена") : t("Close", "Закрыть"));
    const form = h("form", { onsubmit, novalidate: true }, h("h2", title), content, general, h("div.actions", cancel, verb && accept));
    const dialog = h("dialog", { class: wide ? "wide" : null, "aria-label": title, oncancel: backOut, onclose: () => finish(null) }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}

function valuesOf(form) {
  const isAmount = (name) => form.querySelector(`.money[name="${name}"]`);
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, isAmount(name) ? typedAmount(value) : value.trim() || null]));
}

/** In our words: the browser's own would be in the browser's language. */
function complaint(control) {
  if (!control.willValidate) return null;
  const { validity, type } = control;
  if (validity.valueMissing && type === "checkbox") return t("Tick this to go on.", "Отметьте, чтобы продолжить.");
  if (control.required && !control.value.trim() && !validity.badInput) return type === "select-one" ? t("Choose one.", "Выберите значение.") : t("Fill this in.", "Заполните поле.");
  if (control.matches(".money") && control.value.trim() && !typedAmount(control.value)) return t("Write it as 1 234,50, without a sign.", "Введите сумму как 1 234,50, без знака.");
  if (validity.valid) return null;
  return type === "date" ? t("This date is incomplete or out of range.", "Дата неполная или недопустимая.") : t("This is not a valid value.", "Недопустимое значение.");
}

/** `errors` are `[name of a field, message]`; one with no such field goes above the buttons. Returns whether there are any. */
function showErrors(form, general, errors) {
  for (const old of form.querySelectorAll(".field-error")) old.remove();
  for (const control of form.elements) {
    control.ariaInvalid = null;
    control.removeAttribute("aria-describedby");
  }
  const rest = errors.filter(([name, message]) => {
    const control = [...form.elements].find((each) => name && each.name === name);
    if (!control) return true;
    const id = `error-${(errorCount += 1)}`;
    control.ariaInvalid = "true";
    control.setAttribute("aria-describedby", id);
    (control.closest("label") ?? control).after(h("small.field-error", { id, role: "alert" }, message));
    return false;
  });
  fill(general, rest.map(([, message]) => notice("bad", message)));
  form.querySelector("[aria-invalid]")?.focus();
  return errors.length > 0;
}
