// The code pane. Only the lines in view are in the document, so its size does not matter.
// The program's text only ever becomes text nodes.

const ROW_HEIGHT = 18;
const TALLEST_EXTENT = 8e6; // Browsers cannot lay out much taller elements.
const SHOWN_COLUMNS = 2000;
const [OP_NAME, DEFINITION] = [0, 1];

const byId = id => document.getElementById(id);
const load = name => JSON.parse(byId(`${name}-data`).textContent);
const [facts, text, marks] = ["facts", "text", "marks"].map(load);
const [code, rows] = [byId("code"), byId("rows")];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function withData(made, name, value) {
  made.dataset[name] = value;
  return made;
}

// The number of leading items, of `count`, for which `holds` is true.
function partition(count, holds) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1; else high = middle;
  }
  return low;
}

const starts = [0];
for (let at = text.indexOf("\n"); at >= 0 && at + 1 < text.length; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
const lineOf = offset => partition(starts.length, line => starts[line] <= offset) - 1;
const lineEnd = line => line + 1 < starts.length ? starts[line + 1] - 1 : text.length - text.endsWith("\n");

// A mark is four numbers. Its first comes as a distance, and is made an offset here.
for (let mark = 0, end = 0; mark < marks.length; mark += 4) {
  marks[mark] += end;
  end = marks[mark] + marks[mark + 1];
}

const foldEnds = new Map(facts.folds.toReversed());
const state = { folded: new Set(), widths: new Map(), shown: [], value: -1, line: -1, found: null };

const WORDS = new RegExp([
  `(?<comment>${facts.comment}.*)`,
  String.raw`(?<literal>"(?:[^"\\]|\\.)*"?|(?<![\w.-])-?\d[\w.+-]*)`,
  String.raw`(?<symbol>[@#^%][\w.$-]+)`,
  String.raw`(?<type>![\w.]+|\b(?:tensor|memref|vector)<[\w?*]*|\b(?:[su]?i|[sucf]|bf|u?int|b?float)\d\w*(?:\[[\d,?<=]*\])?|\b(?:index|pred|bool|Tensor)\b)`,
  String.raw`[\w.$]+`,
].join("|"), "g");

function appendWords(row, words) {
  let at = 0;
  for (const match of words.matchAll(WORDS)) {
    const kind = Object.keys(match.groups).find(name => match.groups[name]);
    if (!kind) continue;
    row.append(words.slice(at, match.index), element("span", kind, match[0]));
    at = match.index + match[0].length;
  }
  row.append(words.slice(at));
}

function drawLine(line) {
  const fold = element("span", "fold", !foldEnds.has(line) ? "" : state.folded.has(line) ? "▸" : "▾");
  if (foldEnds.has(line)) withData(fold, "fold", line);
  const row = element("div", line === state.line ? "row current" : "row", element("span", "number", line + 1), fold);
  const end = Math.min(lineEnd(line), starts[line] + (state.widths.get(line) ?? SHOWN_COLUMNS));
  let at = starts[line];
  for (let mark = 4 * partition(marks.length / 4, index => marks[4 * index] < at); marks[mark] < end; mark += 4) {
    const [start, length, kind, value] = marks.slice(mark, mark + 4);
    appendWords(row, text.slice(at, start));
    at = start + length;
    const word = element("span", kind === OP_NAME ? "op" : "value", text.slice(start, at));
    if (kind !== OP_NAME) withData(word, "value", value).classList.toggle("chosen", value === state.value);
    word.classList.toggle("definition", kind === DEFINITION);
    row.append(word);
  }
  appendWords(row, text.slice(at, end));
  if (end < lineEnd(line)) row.append(withData(element("span", "more", ` … ${lineEnd(line) - end} more`), "more", line));
  if (state.folded.has(line)) row.append(element("span", "more", ` … ${foldEnds.get(line) - line - 1} lines`));
  if (state.found?.line === line) markFound(row);
  return row;
}

// Marks the match of a search, which may run across several of a row's words.
function markFound(row) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let at = starts[state.found.line] - row.children[0].textContent.length - row.children[1].textContent.length;
  for (const node of nodes) {
    const [from, to] = [Math.max(state.found.start - at, 0), Math.min(state.found.end - at, node.length)];
    at += node.length;
    if (from >= to) continue;
    node.replaceWith(node.data.slice(0, from), element("mark", "", node.data.slice(from, to)), node.data.slice(to));
  }
}

const pageRows = () => Math.floor(code.clientHeight / ROW_HEIGHT);
const scrollRange = () => Math.max(code.scrollHeight - code.clientHeight, 1);
const rowRange = () => Math.max(state.shown.length - pageRows(), 0);

function draw() {
  const first = Math.round(code.scrollTop / scrollRange() * rowRange());
  rows.replaceChildren(...state.shown.slice(first, first + pageRows()).map(drawLine));
}

function layOut() {
  state.shown = [];
  for (let line = 0; line < starts.length; line = state.folded.has(line) ? foldEnds.get(line) : line + 1) {
    state.shown.push(line);
  }
  byId("extent").style.height = `${Math.min((state.shown.length + 1) * ROW_HEIGHT, TALLEST_EXTENT)}px`;
  draw();
}

function goTo(line) {
  showPass(-1);
  state.line = line;
  for (const first of state.folded) {
    if (first < line && line < foldEnds.get(first)) state.folded.delete(first);
  }
  layOut();
  const row = partition(state.shown.length, index => state.shown[index] < line);
  code.scrollTop = (row - (pageRows() >> 1)) / Math.max(rowRange(), 1) * scrollRange();
  draw();
}

function search(step) {
  const wanted = byId("search").value;
  const previous = state.found?.start ?? -1;
  state.found = null;
  byId("found").textContent = "";
  if (/^:\d+$/.test(wanted)) return goTo(Math.min(Math.max(wanted.slice(1), 1), starts.length) - 1);
  const places = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + wanted.length)) places.push(at);
  if (!places.length) {
    byId("found").textContent = wanted && "no match";
    return draw();
  }
  const index = (partition(places.length, index => places[index] < previous) + step + places.length) % places.length;
  const [start, line] = [places[index], lineOf(places[index])];
  state.found = { start, end: start + wanted.length, line };
  state.widths.set(line, Math.max(SHOWN_COLUMNS, Math.min(start - starts[line] + SHOWN_COLUMNS, 100 * SHOWN_COLUMNS)));
  byId("found").textContent = `${index + 1} of ${places.length}`;
  goTo(line);
  const mark = rows.querySelector("mark");
  if (mark) code.scrollLeft = Math.max(0, mark.offsetLeft - 0.8 * code.clientWidth);
}

document.addEventListener("click", event => {
  const data = event.target.closest("[data-fold], [data-value], [data-more], [data-line]")?.dataset;
  if (!data) return;
  if (data.line) return goTo(+data.line);
  if (data.value) showValue(+data.value);
  if (data.more) state.widths.set(+data.more, 4 * (state.widths.get(+data.more) ?? SHOWN_COLUMNS));
  if (data.fold && !state.folded.delete(+data.fold)) state.folded.add(+data.fold);
  layOut();
});
byId("fold-all").onclick = () => {
  // A module around everything stays open, so that its functions show.
  const [first, second] = facts.folds;
  const wrapsAll = second && facts.folds.every(([, last]) => last <= first[1]);
  state.folded = new Set(facts.folds.slice(wrapsAll ? 1 : 0).map(([line]) => line));
  layOut();
};
byId("unfold-all").onclick = () => {
  state.folded.clear();
  layOut();
};
byId("search").oninput = () => search(0);
byId("search").onkeydown = event => {
  if (event.key === "Enter") search(event.shiftKey ? -1 : 1);
};
document.addEventListener("keydown", event => {
  const isFind = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
  if (!isFind || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").select();
});
code.onscroll = window.onresize = draw;
