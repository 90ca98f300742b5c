// A program's text, with its lines and its marks: the words that one can choose. Lines count from 0 here.

import { byId } from "#dom";

export const Kind = { DEFINITION: 0, ARGUMENT: 1, OP: 2, USE: 3, ASIDE: 4 };

const NUMBERS_PER_MARK = 5;

/** The lines before the first op past which they are folded: tables of frames, or aliases. */
const LONG_PREAMBLE = 16;

/**
 * The number of leading items, of `count`, for which `holds` is true.
 * @param {number} count
 * @param {(index: number) => boolean} holds
 */
export function partition(count, holds) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Program {
  /** @param {ProgramData} data */
  constructor(data) {
    const { text, marks } = data;
    this.data = data;
    this.text = text;
    this.starts = [0];
    for (let at = text.indexOf("\n"); at >= 0 && at + 1 < text.length; at = text.indexOf("\n", at + 1)) {
      this.starts.push(at + 1);
    }
    const column = (/** @type {number} */ field) =>
      new Uint32Array(marks.length / NUMBERS_PER_MARK).map(
        (_, mark) => marks[NUMBERS_PER_MARK * mark + field],
      );
    /** By mark: where it starts, its length, its kind, what it names, and its op. */
    this.offsets = column(0);
    this.lengths = column(1);
    this.kinds = column(2);
    this.ids = column(3);
    this.owners = column(4);
    for (let mark = 1; mark < this.offsets.length; mark++) this.offsets[mark] += this.end(mark - 1);

    /** By the first line of an op with regions: its last line. The outermost op counts. */
    this.foldEnds = new Map(
      data.folds.toReversed().map(([first, last]) => [this.line(first), this.line(last)]),
    );
    /** @type {Set<number>} */
    this.folded = new Set();
    const preamble = this.offsets.length ? this.lineOf(this.offsets[this.nextMark(-1, 1) ?? 0]) : 0;
    if (preamble > LONG_PREAMBLE) {
      this.foldEnds.set(0, preamble);
      this.folded.add(0);
    }
    /** @type {Map<number, {look: string, label?: string, marks: Columns[]}>} How a diff shows a line. */
    this.changes = new Map();
  }

  /** @param {number} number A line as the file counts it. */
  line(number) {
    return number - this.data.first_line;
  }

  /** @param {number} line */
  number(line) {
    return line + this.data.first_line;
  }

  /** @param {number} offset */
  lineOf(offset) {
    return partition(this.starts.length, (line) => this.starts[line] <= offset) - 1;
  }

  /** @param {number} line */
  lineEnd(line) {
    return line + 1 < this.starts.length
      ? this.starts[line + 1] - 1
      : this.text.length - +this.text.endsWith("\n");
  }

  /** @param {number} mark */
  end(mark) {
    return this.offsets[mark] + this.lengths[mark];
  }

  /** @param {number} mark */
  word(mark) {
    return this.text.slice(this.offsets[mark], this.end(mark));
  }

  /** @param {number} offset */
  firstMarkFrom(offset) {
    return partition(this.offsets.length, (mark) => this.offsets[mark] < offset);
  }

  /**
   * The nearest mark after or before `mark` that can be chosen.
   * @param {number} mark
   * @param {number} step
   */
  nextMark(mark, step) {
    for (let next = mark + step; next >= 0 && next < this.offsets.length; next += step) {
      if (this.lengths[next] > 0 && this.kinds[next] !== Kind.ASIDE) return next;
    }
    return undefined;
  }

  /**
   * The first mark on a line from a column on, or else its last.
   * @param {number} line
   * @param {number} column
   */
  markNear(line, column) {
    const next = this.firstMarkFrom(Math.min(this.starts[line] + column, this.lineEnd(line)));
    const nearest = [this.nextMark(next - 1, 1), this.nextMark(next, -1)];
    return nearest.find((mark) => mark !== undefined && this.lineOf(this.offsets[mark]) === line);
  }

  /** @param {number} mark Whether it is a value or a symbol. */
  isName(mark) {
    return this.kinds[mark] !== Kind.OP && this.kinds[mark] !== Kind.ASIDE;
  }

  /**
   * The marks that have `key` in one of the lists by mark. A scan is quick enough for one click.
   * @param {Uint32Array} keys
   * @param {number} key
   */
  #marksWith(keys, key) {
    const found = [];
    for (let mark = keys.indexOf(key); mark >= 0; mark = keys.indexOf(key, mark + 1)) found.push(mark);
    return found;
  }

  /** @param {number} id The definition and the uses of a value or a symbol, in the order of the text. */
  marksNaming(id) {
    return this.#marksWith(this.ids, id).filter((mark) => this.isName(mark));
  }

  /** @param {number} mark The same for what a mark names, as far as they are written. */
  mentions(mark) {
    return this.marksNaming(this.ids[mark]).filter((other) => this.lengths[other] > 0);
  }

  /** @param {number} op */
  marksOf(op) {
    return this.#marksWith(this.owners, op).filter((mark) => this.kinds[mark] !== Kind.ASIDE);
  }

  /**
   * @param {number} offset
   * @returns {Place}
   */
  placeOf(offset) {
    const line = this.lineOf(offset);
    return { line: this.number(line), column: offset - this.starts[line] + 1 };
  }

  /** @param {number} op */
  about(op) {
    const { ops, stacks, strings } = this.data;
    const [line, name, stack, tracedName] = ops[op];
    const [source, ...frames] = stacks[stack].map((text) => strings[text]);
    return { line, name: strings[name], tracedName: strings[tracedName], source, frames };
  }

  /** @param {number} op The line of the source program that it came from, or nothing. */
  sourceOf(op) {
    return this.data.strings[this.data.stacks[this.data.ops[op][2]][0] ?? 0];
  }
}

/** @param {number} number */
export async function loadProgram(number) {
  const script = /** @type {HTMLScriptElement} */ (byId(`program-${number}`));
  if (script.type === "application/json") return new Program(JSON.parse(script.text));
  const binary = atob(script.text);
  const packed = new Blob([new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))]);
  return new Program(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json());
}
