// The start: sign in, then the frame and its pages.

import { fill } from "./dom.js";
import { frame } from "./frame.js";
import { language } from "./language.js";
import { allCompanies } from "./names.js";
import { signInPage } from "./pages/sign-in.js";
import { get } from "./rest.js";
import { openPage } from "./router.js";
import { askOtherTabs, forgetToken, session, takeTokenFromLink } from "./session.js";

async function start() {
  if (!session.token) return fill(document.body, signInPage(start));
  try {
    [session.user] = await Promise.all([get("/me"), allCompanies()]);
  } catch (problem) {
    if (problem.status === 401) forgetToken();
    return fill(document.body, signInPage(start, problem));
  }
  fill(document.body, frame());
  openPage();
}

addEventListener("hashchange", () => {
  if (takeTokenFromLink()) location.reload();
  else if (session.user) openPage({ focus: true });
});

document.documentElement.lang = language;
takeTokenFromLink();
if (!session.token) askOtherTabs(start);
start();
