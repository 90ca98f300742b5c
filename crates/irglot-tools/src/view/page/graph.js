// The surroundings of the chosen op, from its inputs on the left to its users on the right.

import { button, byId, drawing, element } from "#dom";
import { jump } from "#lists";
import { Kind } from "#program";
import { count } from "#units";

/** @import { Program } from "#program" */

const [WIDTH, HEIGHT, COLUMN_GAP, ROW_GAP] = [140, 38, 36, 6];
const DEPTH = 2;
const SHOWN_NODES = 5;

/** @typedef {{key: string, mark: number}} Vertex An op, or an argument, by one of its marks. */

const drawer = /** @type {HTMLDetailsElement} */ (byId("graph-drawer"));
let redraw = () => {};
drawer.addEventListener("toggle", () => redraw());

/**
 * @param {Program} program
 * @param {number} mark
 * @returns {Vertex}
 */
function vertexOf(program, mark) {
  return {
    key: program.kinds[mark] === Kind.ARGUMENT ? `argument ${mark}` : `op ${program.owners[mark]}`,
    mark,
  };
}

/**
 * @param {Program} program
 * @param {Vertex} vertex
 */
function marksOf(program, { mark }) {
  if (program.kinds[mark] === Kind.ARGUMENT) return [mark];
  return program.marksOf(program.owners[mark]).filter((own) => program.kinds[own] !== Kind.ARGUMENT);
}

/**
 * The users of a vertex, or its inputs.
 * @param {Program} program
 * @param {Vertex} vertex
 * @param {boolean} areUsers
 */
function neighbours(program, vertex, areUsers) {
  const isUse = (/** @type {number} */ mark) => program.kinds[mark] === Kind.USE;
  const own = marksOf(program, vertex).filter((mark) => program.isName(mark) && isUse(mark) !== areUsers);
  const ids = new Set(own.map((mark) => program.ids[mark]));
  /** @type {Map<string, Vertex>} */
  const found = new Map();
  for (const mark of [...ids].flatMap((id) => program.marksNaming(id))) {
    const other = vertexOf(program, mark);
    if (isUse(mark) === areUsers) found.set(other.key, other);
  }
  return [...found.values()];
}

/**
 * The columns on one side of the centre, nearest first, and the edges to them.
 * @param {Program} program
 * @param {Vertex} centre
 * @param {boolean} areUsers
 * @param {number} shown
 */
function side(program, centre, areUsers, shown) {
  /** @type {{vertices: Vertex[], hidden: number, edges: [string, string][]}[]} */
  const columns = [];
  const seen = new Set([centre.key]);
  for (let nearer = [centre]; columns.length < DEPTH && nearer.length; ) {
    const links = nearer
      .slice(0, SHOWN_NODES)
      .flatMap((from) => neighbours(program, from, areUsers).map((to) => ({ from, to })));
    const fresh = links.map(({ to }) => to).filter(({ key }) => !seen.has(key) && seen.add(key));
    nearer = fresh.slice(0, shown);
    const edges = links.map(
      ({ from, to }) => /** @type {[string, string]} */ (areUsers ? [from.key, to.key] : [to.key, from.key]),
    );
    if (nearer.length) columns.push({ vertices: nearer, hidden: fresh.length - nearer.length, edges });
  }
  return columns;
}

/**
 * @param {Program} program
 * @param {Vertex} vertex
 */
function drawVertex(program, vertex) {
  const marks = marksOf(program, vertex).filter((mark) => program.lengths[mark] > 0);
  const mark = marks.find((own) => program.kinds[own] <= Kind.ARGUMENT) ?? marks[0] ?? vertex.mark;
  const kind = program.kinds[mark] === Kind.ARGUMENT ? "argument" : program.about(program.owners[mark]).name;
  const target = program.placeOf(program.offsets[mark]);
  const name = program.kinds[mark] <= Kind.ARGUMENT ? program.word(mark) : `line ${target.line}`;
  const node = button(
    "node",
    () => jump(target),
    element("span", "value", name),
    element("span", "op", kind),
  );
  node.title = `${name}, ${kind}, line ${target.line}`;
  return node;
}

/**
 * @param {Program} program
 * @param {number} mark
 * @param {number} shown The most vertices in a column.
 */
function draw(program, mark, shown) {
  const centre = vertexOf(program, mark);
  const [inputs, users] = [false, true].map((areUsers) => side(program, centre, areUsers, shown));
  const columns = [...inputs.toReversed(), { vertices: [centre], hidden: 0, edges: [] }, ...users];
  const rows = columns.map(({ vertices, hidden }) => vertices.length + Math.sign(hidden));
  const [width, height] = [
    columns.length * (WIDTH + COLUMN_GAP) - COLUMN_GAP,
    Math.max(...rows) * (HEIGHT + ROW_GAP),
  ];
  /** @type {Map<string, [number, number]>} */
  const corners = new Map();
  const nodes = columns.flatMap(({ vertices, hidden }, column) => {
    const drawn = vertices.map((vertex) => drawVertex(program, vertex));
    if (hidden)
      drawn.push(button("node hint", () => draw(program, mark, 10 * shown), `and ${count(hidden)} more`));
    drawn.forEach((node, row) => {
      const [left, top] = [
        column * (WIDTH + COLUMN_GAP),
        (row + (Math.max(...rows) - rows[column]) / 2) * (HEIGHT + ROW_GAP),
      ];
      Object.assign(node.style, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${WIDTH}px`,
        height: `${HEIGHT}px`,
      });
      node.classList.toggle("centre", vertices[row] === centre);
      corners.set(vertices[row]?.key, [left, top]);
    });
    return drawn;
  });
  const curves = columns
    .flatMap(({ edges }) => edges)
    .flatMap(([fromKey, toKey]) => {
      const [from, to] = [corners.get(fromKey), corners.get(toKey)];
      if (!from || !to || from[0] >= to[0]) return [];
      const [x, y, endX, endY] = [from[0] + WIDTH, from[1] + HEIGHT / 2, to[0], to[1] + HEIGHT / 2];
      return `M${x} ${y}C${(x + endX) / 2} ${y} ${(x + endX) / 2} ${endY} ${endX} ${endY}m-5 -3l5 3l-5 3`;
    });
  const canvas = element(
    "div",
    "canvas",
    drawing("svg", { width, height }, drawing("path", { d: curves.join("") })),
    ...nodes,
  );
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });

  const [graph, hadFocus] = [byId("graph"), byId("graph").contains(document.activeElement)];
  graph.replaceChildren(canvas);
  const middle = /** @type {HTMLElement} */ (canvas.querySelector(".centre"));
  graph.scrollTo(
    middle.offsetLeft + (WIDTH - graph.clientWidth) / 2,
    middle.offsetTop + (HEIGHT - graph.clientHeight) / 2,
  );
  if (hadFocus) middle.focus({ preventScroll: true });
}

/**
 * @param {Program} program
 * @param {number | undefined} mark
 */
export function showGraph(program, mark) {
  drawer.hidden = !program.offsets.length;
  redraw = () => {
    if (mark === undefined)
      byId("graph").replaceChildren(element("p", "hint", "Choose an op to see its surroundings."));
    else if (drawer.open) draw(program, mark, SHOWN_NODES);
  };
  redraw();
}
