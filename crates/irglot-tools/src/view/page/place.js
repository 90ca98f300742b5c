// The reader's place is in the address, so that Back, a reload and a link all lead to it.

/** Browsers refuse to change the address many times a second. */
const WRITE_DELAY_MS = 150;

/** @type {Place} */
let current = read();
/** @type {(place: Place, isJump: boolean) => void} */
let show = () => {};
/** @type {number | undefined} */
let timer;

/** @returns {Place} */
function read() {
  const fields = [...new URLSearchParams(location.hash.slice(1))].map(([name, value]) => [
    name,
    Number(value),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => Number.isInteger(value)));
}

function address() {
  const fields = Object.entries(current).filter(([, value]) => value !== undefined);
  return `#${fields.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

function write() {
  clearTimeout(timer);
  history.replaceState(null, "", address());
}

export const place = () => current;

/** @param {Place} change Notes something that the page already shows. */
export function remember(change) {
  current = { ...current, ...change };
  clearTimeout(timer);
  timer = setTimeout(write, WRITE_DELAY_MS);
}

/** @param {Place} change Goes a small step, which Back does not undo. */
export function move(change) {
  remember({ top: undefined, ...change });
  show(current, false);
}

/** @param {Place} change Jumps, so that Back returns. */
export function navigate(change) {
  write();
  current = { ...current, line: undefined, column: undefined, top: undefined, ...change };
  history.pushState(null, "", address());
  show(current, true);
}

/** @param {typeof show} listener Shows the place whenever it changes. */
export function follow(listener) {
  show = listener;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    clearTimeout(timer);
    current = read();
    show(current, true);
  });
}
