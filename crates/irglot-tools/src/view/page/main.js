// Puts the page together, and shows each place that the reader goes to.

import { showCharts } from "#charts";
import { showChoice } from "#choice";
import { showComparison } from "#comparison";
import { byId } from "#dom";
import { showGraph } from "#graph";
import { showMemory } from "#memory";
import { Pane } from "#pane";
import { diffOf, listPasses, showPass } from "#passes";
import { follow, place, remember } from "#place";
import { loadProgram } from "#program";
import { connectSearch } from "#search";

/** @import { Program } from "#program" */

/** @type {PageData} */
const { title, passes, comparison } = JSON.parse(byId("page").textContent ?? "");
const narrow = matchMedia("(max-width: 900px)");
const lastPass = passes?.at(-1);

/** @type {[number, Program]} Only the dump in use is kept. */
let loaded = [lastPass?.program ?? 0, await loadProgram(lastPass?.program ?? 0)];
const panes = comparison
  ? [new Pane(loaded[1], 0), new Pane(await loadProgram(1), 1)]
  : [new Pane(loaded[1], undefined)];
const activePane = () => panes[place().side === 0 ? 0 : panes.length - 1];

/** @type {Program | undefined | null} The program that the charts are of. */
let charted = null;
/** The pass in the pane, and whether as a diff. */
let shownPass = "";

/** @param {Program | undefined} program */
function chart(program) {
  if (program === charted) return;
  charted = program;
  showCharts(program);
  showMemory(program);
}

/**
 * @param {PassData} pass
 * @param {boolean} showsDiff
 */
async function enterPass(pass, showsDiff) {
  const key = `${pass.index} ${showsDiff}`;
  if (key === shownPass) return;
  if (pass.program !== null && pass.program !== loaded[0])
    loaded = [pass.program, await loadProgram(pass.program)];
  // The reader may have gone on meanwhile.
  if ((passes?.[place().pass ?? -1] ?? lastPass) !== pass) return;
  shownPass = key;
  showPass(pass, showsDiff);
  panes[0].show(showsDiff ? diffOf(pass) : loaded[1]);
  chart(pass.program === null ? undefined : loaded[1]);
  byId("found").textContent = "";
}

/**
 * @param {Place} target
 * @param {boolean} isJump
 */
async function show(target, isJump) {
  const pass = passes?.[target.pass ?? -1] ?? lastPass;
  if (pass) await enterPass(pass, target.diff === 1 || pass.program === null);
  if (isJump && narrow.matches) openPanels(false);
  const pane = activePane();
  const { program } = pane;
  if (!pass) chart(program);
  for (const other of panes) Object.assign(other, { line: undefined, cursor: undefined });
  const clamped = (/** @type {number} */ number) =>
    Math.min(Math.max(program.line(number), 0), program.starts.length - 1);
  if (target.line !== undefined) {
    pane.line = clamped(target.line);
    pane.cursor = program.markNear(pane.line, (target.column ?? 1) - 1);
  }
  showChoice(program, pane.cursor);
  showGraph(program, pane.cursor);
  if (pane.line !== undefined)
    pane.reveal(pane.cursor === undefined ? program.starts[pane.line] : program.offsets[pane.cursor]);
  if (target.top !== undefined) pane.scrollTo(pane.rowOf(clamped(target.top)));
  for (const other of panes) other.draw();
}

/**
 * @param {string} name
 * @param {boolean} isOpen
 */
function openPanel(name, isOpen) {
  byId(name).hidden = !isOpen;
  byId(`toggle-${name}`).ariaExpanded = String(isOpen);
}

/** @param {boolean} areOpen */
function openPanels(areOpen) {
  openPanel("passes", areOpen && passes !== null);
  openPanel("details", areOpen);
}

function connectButtons() {
  for (const name of ["passes", "details"]) {
    byId(`toggle-${name}`).addEventListener("click", () => {
      const isOpen = Boolean(byId(name).hidden);
      if (narrow.matches) openPanels(false);
      openPanel(name, isOpen);
    });
  }
  byId("toggle-asides").addEventListener("click", () => {
    const showsAsides = !panes[0].showsAsides;
    byId("toggle-asides").ariaPressed = String(showsAsides);
    for (const pane of panes) Object.assign(pane, { showsAsides }).draw();
  });
  byId("fold-all").addEventListener("click", () => {
    const { program } = panes[0];
    // A module around everything stays open, so that its functions show.
    const [first, second] = program.data.folds;
    const wrapsAll = second && program.data.folds.every(([, last]) => last <= first[1]);
    const lines = [...program.foldEnds.keys()].filter((line) => !wrapsAll || line !== program.line(first[0]));
    panes[0].refold((folded) => lines.map((line) => folded.add(line)));
  });
  byId("unfold-all").addEventListener("click", () => panes[0].refold((folded) => folded.clear()));
  byId("toggle-passes").hidden = !passes;
  for (const name of ["fold-all", "unfold-all"]) byId(name).hidden = comparison !== null;
}

document.title = title;
byId("title").textContent = title;
byId("panes").append(...panes.map((pane) => pane.element));
connectButtons();
connectSearch(panes, activePane);
openPanels(!narrow.matches);
narrow.addEventListener("change", () => openPanels(!narrow.matches));
if (passes) listPasses(passes);
else if (comparison) showComparison(comparison, panes);
else panes[0].show(loaded[1]);

// The place in the address is shown before any scrolling can change it.
await show(place(), false);
follow(show);
for (const pane of panes) {
  pane.onScroll = () => {
    for (const other of panes) if (other !== pane) other.align(pane.top);
    remember({ top: activePane().program.number(activePane().topLine) });
  };
}
if (comparison) activePane().onScroll();
document.body.dataset.ready = "";
