// The data that the Rust side writes into the page. Lines count as in the file.

/** The first and the last column of a part of a line. */
type Columns = [number, number];

/** The ops that were added, removed and changed. */
type Counts = [number, number, number];

interface PageData {
  title: string;
  passes: PassData[] | null;
  comparison: ComparisonData | null;
}

interface PassData {
  index: number;
  pass: string;
  when: "before" | "after" | "failed";
  scope: string;
  changed: boolean | null;
  changed_by: string | null;
  note: string | null;
  message: string | null;
  ops: number;
  program: number | null;
  counts: Counts;
  diff: [sign: string, line: number, text: string, marks: Columns[]][];
  is_cut: boolean;
}

interface ComparisonData {
  counts: Counts;
  not_compared: { file: string; op: string; reason: string; count: number; line: number }[];
  rows: [number, number][];
  changes: { row: number; marks: [Columns[] | null, Columns[] | null]; details: string[] }[];
  cost: {
    totals: { measure: string; before: number | null; after: number | null }[];
    changes: CostChangeData[];
    exact_memory: boolean;
    partitioned: [boolean, boolean];
    uncounted: [Uncounted[], Uncounted[]];
  };
}

interface CostChangeData {
  measure: string;
  op: string;
  source: string | null;
  before: number;
  after: number;
  ops_before: number;
  ops_after: number;
  line_before: number | null;
  line_after: number | null;
}

/** A diff is shown as a program that has only a text. */
interface ProgramData {
  text: string;
  comment: string;
  first_line: number;
  marks: number[];
  folds: [first: number, last: number][];
  strings: string[];
  stacks: number[][];
  ops: [line: number, name: number, stack: number, tracedName: number][];
  stats?: StatsData;
  equal_collectives: number[][];
  work: [op: number, flops: [dot: number, convolution: number, declared: number]][];
  memory?: MemoryData | null;
}

interface Uncounted {
  op: string;
  reason: string;
  count: number;
  line: number;
}

interface StatsData {
  ops: Record<string, number>;
  partitioned: boolean;
  dot_flops: number;
  convolution_flops: number;
  declared_flops: number;
  largest_tensors: { type: string; bytes: number; padded_bytes: number; count: number; line: number }[];
  collectives: CollectiveData[];
  by_source: {
    source: string | null;
    dot_flops: number;
    convolution_flops: number;
    declared_flops: number;
    collective_bytes: number;
  }[];
  uncounted: Uncounted[];
}

interface CollectiveData {
  kind: string;
  line: number;
  source: string | null;
  bytes: number | null;
  executions: number;
  group_count: number | null;
  group_size: number | null;
  groups: number[][];
  groups_known: boolean;
  mesh_axes: string[];
}

type BufferData = [
  [op: number, type: number, kind: number, first: number, last: number],
  bytes: number,
  padded: number,
];

interface MemoryData {
  allocated_bytes: number | null;
  notes: string[];
  schedule: number[];
  buffers: BufferData[];
}

/** Where the reader is. It is kept in the address. */
interface Place {
  /** The dump of a log, and whether its diff is shown (1) or its text (0). */
  pass?: number;
  diff?: number;
  /** Of two programs, the old one (0) or the new one (1). */
  side?: number;
  line?: number;
  column?: number;
  /** The first line in view. */
  top?: number;
}
