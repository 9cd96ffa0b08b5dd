// The start: sign in, then the frame and its pages.

import { fill, h } from "./dom.js";
import { frame } from "./frame.js";
import { language } from "./language.js";
import { allCompanies } from "./names.js";
import { signInPage } from "./pages/sign-in.js";
import { problemOf } from "./problems.js";
import { get, openSession } from "./rest.js";
import { openPage } from "./router.js";
import { backFromProvider, enter, forgetUser, session, takeFromLink } from "./session.js";

const main = h("main", { tabindex: -1 });

/** @param {string | null} token if the user has just given one */
async function start(token) {
  try {
    if (token !== null) await openSession(token);
    const [user] = await Promise.all([get("/me", {}), allCompanies()]);
    if (!enter(user)) return;
    fill(document.body, frame(user, main));
  } catch (error) {
    const problem = problemOf(error);
    if (problem.status === 401) forgetUser();
    const isNews = token !== null || problem.status !== 401 || problem.detail.code === "SESSION_ENDED";
    fill(document.body, await signInPage(start, isNews ? problem : null));
    return;
  }
  openPage(main);
}

addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) {
    location.reload();
  } else if (session.user) {
    main.focus();
    openPage(main);
  }
});

if (document.getElementById("too-old")?.hidden) {
  document.documentElement.lang = language;
  const refused = takeFromLink("refused");
  backFromProvider();
  if (refused === null) start(takeFromLink("token"));
  else fill(document.body, await signInPage(start, refused));
}
