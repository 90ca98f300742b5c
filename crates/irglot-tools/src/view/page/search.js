// The search box. It looks in what the panes show, which may be a diff.

import { byId } from "#dom";
import { move } from "#place";
import { partition } from "#program";
import { count } from "#units";

/** @import { Pane } from "#pane" */

const box = /** @type {HTMLInputElement} */ (byId("search"));

/**
 * @param {string} text
 * @param {string} wanted
 */
function matches(text, wanted) {
  const found = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + wanted.length))
    found.push(at);
  return found;
}

/**
 * Goes `step` matches on from the current one, or else from the top of the view.
 * @param {Pane[]} panes
 * @param {Pane} active
 * @param {number} step
 */
function search(panes, active, step) {
  const [wanted, current] = [box.value, panes.find((pane) => pane.found) ?? active];
  const from = current.found?.[0] ?? current.program.starts[current.topLine];
  const shift = current.found ? step : Math.min(step, 0);
  for (const pane of panes) pane.found = undefined;
  byId("found").textContent = "";
  if (/^:\d+$/.test(wanted)) return move({ line: Number(wanted.slice(1)), column: undefined });

  const lists = panes.map((pane) => matches(pane.program.text, wanted));
  const all = lists.flat();
  if (all.length) {
    const own = lists[panes.indexOf(current)];
    const before =
      (current === panes[0] ? 0 : lists[0].length) + partition(own.length, (index) => own[index] < from);
    const index = (before + shift + all.length) % all.length;
    const pane = panes[index < lists[0].length ? 0 : 1];
    pane.found = [all[index], all[index] + wanted.length];
    pane.reveal(all[index]);
    byId("found").textContent = `${count(index + 1)} of ${count(all.length)}`;
  } else if (wanted) {
    byId("found").textContent = "no match";
  }
  for (const pane of panes) pane.draw();
}

/**
 * @param {Pane[]} panes
 * @param {() => Pane} active
 */
export function connectSearch(panes, active) {
  box.addEventListener("input", () => search(panes, active(), 0));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") search(panes, active(), event.shiftKey ? -1 : 1);
    if (event.key === "Escape") active().element.focus();
  });
  document.addEventListener("keydown", (event) => {
    const isFind = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
    if (!isFind || (event.key === "/" && event.target === box)) return;
    event.preventDefault();
    box.select();
  });
}
