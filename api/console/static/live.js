// News of changes, from the server-sent events. They are read with fetch, since EventSource sends no token.

import { send, serverReady } from "./rest.js";

const GATHER_MS = 400;
const RETRY_MS = [1000, 2000, 5000, 10_000];
// The server sends a comment several times within this, so a longer silence is a dead connection.
const SILENCE_MS = 60_000;

const news = new EventTarget();
let gathering = null;

/** Call `listener` when something may have changed, until `signal` aborts. */
export const onChange = (listener, signal) => news.addEventListener("change", listener, { signal });

/** A burst of changes is announced once. */
export function announceChange() {
  gathering ??= setTimeout(() => {
    gathering = null;
    news.dispatchEvent(new Event("change"));
  }, GATHER_MS);
}

/** Listen for ever, and tell `showConnected` how it goes. */
export async function listen(showConnected) {
  for (let failures = 0; ; failures += 1) {
    // A browser allows six connections to a host, so tabs out of sight must not hold theirs.
    while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    await readEvents(() => {
      failures = 0;
      showConnected(true);
    }).catch(() => {});
    if (document.hidden) continue;
    showConnected(false);
    await new Promise((wake) => setTimeout(wake, RETRY_MS[failures] ?? RETRY_MS.at(-1)));
    await serverReady();
  }
}

async function readEvents(onOpen) {
  const connection = new AbortController();
  const close = () => connection.abort();
  document.addEventListener("visibilitychange", close, { signal: connection.signal });
  let silence = setTimeout(close, SILENCE_MS);
  try {
    const response = await send("GET", "/events", { query: { changes: true }, signal: connection.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    onOpen();
    for (let unfinished = "", chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(silence);
      silence = setTimeout(close, SILENCE_MS);
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      // Every stream begins with a `resync` event, so a gap also ends in a refresh.
      if (lines.some((line) => line.startsWith("data:"))) announceChange();
    }
  } finally {
    clearTimeout(silence);
    close();
  }
}
