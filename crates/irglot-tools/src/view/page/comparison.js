// Two programs side by side: the cost report above them, and the list of their changes.

import { button, byId, element, heading, hint } from "#dom";
import { paged } from "#lists";
import { navigate } from "#place";
import { bytes, changeCounts, flops, sum } from "#units";

/** @import { Pane } from "#pane" */

const SHOWN_COSTS = 5;
const SHOWN_CHANGES = 12;

/** @type {Record<string, string>} */
const NAMES = { flops: "FLOPs", overlap: "overlapped", donation: "donated", memory: "peak memory" };

/** @type {(measure: string, amount: number | null) => string} */
const figure = (measure, amount) =>
  amount === null ? "?" : measure === "flops" ? flops(amount) : bytes(amount);

/** @param {{measure: string, before: number | null, after: number | null}} cost */
function difference({ measure, before, after }) {
  if (before === null || after === null || before === after) return "";
  const isWorse = after > before !== ["overlap", "donation"].includes(measure);
  return element(
    "span",
    isWorse ? "worse" : "better",
    (after > before ? "+" : "−") + figure(measure, Math.abs(after - before)),
  );
}

/** @param {CostChangeData} change */
function drawCostChange(change) {
  const { measure, op, source, line_before, line_after } = change;
  const target =
    line_after === null ? { side: 0, line: line_before ?? undefined } : { side: 1, line: line_after };
  const what = ` ${NAMES[measure] ?? measure}: ${op}${source ? ` from ${source}` : ""}, ${change.ops_before} → ${change.ops_after}`;
  return button("entry cost", () => navigate(target), difference(change), what);
}

/** @param {ComparisonData} comparison */
function drawReport({ cost, counts, not_compared }) {
  const totals = cost.totals
    .filter((total) => total.before || total.after)
    .map((total) => {
      const isEstimate = total.measure === "memory" && !cost.exact_memory;
      const name = (NAMES[total.measure] ?? total.measure) + (isEstimate ? ", estimated" : "");
      const cells = [
        name,
        figure(total.measure, total.before),
        `→ ${figure(total.measure, total.after)}`,
        difference(total),
      ];
      return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
    });
  const [before, after] = cost.uncounted.map((all) => sum(all.map((it) => it.count)));
  const notes = [
    ...(cost.partitioned[0] === cost.partitioned[1]
      ? []
      : ["Only one is partitioned, so its figures are of one device."]),
    ...(before + after ? [`Ops that are not counted exactly: ${before} → ${after}.`] : []),
    ...not_compared.map(
      (it) => `Not compared: ${it.count} ${it.op} from ${it.file}:${it.line}: ${it.reason}.`,
    ),
  ];
  const changes = element("div", "", ...paged(cost.changes, SHOWN_COSTS, drawCostChange));
  const title = element("summary", "", `Cost, and ops ${changeCounts(counts)}`);
  const report = element(
    "details",
    "",
    title,
    element("div", "columns", element("table", "", ...totals), changes),
    ...notes.map(hint),
  );
  report.open = true;
  return report;
}

/**
 * @param {ComparisonData} comparison
 * @param {Pane[]} panes
 */
export function showComparison(comparison, panes) {
  const { rows, changes } = comparison;
  panes.forEach((pane, side) => {
    const { program } = pane;
    for (const { row, marks } of changes) {
      const own = marks[side];
      if (own)
        program.changes.set(program.line(rows[row][side]), { look: side ? "added" : "removed", marks: own });
    }
    pane.show(
      program,
      rows.map((row) => (row[side] ? program.line(row[side]) : -1)),
    );
  });
  byId("banner").hidden = false;
  byId("banner").replaceChildren(drawReport(comparison));

  const entries = paged(changes, SHOWN_CHANGES, ({ row, marks, details }) => {
    const side = marks[1] ? 1 : 0;
    const [{ program }, number] = [panes[side], rows[row][side]];
    const start = program.starts[program.line(number)];
    const words = program.text
      .slice(start, Math.min(program.lineEnd(program.line(number)), start + 200))
      .trim();
    const sign = marks[0] && marks[1] ? "~" : side ? "+" : "−";
    const line = element("div", "place", element("span", "hint", `${sign}${number} `), words);
    return button(
      "entry change",
      () => navigate({ side, line: number }),
      line,
      ...details.map((it) => element("small", "", it)),
    );
  });
  byId("changes").replaceChildren(heading(`Changed lines: ${changes.length}`), ...entries);
}
