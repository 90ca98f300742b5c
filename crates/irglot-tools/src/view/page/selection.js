// Keeps a pane's selection as offsets in the text, since the rows that the browser selected come and go.

/** @typedef {[anchor: number, focus: number]} Ends */

export class TextSelection {
  /** @type {Ends | undefined} */
  #ends;
  /** @type {Ends | undefined} The ends as they were last put into the document, which has only the rows in view. */
  #shown;
  #rows;

  /**
   * @param {HTMLElement} rows
   * @param {() => string} text
   */
  constructor(rows, text) {
    this.#rows = rows;
    document.addEventListener("selectionchange", () => this.read());
    rows.addEventListener("mousedown", (event) => {
      if (!event.shiftKey) this.#shown = undefined;
    });
    document.addEventListener("copy", (event) => {
      this.read();
      if (
        !this.#ends ||
        this.#ends[0] === this.#ends[1] ||
        document.activeElement instanceof HTMLInputElement
      )
        return;
      event.clipboardData?.setData(
        "text/plain",
        text().slice(Math.min(...this.#ends), Math.max(...this.#ends)),
      );
      event.preventDefault();
    });
  }

  /** @param {Ends | undefined} ends */
  set(ends) {
    this.#ends = ends;
    this.#shown = undefined;
    this.restore();
  }

  /** Takes over the ends that the reader has moved. */
  read() {
    const selection = getSelection();
    const anchor = this.#offsetOf(selection?.anchorNode, selection?.anchorOffset ?? 0);
    const focus = this.#offsetOf(selection?.focusNode, selection?.focusOffset ?? 0);
    if (anchor === undefined) {
      this.#ends = undefined;
    } else if (focus !== undefined) {
      const [ends, shown] = [this.#ends, this.#shown];
      const kept = (/** @type {number} */ now, /** @type {number} */ end) =>
        ends && now === shown?.[end] ? ends[end] : now;
      this.#ends = [kept(anchor, 0), kept(focus, 1)];
    }
  }

  /** Selects as much as is in view. */
  restore() {
    const pieces = /** @type {HTMLElement[]} */ ([...this.#rows.querySelectorAll("[data-at]")]);
    if (!this.#ends || !pieces.length || document.activeElement instanceof HTMLInputElement) return;
    const [anchor, focus] = this.#ends.map((offset) => {
      const piece = pieces.findLast((piece) => Number(piece.dataset.at) <= offset) ?? pieces[0];
      const [node, at] = [/** @type {Text} */ (piece.firstChild), Number(piece.dataset.at)];
      const inside = Math.min(Math.max(offset - at, 0), node.length);
      return { node, inside, offset: at + inside };
    });
    this.#shown = [anchor.offset, focus.offset];
    getSelection()?.setBaseAndExtent(anchor.node, anchor.inside, focus.node, focus.inside);
  }

  /**
   * @param {Node | null | undefined} node
   * @param {number} inside
   */
  #offsetOf(node, inside) {
    const parent = node instanceof HTMLElement ? node : node?.parentElement;
    if (!parent || !this.#rows.contains(parent)) return undefined;
    if (node instanceof Text && parent.dataset.at) return Number(parent.dataset.at) + inside;
    const row = /** @type {HTMLElement | null} */ (parent.closest(".row"));
    const offset = row?.dataset[node === row && inside > 1 ? "end" : "start"];
    return offset === undefined ? undefined : Number(offset);
  }
}
