// The figures of `irglot stats`. A click on a bar lists its lines.

import { button, byId, heading, hint } from "#dom";
import { bars, jump, paged, places } from "#lists";
import { bytes, count, flops, sum } from "#units";

/** @import { Bar } from "#lists" */
/** @import { Program } from "#program" */

const SHOWN_GROUPS = 4;
const SHOWN_DEVICES = 8;
const SHOWN_DOUBTS = 10;

/**
 * Lists lines, and goes to the first.
 * @param {Program} program
 * @param {string} title
 * @param {number[]} lines
 */
export function listLines(program, title, lines) {
  const targets = lines.toSorted((a, b) => a - b).map((line) => ({ line }));
  byId("listed").replaceChildren(heading(`${title}: ${count(lines.length)}`), ...places(program, targets));
  byId("listed").scrollIntoView({ block: "nearest" });
  if (targets.length) jump(targets[0]);
}

/**
 * @param {string} title
 * @param {Bar[]} all
 * @param {(size: number) => string} format
 */
function chart(title, all, format) {
  return all.length ? [heading(title), ...bars(all, format)] : [];
}

/** @param {CollectiveData} collective */
function groups({ group_count, group_size, groups, groups_known, mesh_axes }) {
  if (group_count === null) return groups_known ? "all devices" : "unknown groups";
  const listed = groups
    .slice(0, SHOWN_GROUPS)
    .map((group) => `{${group.slice(0, SHOWN_DEVICES)}${group.length > SHOWN_DEVICES ? "…" : ""}}`);
  const size = group_size === null ? "" : ` of ${group_size}`;
  const axes = mesh_axes.length ? ` along ${mesh_axes.join(", ")}` : "";
  const name = group_count === 1 ? "group" : "groups";
  return `${group_count} ${name}${size}${axes}: ${listed.join(" ")}${group_count > listed.length ? "…" : ""}`;
}

/** @param {CollectiveData[]} collectives */
const traffic = (collectives) => sum(collectives.map((it) => (it.bytes ?? 0) * it.executions));

/**
 * @param {Program} program
 * @param {StatsData} stats
 */
function opChart(program, stats) {
  const { ops, strings } = program.data;
  const all = Object.entries(stats.ops).map(([label, size]) => {
    const lines = () => ops.filter(([, name]) => strings[name] === label).map(([line]) => line);
    return { label, size, action: () => listLines(program, label, lines()) };
  });
  return chart(`Ops: ${count(sum(Object.values(stats.ops)))}`, all, count);
}

/**
 * @param {Program} program
 * @param {StatsData} stats
 */
function workCharts(program, stats) {
  /** @type {(label: string, size: number, holds: (op: number, flops: number[]) => boolean) => Bar[]} */
  const bar = (label, size, holds) => {
    const lines = () =>
      program.data.work.filter(([op, own]) => holds(op, own)).map(([op]) => program.data.ops[op][0]);
    return size > 0 ? [{ label, size, action: () => listLines(program, label, lines()) }] : [];
  };
  const totals = [stats.dot_flops, stats.convolution_flops, stats.declared_flops];
  const kinds = ["dots", "convolutions", "declared by kernels"].flatMap((label, kind) =>
    bar(label, totals[kind], (_, own) => own[kind] > 0),
  );
  const sources = stats.by_source.some((it) => it.source) ? stats.by_source : [];
  /** @type {(size: (it: StatsData["by_source"][0]) => number, hasFlops: boolean) => Bar[]} */
  const bySource = (size, hasFlops) =>
    sources.flatMap((it) => {
      const holds = (/** @type {number} */ op, /** @type {number[]} */ own) =>
        program.sourceOf(op) === (it.source ?? "") && sum(own) > 0 === hasFlops;
      return bar(it.source ?? "no source", size(it), holds);
    });
  return [
    ...chart(`FLOPs: ${flops(sum(totals))}${stats.partitioned ? "" : ", of all devices"}`, kinds, flops),
    ...chart(
      "FLOPs by line",
      bySource((it) => it.dot_flops + it.convolution_flops + it.declared_flops, true),
      flops,
    ),
    ...collectiveChart(program, stats),
    ...chart(
      "Collectives by line",
      bySource((it) => it.collective_bytes, false),
      bytes,
    ),
  ];
}

/**
 * @param {Program} program
 * @param {StatsData} stats
 */
function collectiveChart(program, { collectives }) {
  const all = program.data.equal_collectives.map((positions) => {
    const equal = positions.map((position) => collectives[position]);
    const [first] = equal;
    const runs = `${first.bytes === null ? "?" : bytes(first.bytes)} × ${count(sum(equal.map((it) => it.executions)))}`;
    const detail = [runs, first.source, groups(first)].filter(Boolean).join(" · ");
    const action = () =>
      listLines(
        program,
        first.kind,
        equal.map((it) => it.line),
      );
    return { label: first.kind, size: traffic(equal), detail, action };
  });
  return chart(
    `Collectives: ${count(collectives.length)}, with ${bytes(traffic(collectives))} from each device`,
    all,
    bytes,
  );
}

/** @param {StatsData} stats */
function tensorChart(stats) {
  const all = stats.largest_tensors.map((it) => ({
    label: it.type,
    size: it.padded_bytes,
    detail: it.bytes < it.padded_bytes ? `${bytes(it.bytes)} without padding` : "",
    action: () => jump({ line: it.line }),
  }));
  return chart("Largest tensors", all, bytes);
}

/** @param {Program | undefined} program */
export function showCharts(program) {
  const stats = program?.data.stats;
  byId("listed").replaceChildren();
  if (!program || !stats)
    return byId("charts").replaceChildren(hint("This dump was left out, to keep the page small."));
  const doubts = paged(stats.uncounted, SHOWN_DOUBTS, (it) =>
    button("entry hint", () => jump({ line: it.line }), `${it.count} × ${it.op}: ${it.reason}`),
  );
  byId("charts").replaceChildren(
    ...workCharts(program, stats),
    ...tensorChart(stats),
    ...opChart(program, stats),
    ...(doubts.length ? [heading("Not counted exactly"), ...doubts] : []),
  );
}
