
// The panels beside the code: the chosen value, the charts, and the passes of a log.

const SHOWN_USES = 200;
const SHOWN_BARS = 10;

function place(offset) {
  const line = lineOf(offset);
  const words = text.slice(starts[line], Math.min(lineEnd(line), starts[line] + 300)).trim();
  return withData(element("div", "place", element("span", "hint", `${line + 1} `), words), "line", line);
}

function showValue(value) {
  state.value = value;
  const [definitions, uses] = [[], []];
  let name = "";
  for (let mark = 0; mark < marks.length; mark += 4) {
    if (marks[mark + 3] !== value || marks[mark + 2] === OP_NAME) continue;
    (marks[mark + 2] === DEFINITION ? definitions : uses).push(marks[mark]);
    name ||= text.slice(marks[mark], marks[mark] + marks[mark + 1]);
  }
  byId("value").replaceChildren(
    element("h2", "", "Definition"), element("div", "place value", name), ...definitions.map(place),
    element("h2", "", `Uses: ${uses.length}`), ...uses.slice(0, SHOWN_USES).map(place),
  );
}

function scaled(count, base, units) {
  const power = Math.min(Math.floor(Math.log(Math.max(count, 1)) / Math.log(base)), units.length - 1);
  return `${+(count / base ** power).toPrecision(4)}${units[power]}`;
}
const bytes = count => scaled(count, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]);
const flops = count => scaled(count, 1000, ["", " k", " M", " G", " T", " P", " E"]);

// Each bar is a label, a size, and perhaps the line that a click goes to.
function chart(title, bars, format) {
  const largest = bars.filter(([, size]) => size > 0).sort((a, b) => b[1] - a[1]).slice(0, SHOWN_BARS);
  if (!largest.length) return;
  byId("charts").append(element("h2", "", title), ...largest.map(([label, size, line]) => {
    const bar = element("div", "bar", element("span", "", label), element("span", "", format(size)));
    bar.style.setProperty("--share", `${100 * size / largest[0][1]}%`);
    bar.title = label;
    return line ? withData(bar, "line", line - 1) : bar;
  }));
}

function drawCharts(stats) {
  const total = Object.values(stats.ops).reduce((sum, count) => sum + count, 0);
  chart(`Ops: ${total.toLocaleString("en")}`, Object.entries(stats.ops), count => count.toLocaleString("en"));
  chart("FLOPs", [["dot", stats.dot_flops], ["convolution", stats.convolution_flops]], flops);
  chart("Bytes in collectives", stats.collectives.map(it => [it.kind, it.bytes * it.executions, it.line]), bytes);
  chart("Largest tensors", stats.largest_tensors.map(it => [it.type, it.bytes, it.line]), bytes);
  if (!stats.uncounted.length) return;
  const reason = it => withData(element("p", "hint", `${it.count} × ${it.op}: ${it.reason}`), "line", it.line - 1);
  byId("charts").append(element("h2", "", "Not counted"), ...stats.uncounted.map(reason));
}

function summary(pass) {
  const [added, removed, changed] = pass.counts;
  if (pass.changed === null) return "nothing to compare with";
  return pass.changed ? `+${added} −${removed} ~${changed}` : "no change";
}

function drawChange(change) {
  const side = (className, sign, excerpt) => {
    if (!excerpt) return "";
    const pieces = excerpt.pieces.map((piece, index) => index % 2 ? element("mark", "", piece) : piece);
    return element("div", className, element("span", "hint", `${sign}${excerpt.line} `), ...pieces);
  };
  const details = change.details.map(detail => element("div", "hint", detail));
  return element("div", "change", side("removed", "−", change.before), side("added", "+", change.after), ...details);
}

// Shows what a pass changed, or with -1 the code.
function showPass(index) {
  const pass = facts.passes?.[index];
  byId("passes").querySelector(".current")?.classList.remove("current");
  [code.hidden, byId("diff").hidden] = [!!pass, !pass];
  if (!pass) return draw();
  byId("passes").children[index].classList.add("current");
  const hidden = pass.total - pass.changes.length;
  byId("diff").replaceChildren(
    element("h2", "", `${pass.pass} on ${pass.scope}: ${summary(pass)}`),
    ...pass.changes.map(drawChange),
    element("p", "hint", hidden ? `${hidden} more changes: irglot passes --diff ${index} shows all.` : ""),
  );
}

facts.passes?.forEach((pass, index) => {
  const about = element("small", "", `${pass.scope} · ${pass.ops} ops · ${summary(pass)}`);
  const name = `${index} ${pass.pass}${pass.when === "after" ? "" : ` (${pass.when})`}`;
  const button = element("button", `pass ${pass.when} ${pass.changed === false ? "idle" : ""}`, name, about);
  button.onclick = () => showPass(index);
  byId("passes").append(button);
});
byId("passes").hidden = byId("show-code").hidden = !facts.passes;
byId("show-code").onclick = () => showPass(-1);
document.title = byId("title").textContent = facts.title;
drawCharts(load("stats"));
layOut();
