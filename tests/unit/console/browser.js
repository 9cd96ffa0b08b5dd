// As much of a browser as the console's modules need to load. `make test-console` runs this before each test file.
// It has no real elements: what a page shows is tested in tests/e2e/console.

class MemoryStorage extends Map {
  getItem = (key) => this.get(key) ?? null;
  setItem = (key, value) => this.set(key, value);
}

const window = new EventTarget();
const ignore = () => {};

const globals = {
  navigator: { languages: ["en-GB"] },
  localStorage: new MemoryStorage(),
  sessionStorage: new MemoryStorage(),
  location: { hash: "" },
  history: {
    state: null,
    replaceState(state, _, address) {
      this.state = state;
      location.hash = address;
    },
  },
  document: {
    createElement: () => ({
      classList: { add: ignore },
      setAttribute: ignore,
      append: ignore,
      replaceChildren: ignore,
    }),
  },
  BroadcastChannel: EventTarget,
  addEventListener: window.addEventListener.bind(window),
  dispatchEvent: window.dispatchEvent.bind(window),
  reportError(error) {
    throw error;
  },
};

for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}
