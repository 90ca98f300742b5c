// The lists in the panels. None is cut without saying how much is left.

import { button, element } from "#dom";
import { navigate, place } from "#place";
import { count } from "#units";

/** @import { Program } from "#program" */

const SHOWN_BARS = 10;
const SHOWN_PLACES = 50;
const PAGE = 500;
const SHOWN_COLUMNS = 200;

/**
 * @template Item
 * @param {Item[]} items
 * @param {number} shown
 * @param {(item: Item) => HTMLElement} draw
 * @returns {HTMLElement[]}
 */
export function paged(items, shown, draw) {
  const [drawn, rest] = [items.slice(0, shown).map(draw), items.slice(shown)];
  if (!rest.length) return drawn;
  const showMore = () => {
    const next = paged(rest, PAGE, draw);
    more.replaceWith(...next);
    next[0].focus({ preventScroll: true });
  };
  const more = button("entry hint", showMore, `and ${count(rest.length)} more`);
  return [...drawn, more];
}

/** @param {Place} target Jumps to a place in the program, even if a diff is shown. */
export function jump(target) {
  navigate({ ...target, diff: place().diff === undefined ? undefined : 0 });
}

/**
 * @param {Program} program
 * @param {Place[]} targets
 */
export function places(program, targets) {
  return paged(targets, SHOWN_PLACES, (target) => {
    const line = program.line(target.line ?? 0);
    const start = program.starts[line];
    const words = program.text.slice(start, Math.min(program.lineEnd(line), start + SHOWN_COLUMNS)).trim();
    return button("entry place", () => jump(target), element("span", "hint", `${target.line} `), words);
  });
}

/** @typedef {{label: string, size: number, detail?: string, action: () => void}} Bar */

/**
 * @param {Bar[]} all
 * @param {(size: number) => string} format
 */
export function bars(all, format) {
  const sorted = all.toSorted((a, b) => b.size - a.size);
  return paged(sorted, SHOWN_BARS, ({ label, size, detail, action }) => {
    const figures = element("span", "figures", element("span", "", label), element("span", "", format(size)));
    const bar = button("entry bar", action, figures, detail ? element("small", "", detail) : "");
    bar.style.setProperty("--width", `${(100 * size) / (sorted[0].size || 1)}%`);
    bar.title = label;
    return bar;
  });
}
