import { h } from "../dom.js";
import { languageButton, logo } from "../frame.js";
import { t } from "../language.js";
import { field } from "../parts/dialogs.js";
import { failure, notice } from "../parts/notices.js";
import { keepToken } from "../session.js";

/** `problem` is why the last attempt failed. */
export function signInPage(attempt, problem) {
  const token = h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    keepToken(token.value);
    attempt();
  }
  const cause = problem?.detail?.code === "TOKEN_EXPIRED" ? t("This token has expired.", "Срок действия токена истёк.") : t("This token is not valid.", "Токен недействителен.");
  const refused = notice("bad", cause, " ", t("Ask your administrator for a new one.", "Попросите у администратора новый."));
  const form = h(
    "form",
    { onsubmit },
    field(t("Access token", "Токен доступа"), token, t("It is kept until you close the console's tabs.", "Он хранится, пока открыта хотя бы одна вкладка.")),
    h("button.primary", t("Sign in", "Войти")),
  );
  return h(
    "main.sign-in",
    h(
      "div.panel",
      h("h1.brand", logo(), "Oborotka"),
      h("p.muted", t("The quarter close of a group of companies", "Закрытие квартала в группе компаний")),
      problem && (problem.status === 401 ? refused : failure(problem, () => location.reload())),
      form,
    ),
    languageButton(),
  );
}
