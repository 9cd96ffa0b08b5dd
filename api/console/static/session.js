// Who is signed in. The token lives as long as the tab.

const KEY = "oborotka.token";
const ROLES = ["viewer", "editor", "admin"];

export const session = {
  user: null,
  get token() {
    return sessionStorage.getItem(KEY);
  },
};

export const may = (role) => ROLES.indexOf(session.user.role) >= ROLES.indexOf(role);

export const keepToken = (token) => sessionStorage.setItem(KEY, token.trim());

export const forgetToken = () => sessionStorage.removeItem(KEY);

/** Move the token of a sign-in link out of the address bar. Returns whether there was one. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  history.replaceState(null, "", location.pathname);
  keepToken(token);
  return true;
}

/** Loading the page anew leaves none of the user's figures in memory. */
export function signOut() {
  forgetToken();
  history.replaceState(null, "", location.pathname);
  location.reload();
}
