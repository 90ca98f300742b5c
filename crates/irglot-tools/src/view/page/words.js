// Draws one line of a program. Each piece of its text knows its offset, so that a selection can be read back.

import { element, withData } from "#dom";
import { Kind } from "#program";

/** @import { Program } from "#program" */

/**
 * @typedef {object} Look How to draw a line.
 * @property {[number, number]} window The offsets of the part that is drawn.
 * @property {boolean} showsAsides
 * @property {number | undefined} cursor The chosen mark.
 * @property {[number, number] | undefined} found The offsets of a search's match.
 */

const WORDS = [
  String.raw`(?<literal>"(?:[^"\\]|\\.)*"?|(?<![\w.-])-?\d[\w.+-]*)`,
  String.raw`(?<symbol>[@#^%][\w.$-]+)`,
  String.raw`(?<type>![\w.]+|\b(?:tensor|memref|vector)<[\w?*]*|\b(?:[su]?i|[sucf]|bf|u?int|b?float)\d\w*(?:\[[\d,?<=]*\])?|\b(?:index|pred|bool|Tensor)\b)`,
  String.raw`[\w.$]+`,
].join("|");

/**
 * @param {string} text
 * @param {string} name
 * @param {number} value
 */
const chip = (text, name, value) => withData(element("span", "more", text), name, value);

/**
 * @param {Program} program
 * @param {number} line
 * @param {Look} look
 */
export function drawWords(program, line, look) {
  const { text, starts } = program;
  const [from, to] = look.window;
  const words = new RegExp(`(?<comment>${program.data.comment}.*)|${WORDS}`, "g");
  const stressed = (program.changes.get(line)?.marks ?? []).map((mark) =>
    mark.map((at) => starts[line] + at),
  );
  const cuts = [...stressed.flat(), ...(look.found ?? [])].sort((a, b) => a - b);
  /** @type {HTMLElement[]} */
  const pieces = [];

  /** @type {(start: number, end: number, className: string, mark?: number) => void} */
  const add = (start, end, className, mark) => {
    let at = start;
    for (const cut of [...cuts.filter((cut) => start < cut && cut < end), end]) {
      if (cut === at) continue;
      const piece = withData(element("span", className, text.slice(at, cut)), "at", at);
      const holds = (/** @type {number[]} */ [first, last]) => first <= at && at < last;
      piece.classList.toggle("stressed", stressed.some(holds));
      piece.classList.toggle("found", holds(look.found ?? []));
      pieces.push(mark === undefined ? piece : withData(piece, "mark", mark));
      at = cut;
    }
  };
  /** @type {(start: number, end: number) => void} */
  const addWords = (start, end) => {
    let at = start;
    for (const match of text.slice(start, end).matchAll(words)) {
      const kind = Object.entries(match.groups ?? {}).find(([, word]) => word)?.[0];
      if (!kind) continue;
      add(at, start + match.index, "");
      at = start + match.index + match[0].length;
      add(start + match.index, at, kind);
    }
    add(at, end, "");
  };

  if (from > starts[line]) pieces.push(chip(`${from - starts[line]} more … `, "widen", line));
  let at = from;
  for (let mark = program.firstMarkFrom(from); program.offsets[mark] < to; mark++) {
    const [start, end, kind] = [program.offsets[mark], program.end(mark), program.kinds[mark]];
    const isOpen =
      kind === Kind.ASIDE && (look.showsAsides || cuts.some((cut) => start <= cut && cut <= end));
    if (isOpen || start === end) continue;
    addWords(at, start);
    at = end;
    if (kind === Kind.ASIDE) pieces.push(chip(`${text[start]}…${text[end - 1]}`, "aside", line));
    else add(start, end, markClass(program, mark, look.cursor), mark);
  }
  addWords(at, Math.max(at, to));
  const rest = program.lineEnd(line) - Math.max(at, to);
  if (rest > 0) pieces.push(chip(` … ${rest} more`, "widen", line));
  return pieces;
}

/**
 * @param {Program} program
 * @param {number} mark
 * @param {number | undefined} cursor
 */
function markClass(program, mark, cursor) {
  const isName = program.isName(mark);
  const isChosen =
    cursor !== undefined && isName && program.isName(cursor) && program.ids[mark] === program.ids[cursor];
  return `${isName ? "value" : "op"}${isChosen ? " chosen" : ""}${mark === cursor ? " cursor" : ""}`;
}
