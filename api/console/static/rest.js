// The public REST routes. Every failure is a Problem whose message is in the reader's language.

import { h } from "./dom.js";
import { t, wording } from "./language.js";
import { session } from "./session.js";

export const MAX_PAGE = 2000;

export class Problem extends Error {
  /** `status` is 0 when the server did not answer. `detail` is the API's finding. */
  constructor(status, detail) {
    super(wording(detail));
    Object.assign(this, { status, detail });
  }

  get isTemporary() {
    return this.status === 0 || this.status >= 500;
  }
}

function unreachable(error) {
  if (error.name === "AbortError") throw error;
  const message = t("The server does not answer. Check the connection.", "Сервер не отвечает. Проверьте соединение.");
  throw new Problem(0, { message });
}

export const queryOf = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value != null));

/** The response, once it is known to be a success. `body` is FormData or a value to send as JSON. */
export async function send(method, path, { query = {}, body, signal } = {}) {
  const headers = { Authorization: `Bearer ${encodeURI(session.token)}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  // Relative, so that the console also works behind a proxy's path prefix.
  const response = await fetch(`.${path}?${queryOf(query)}`, { method, headers, body, signal, cache: "no-store" }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && session.user) location.reload();
  const { detail } = await response.json().catch(() => ({}));
  const message = t(`The server answered with error ${response.status}.`, `Сервер ответил ошибкой ${response.status}.`);
  throw new Problem(response.status, detail?.message ? detail : { message });
}

export const get = async (path, query, signal) => (await send("GET", path, { query, signal })).json().catch(unreachable);

export const post = async (path, body) => (await send("POST", path, { body })).json().catch(unreachable);

/** Every item of a list, with whatever else its first page carries. */
export async function getAll(path, query) {
  const list = await get(path, { ...query, limit: MAX_PAGE });
  while (list.items.length < list.total) {
    const { items } = await get(path, { ...query, limit: MAX_PAGE, offset: list.items.length });
    if (!items.length) break;
    list.items.push(...items);
  }
  return list;
}

/** Save a response as a file. A plain link could not carry the token. */
export async function download(path, query) {
  const response = await send("GET", path, { query });
  const [, encoded, plain] = /filename\*=utf-8''([^;]+)|filename="([^"]+)"$/i.exec(response.headers.get("Content-Disposition")) ?? [];
  // As plain bytes: an uploaded HTML file must never open as a page of this origin.
  const href = URL.createObjectURL(new Blob([await response.blob().catch(unreachable)], { type: "application/octet-stream" }));
  h("a", { href, download: encoded ? decodeURIComponent(encoded) : (plain ?? "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
