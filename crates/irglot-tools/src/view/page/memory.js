// Memory over the schedule, with the buffers that are live at any point.

import { listLines } from "#charts";
import { button, byId, drawing, element, heading, hint } from "#dom";
import { bars, jump } from "#lists";
import { bytes, count, sum } from "#units";

/** @import { Program } from "#program" */

/** The steps of the curve. Each shows the most that is live in its part of the schedule. */
const STEPS = 1000;

/** @param {MemoryData} memory By position in the schedule: the bytes that are live. */
function usage({ schedule, buffers }) {
  const totals = new Float64Array(schedule.length + 1);
  for (const [[, , , first, last], , padded] of buffers) {
    totals[first] += padded;
    totals[last + 1] -= padded;
  }
  for (let position = 1; position < totals.length; position++) totals[position] += totals[position - 1];
  return totals.subarray(0, -1);
}

/**
 * @param {Float64Array} totals
 * @param {number} peak
 */
function outline(totals, peak) {
  const size = Math.ceil(totals.length / STEPS);
  let path = "M0 1";
  for (let first = 0; first < totals.length; first += size) {
    const most = totals.subarray(first, first + size).reduce((a, b) => Math.max(a, b));
    path += `V${1 - most / (1.05 * peak || 1)}H${Math.min(first + size, totals.length)}`;
  }
  return `${path}V1`;
}

/**
 * @param {Program} program
 * @param {number} op
 */
function nameOf(program, op) {
  const mark = program.markNear(program.line(program.data.ops[op][0]), 0);
  return mark === undefined ? "" : program.word(mark);
}

/**
 * @param {Program} program
 * @param {MemoryData} memory
 * @param {number} position
 */
function drawLive(program, memory, position) {
  const { ops, strings } = program.data;
  const live = memory.buffers.filter(([[, , , first, last]]) => first <= position && position <= last);
  const buffers = live.map(([[op, type, kind], unpadded, size]) => ({
    label: `${nameOf(program, op)} ${strings[type]}`,
    size,
    detail: [strings[kind], program.sourceOf(op), unpadded < size && `${bytes(unpadded)} without padding`]
      .filter(Boolean)
      .join(" · "),
    action: () => jump({ line: ops[op][0] }),
  }));
  const bySource = Map.groupBy(
    live,
    ([[op, , kind]]) => program.sourceOf(op) || `${strings[kind]}, no source`,
  );
  const lines = [...bySource].map(([label, own]) => ({
    label,
    size: sum(own.map(([, , size]) => size)),
    action: () =>
      listLines(
        program,
        label,
        own.map(([[op]]) => ops[op][0]),
      ),
  }));
  const op = memory.schedule[position];
  const during = `${bytes(sum(buffers.map((it) => it.size)))} are live during ${nameOf(program, op)} at line ${ops[op][0]}`;
  return [
    button("entry during", () => jump({ line: ops[op][0] }), during),
    element(
      "div",
      "columns",
      element("div", "buffers", heading(`Live buffers: ${count(live.length)}`), ...bars(buffers, bytes)),
      element("div", "lines", heading("Memory by line"), ...bars(lines, bytes)),
    ),
  ];
}

/** @param {Program | undefined} program */
export function showMemory(program) {
  const memory = program?.data.memory;
  byId("memory-drawer").hidden = !memory;
  if (!program || !memory) return;
  const totals = usage(memory);
  const peak = totals.reduce((a, b) => Math.max(a, b), 0);
  const marker = drawing("line", { y1: 0, y2: 1 });
  const box = { viewBox: `0 0 ${totals.length} 1`, preserveAspectRatio: "none" };
  const slider = Object.assign(element("input", ""), {
    type: "range",
    max: totals.length - 1,
    ariaLabel: "Position in the schedule",
  });
  const live = element("div", "");
  const choose = () => {
    for (const end of ["x1", "x2"]) marker.setAttribute(end, String(slider.valueAsNumber + 0.5));
    live.replaceChildren(...drawLive(program, memory, slider.valueAsNumber));
  };
  slider.valueAsNumber = totals.indexOf(peak);
  slider.addEventListener("input", choose);
  choose();

  const basis = memory.allocated_bytes === null ? "estimated by liveness" : "from XLA's buffer assignment";
  /** @type {HTMLElement} */ (byId("memory-drawer").firstChild).textContent =
    `Memory: ${bytes(memory.allocated_bytes ?? peak)} at the peak, ${basis}`;
  const curve = element(
    "div",
    "curve",
    drawing("svg", box, drawing("path", { d: outline(totals, peak) }), marker),
    slider,
  );
  byId("memory").replaceChildren(curve, live, ...memory.notes.map(hint));
}
