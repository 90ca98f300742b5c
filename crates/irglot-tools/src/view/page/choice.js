// The panel about the chosen word: its definition and uses, and where its op came from.

import { byId, element, heading, hint } from "#dom";
import { places } from "#lists";
import { Kind } from "#program";
import { count } from "#units";

/** @import { Program } from "#program" */

const [mentions, origin] = [element("div", ""), element("div", "")];
byId("choice").append(mentions, origin);

/** @type {[Program, number] | undefined} Whose mentions are listed. The list stays while one walks through it. */
let listed;

/**
 * @param {Program} program
 * @param {number} mark
 */
function drawMentions(program, mark) {
  const all = program.mentions(mark);
  const [uses, definitions] = [true, false].map((isUse) =>
    all
      .filter((it) => (program.kinds[it] === Kind.USE) === isUse)
      .map((it) => program.placeOf(program.offsets[it])),
  );
  return [
    heading(`Definition of ${program.word(mark)}`),
    ...places(program, definitions),
    heading(`Uses: ${count(uses.length)}`),
    ...places(program, uses),
  ];
}

/**
 * @param {Program} program
 * @param {number} op
 */
function drawOrigin(program, op) {
  const { name, tracedName, source, frames } = program.about(op);
  if (!source && !tracedName) return [];
  const stack = frames.map((frame) =>
    element("div", frame.split(" in ")[0] === source ? "frame value" : "frame", frame),
  );
  return [heading(`Source of this ${name}`), hint(tracedName), ...stack];
}

/**
 * @param {Program} program
 * @param {number | undefined} mark
 */
export function showChoice(program, mark) {
  origin.replaceChildren(...(mark === undefined ? [] : drawOrigin(program, program.owners[mark])));
  if (mark === undefined || !program.isName(mark)) {
    listed = undefined;
    const help = "Click a name, or move with the arrows. Enter goes to the next use, or folds an op.";
    mentions.replaceChildren(...(mark === undefined && program.offsets.length ? [hint(help)] : []));
  } else if (listed?.[0] !== program || listed[1] !== program.ids[mark]) {
    listed = [program, program.ids[mark]];
    mentions.replaceChildren(...drawMentions(program, mark));
  }
}
