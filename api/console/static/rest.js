// The public REST routes. Every failure is a Problem whose message is in the reader's language.
// After an answer with Retry-After, whatever asks again by itself first waits for `serverReady()`.

import { h } from "./dom.js";
import { t, wording } from "./language.js";
import { session } from "./session.js";

export const MAX_PAGE = 2000;

let busyUntil = 0;

export const serverReady = () => new Promise((wake) => setTimeout(wake, Math.max(0, busyUntil - Date.now())));

export class Problem extends Error {
  /** `status` is 0 when the server did not answer. `detail` is the API's finding. A dialog also shows an `offer`, if one is set. */
  constructor(status, detail) {
    super(wording(detail));
    Object.assign(this, { status, detail });
  }

  get isTemporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const noAnswer = () => new Problem(0, { message: t("The server does not answer. Check the connection.", "Сервер не отвечает. Проверьте соединение.") });

function unreachable(error) {
  throw error.name === "AbortError" ? error : noAnswer();
}

/** Null is left out, and each item of a list is sent under the list's name. */
export const queryOf = (values) =>
  new URLSearchParams(Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, item])));

// Relative, so that the console also works behind a proxy's path prefix.
const urlOf = (path, query) => `.${path}?${queryOf(query)}`;

const authorization = () => `Bearer ${encodeURI(session.token)}`;

function refusal(status, body, retryAfter) {
  if (status === 401 && session.user) location.reload();
  if (retryAfter) busyUntil = Date.now() + 1000 * Number(retryAfter);
  const message = t(`The server answered with error ${status}.`, `Сервер ответил ошибкой ${status}.`);
  return new Problem(status, body?.detail?.message ? body.detail : { message });
}

/** The response, once it is known to be a success. `body` is a value to send as JSON. */
export async function send(method, path, { query = {}, body, signal } = {}) {
  const headers = { Authorization: authorization(), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(urlOf(path, query), { method, headers, body: JSON.stringify(body), signal, cache: "no-store" }).catch(unreachable);
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null), response.headers.get("Retry-After"));
}

/** The answer to a change; null if it has no body. */
export async function call(method, path, body, query) {
  const response = await send(method, path, { body, query });
  return response.status === 204 ? null : response.json().catch(unreachable);
}

/** Post one file, and tell `onProgress` the share that has gone, which fetch cannot. An abort is a Problem with status 0. */
export function sendFile(path, query, file, { signal, onProgress }) {
  return new Promise((resolve, reject) => {
    const [request, form] = [new XMLHttpRequest(), new FormData()];
    form.append("files", file);
    request.open("POST", urlOf(path, query));
    request.setRequestHeader("Authorization", authorization());
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      const { status, response } = request;
      if (status >= 200 && status < 300 && response) resolve(response);
      else reject(status >= 300 ? refusal(status, response, request.getResponseHeader("Retry-After")) : noAnswer());
    };
    signal.addEventListener("abort", () => request.abort());
    if (signal.aborted) reject(noAnswer());
    else request.send(form);
  });
}

export const get = async (path, query, signal) => (await send("GET", path, { query, signal })).json().catch(unreachable);

export const post = (path, body, query) => call("POST", path, body, query);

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

/** Save a response as a file. A plain link could not carry the token. A busy server is asked once more. */
export async function download(path, query) {
  const response = await send("GET", path, { query }).catch(async (problem) => {
    if (busyUntil < Date.now()) throw problem;
    await serverReady();
    return send("GET", path, { query });
  });
  const [, encoded, plain] = /filename\*=utf-8''([^;]+)|filename="([^"]+)"$/i.exec(response.headers.get("Content-Disposition")) ?? [];
  // As plain bytes: an uploaded HTML file must never open as a page of this origin.
  const href = URL.createObjectURL(new Blob([await response.blob().catch(unreachable)], { type: "application/octet-stream" }));
  h("a", { href, download: encoded ? decodeURIComponent(encoded) : (plain ?? "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
