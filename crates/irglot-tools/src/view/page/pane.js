// A pane of code. Only the rows in view are in the document, so the size of a program does not matter.

import { element, withData } from "#dom";
import { move, navigate } from "#place";
import { Kind, partition } from "#program";
import { TextSelection } from "#selection";
import { drawWords } from "#words";

/** @import { Program } from "#program" */

const ROW_HEIGHT = 18;
/** Browsers cannot lay out much taller elements. */
const TALLEST_EXTENT = 8e6;
const SHOWN_COLUMNS = 2000;

export class Pane {
  /** @type {number[]} By row: its line, or -1 where only the other pane has one. */
  lines = [];
  /** The first row in view. */
  top = 0;
  /** @type {number | undefined} */
  line;
  /** @type {number | undefined} The chosen mark. */
  cursor;
  /** @type {[number, number] | undefined} */
  found;
  showsAsides = false;
  onScroll = () => {};

  /** @type {number[] | undefined} The rows, if they are set by a comparison and not by folding. */
  #aligned;
  /** @type {Map<number, [number, number]>} By long line: the offsets of the part that is drawn. */
  #windows = new Map();
  /** @type {Set<number>} The lines whose asides are unfolded. */
  #opened = new Set();
  #scrollTop = 0;
  #rows = element("div", "rows");
  #extent = element("div", "", this.#rows);
  #selection = new TextSelection(this.#rows, () => this.program.text);
  element = element("div", "pane", this.#extent);

  /**
   * @param {Program} program
   * @param {number | undefined} side
   */
  constructor(program, side) {
    this.program = program;
    this.side = side;
    this.element.tabIndex = 0;
    this.element.addEventListener("scroll", () => this.#scrolled());
    this.element.addEventListener("click", (event) => this.#clicked(event));
    this.element.addEventListener("keydown", (event) => {
      if (!event.altKey && this.#pressed(event)) event.preventDefault();
    });
    new ResizeObserver(() => this.#resized()).observe(this.element);
  }

  /**
   * @param {Program} program
   * @param {number[]} [aligned]
   */
  show(program, aligned) {
    [this.program, this.#aligned, this.top] = [program, aligned, 0];
    this.line = this.cursor = this.found = undefined;
    this.#windows.clear();
    this.#opened.clear();
    this.#selection.set(undefined);
    this.element.style.setProperty(
      "--digits",
      String(Math.max(String(program.number(program.starts.length)).length, 3)),
    );
    this.#layOut();
  }

  get #pageRows() {
    return Math.max(Math.floor(this.element.clientHeight / ROW_HEIGHT), 1);
  }

  get #lastTop() {
    return Math.max(this.lines.length - this.#pageRows, 0);
  }

  /** The first line in view. */
  get topLine() {
    return this.lines.slice(this.top, this.top + this.#pageRows).find((line) => line >= 0) ?? 0;
  }

  /** @param {number} line Its row, or that of the fold that hides it. */
  rowOf(line) {
    if (this.#aligned) return Math.max(this.lines.indexOf(line), 0);
    return partition(this.lines.length, (row) => this.lines[row] <= line) - 1;
  }

  /** @param {number} row */
  scrollTo(row) {
    this.align(row);
    this.onScroll();
  }

  /** @param {number} row Scrolls without telling the other pane. */
  align(row) {
    this.top = Math.min(Math.max(row, 0), this.#lastTop);
    const range = this.element.scrollHeight - this.element.clientHeight;
    this.element.scrollTop = (this.top / Math.max(this.#lastTop, 1)) * range;
    this.#scrollTop = this.element.scrollTop;
    this.draw();
  }

  /** A drawer that opens does not push the current line out of view. */
  #resized() {
    const row = this.line === undefined ? -1 : this.rowOf(this.line);
    const wasInView = row >= this.top && row < this.top + this.#rows.childElementCount;
    this.scrollTo(wasInView ? Math.max(this.top, row - this.#pageRows + 1) : this.top);
  }

  #scrolled() {
    if (this.element.scrollTop === this.#scrollTop) return;
    this.#scrollTop = this.element.scrollTop;
    const range = Math.max(this.element.scrollHeight - this.element.clientHeight, 1);
    this.top = Math.round((this.#scrollTop / range) * this.#lastTop);
    this.draw();
    this.onScroll();
  }

  #layOut() {
    const { starts, folded, foldEnds } = this.program;
    this.lines = this.#aligned ?? [];
    for (let line = 0; !this.#aligned && line < starts.length; ) {
      this.lines.push(line);
      line = folded.has(line) ? (foldEnds.get(line) ?? line + 1) : line + 1;
    }
    this.#extent.style.height = `${Math.min((this.lines.length + 1) * ROW_HEIGHT, TALLEST_EXTENT)}px`;
    this.scrollTo(this.top);
  }

  /** @param {(folded: Set<number>) => void} change Changes the folds, and keeps the reader's place where it is. */
  refold(change, line = this.line) {
    const height = line === undefined ? -1 : this.rowOf(line) - this.top;
    const isInView = line !== undefined && height >= 0 && height < this.#pageRows;
    const anchor = isInView ? line : this.topLine;
    change(this.program.folded);
    this.#layOut();
    this.scrollTo(this.rowOf(anchor) - (isInView ? height : 0));
  }

  /** @param {number} line */
  #toggleFold(line) {
    this.refold((folded) => folded.delete(line) || folded.add(line), line);
  }

  /** @param {number} offset Unfolds and scrolls until this is in view. */
  reveal(offset) {
    const { folded, foldEnds, starts } = this.program;
    const line = this.program.lineOf(offset);
    const around = [...folded].filter((first) => first < line && line < (foldEnds.get(first) ?? 0));
    if (around.length && !this.#aligned) this.refold(() => around.map((first) => folded.delete(first)));
    const [from, to] = this.#window(line);
    if (offset < from || offset >= to) {
      const start = Math.max(offset - SHOWN_COLUMNS / 2, starts[line]);
      this.#windows.set(line, [start, start + SHOWN_COLUMNS]);
    }
    const [row, last] = [this.rowOf(line), this.top + this.#pageRows - 1];
    const isNear = row >= this.top - 1 && row <= last + 1;
    this.scrollTo(
      isNear ? this.top + Math.min(row - this.top, 0) + Math.max(row - last, 0) : row - (this.#pageRows >> 1),
    );
    this.#revealColumn(offset);
  }

  /** @param {number} offset */
  #revealColumn(offset) {
    const row = this.#rows.querySelector(
      `[data-start="${this.program.starts[this.program.lineOf(offset)]}"]`,
    );
    const pieces = /** @type {HTMLElement[]} */ ([...(row?.querySelectorAll("[data-at]") ?? [])]);
    const box = pieces.findLast((piece) => Number(piece.dataset.at) <= offset)?.getBoundingClientRect();
    if (!row || !box) return;
    const left = row.children[0].getBoundingClientRect().right;
    const right = this.element.getBoundingClientRect().left + this.element.clientWidth;
    if (box.left >= left && box.right <= right) return;
    const fitsAtStart = box.right + this.element.scrollLeft <= right;
    this.element.scrollLeft = fitsAtStart
      ? 0
      : this.element.scrollLeft + box.left - left - (right - left) / 3;
  }

  /**
   * @param {number} line
   * @returns {[number, number]}
   */
  #window(line) {
    const start = this.program.starts[line];
    const [from, to] = this.#windows.get(line) ?? [start, start + SHOWN_COLUMNS];
    return [Math.max(from, start), Math.min(to, this.program.lineEnd(line))];
  }

  draw() {
    this.#selection.read();
    this.#rows.replaceChildren(
      ...this.lines.slice(this.top, this.top + this.#pageRows).map((line) => this.#drawRow(line)),
    );
    this.#selection.restore();
  }

  /** @param {number} line */
  #drawRow(line) {
    if (line < 0) return element("div", "row absent");
    const { program } = this;
    const [change, end] = [program.changes.get(line), this.#aligned ? undefined : program.foldEnds.get(line)];
    const isFolded = end !== undefined && program.folded.has(line);
    const sign = { added: "+", removed: "−" }[change?.look ?? ""] ?? " ";
    const fold =
      end === undefined
        ? element("span", "fold", sign)
        : withData(element("span", "fold", isFolded ? "▸" : "▾"), "fold", line);
    const gutter = element(
      "span",
      "gutter",
      element("span", "number", change?.label ?? String(program.number(line))),
      fold,
    );
    const words = drawWords(program, line, {
      window: this.#window(line),
      showsAsides: this.showsAsides || this.#opened.has(line),
      cursor: this.cursor,
      found: this.found && program.lineOf(this.found[0]) === line ? this.found : undefined,
    });
    const row = element(
      "div",
      `row ${change?.look ?? ""}${line === this.line ? " current" : ""}`,
      gutter,
      ...words,
    );
    if (isFolded)
      row.append(" ", withData(element("span", "more", `… ${end - line - 1} lines`), "fold", line));
    return withData(withData(row, "start", program.starts[line]), "end", program.lineEnd(line));
  }

  /** @param {number} mark */
  #placeOf(mark) {
    return { ...this.program.placeOf(this.program.offsets[mark]), side: this.side };
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    if (!(event.target instanceof HTMLElement)) return;
    const { fold, widen, aside, mark } = event.target.dataset;
    if (fold) this.#toggleFold(Number(fold));
    if (aside) this.#opened.add(Number(aside));
    if (widen) {
      const [from, to] = this.#window(Number(widen));
      this.#windows.set(Number(widen), [from - (to - from), to + 2 * (to - from)]);
    }
    if (aside || widen) this.draw();
    if (mark && !event.shiftKey && getSelection()?.isCollapsed) move(this.#placeOf(Number(mark)));
  }

  /** @param {KeyboardEvent} event Gives whether the key did something. */
  #pressed(event) {
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "a") this.#selection.set([0, this.program.text.length]);
      return event.key === "a";
    }
    const page = this.#pageRows;
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    const marks = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (rows) this.#moveRows(rows);
    else if (marks) this.#moveMarks(marks);
    else if (event.key === "Enter") this.#enter(event.shiftKey ? -1 : 1);
    return Boolean(rows || marks || event.key === "Enter");
  }

  /** @param {number} step */
  #moveRows(step) {
    const { program, lines } = this;
    const start = this.line === undefined ? this.top - Math.sign(step) : this.rowOf(this.line);
    let row = Math.min(Math.max(start + step, 0), lines.length - 1);
    while (lines[row] < 0) row += Math.sign(step);
    if (lines[row] === undefined) return;
    const column = this.cursor === undefined ? 1 : program.placeOf(program.offsets[this.cursor]).column;
    move({ line: program.number(lines[row]), column, side: this.side });
  }

  /** @param {number} step */
  #moveMarks(step) {
    const { program } = this;
    const onLine = program.firstMarkFrom(program.starts[this.line ?? this.topLine]) - (step > 0 ? 1 : 0);
    const next = program.nextMark(this.cursor ?? onLine, step);
    if (next !== undefined) move(this.#placeOf(next));
  }

  /** @param {number} step Goes to the next mention of the chosen name, or folds the chosen op. */
  #enter(step) {
    const { program, cursor, line } = this;
    const mentions =
      cursor !== undefined && program.kinds[cursor] !== Kind.OP ? program.mentions(cursor) : [];
    if (cursor !== undefined && mentions.length > 1) {
      navigate(
        this.#placeOf(mentions[(mentions.indexOf(cursor) + step + mentions.length) % mentions.length]),
      );
    } else if (line !== undefined && program.foldEnds.has(line)) {
      this.#toggleFold(line);
    }
  }
}
