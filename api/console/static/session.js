// Who is signed in. The token lives as long as the console's tabs, which hand it to each other.

import { t } from "./language.js";

const KEY = "oborotka.token";
/** Each role may do all that those before it may. */
export const ROLE_NAMES = { viewer: t("Viewer", "Просмотр"), editor: t("Editor", "Редактор"), admin: t("Admin", "Администратор") };
const ROLES = Object.keys(ROLE_NAMES);

const tabs = new BroadcastChannel(KEY);

export const session = {
  user: null,
  get token() {
    return sessionStorage.getItem(KEY);
  },
};

export const may = (role) => ROLES.indexOf(session.user.role) >= ROLES.indexOf(role);

export const seesWholeGroup = () => may("admin") || session.user.all_branches;

export const keepToken = (token) => sessionStorage.setItem(KEY, token.trim());

/** With it goes whatever else the tab has kept for this user. */
export const forgetToken = () => sessionStorage.clear();

/** Move the token of a sign-in link out of the address bar. Returns whether there was one. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  history.replaceState(null, "", location.pathname);
  session.user = null;
  forgetToken();
  keepToken(token);
  return true;
}

/** Take the token of a tab that is signed in, if there is one, and then call `onSignedIn`. */
export function askOtherTabs(onSignedIn) {
  tabs.onmessage = ({ data }) => {
    if (!data.token || session.token) return;
    keepToken(data.token);
    onSignedIn();
  };
  tabs.postMessage({ asking: true });
}

export function signOut() {
  tabs.postMessage({ signedOut: session.token });
  leave();
}

tabs.addEventListener("message", ({ data }) => {
  if (!session.user) return;
  if (data.asking) tabs.postMessage({ token: session.token });
  if (data.signedOut === session.token) leave();
});

/** Loading the page anew leaves none of the user's figures in memory. */
function leave() {
  session.user = null;
  forgetToken();
  history.replaceState(null, "", location.pathname);
  location.reload();
}
