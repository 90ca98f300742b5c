import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { file, irglot, useBrowser } from "./browser.js";

const MLP = "examples/mlp/after/module_0000.jit_step.cpu_after_optimizations.txt";
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

/** Functions of 303 lines, in each of which `%x` has 301 uses. */
const long = (count) =>
  times(count, (n) => {
    const body = times(300, (op) => `  %${op} = math.exp %x : f32\n`);
    return `func.func @f${n}(%x: f32) -> f32 {\n${body}  return %x : f32\n}\n`;
  });

describe("in Chromium", () => {
  const open = useBrowser("chrome");

  test("a symbol leads to its callee and its callers", async (t) => {
    const mlir = await open(t, ["examples/attention.mlir"]);
    await mlir.click("[data-mark]", "@softmax");
    await mlir.sees(
      "#choice",
      /Definition of @softmax\d+ func.func private @softmax.*Uses: 1.*call @softmax/,
    );
    await mlir.click("#choice .place", "func.func");
    await mlir.sees(".row.current", /func.func private @softmax/);

    const hlo = await open(t, ["examples/layers.hlo"]);
    await hlo.click("[data-mark]", "sum", -1);
    await hlo.sees("#choice", /Definition of sum\d+ sum \{.*to_apply=sum/);
    await hlo.click("[data-mark]", "dense", -1);
    await hlo.sees("#choice", /\d+ dense \{.*calls=dense/);
  });

  test("Back, a reload and the address all keep the place", async (t) => {
    const reader = await open(t, [file("long.mlir", long(2))]);
    await reader.click("[data-mark]", "%x", 5);
    await reader.click("#choice .place", "%48 =");
    assert.equal(await reader.line(), 50);
    await reader.page.goBack();
    await reader.sees(".row.current .number", /^6$/);
    assert.equal(await reader.topLine(), 1);

    await reader.page.goForward();
    await reader.scroll({ deltaY: 100 });
    const top = await reader.topLine();
    await reader.page.waitForFunction((top) => location.hash.includes(`top=${top}`), {}, top);
    await reader.page.reload();
    await reader.sees(".row.current .number", /^50$/);
    await reader.visit(reader.page.url());
    assert.deepEqual(
      [await reader.line(), await reader.topLine(), await reader.text(".cursor")],
      [50, top, "%x"],
    );
  });

  test("a jump brings the value into view, however far right it is", async (t) => {
    const tuple = `t = (${times(700, () => "f32[], ")}f32[]) tuple(${times(700, () => "a, ")}far)`;
    const text = `ENTRY e {\na = f32[] parameter(0)\nfar = f32[] parameter(1)\n${tuple}\n}\n`;
    const reader = await open(t, [file("wide.hlo", text)]);
    await reader.click("[data-mark]", "far");
    await reader.click("#choice .place", "t = ");
    assert.deepEqual([await reader.line(), await reader.text(".cursor")], [4, "far"]);
    assert.ok((await reader.isInView(".cursor")) && (await reader.isInView(".current .number")));
    await reader.click("#choice .place", "far = ");
    assert.ok((await reader.line()) === 3 && (await reader.isInView(".cursor")));
  });

  test("the keyboard alone chooses a value, walks its uses and folds", async (t) => {
    const reader = await open(t, ["examples/saxpy.mlir"]);
    while (!(await reader.page.$(".pane:focus"))) await reader.press("Tab");
    while ((await reader.text(".cursor")) !== "%i") await reader.press("ArrowRight");
    const loop = await reader.line();
    await reader.sees("#choice", /Uses: 3/);
    await reader.press("Enter", "Enter");
    assert.deepEqual([await reader.line(), await reader.text(".cursor")], [loop + 2, "%i"]);
    await reader.press("Shift+Enter", "Shift+Enter", "ArrowLeft", "Enter");
    await reader.sees(".row.current", /… 5 lines/);
    await reader.press("Enter", "ArrowDown");
    assert.equal(await reader.line(), loop + 1);
  });

  for (const width of [640, 390]) {
    test(`at ${width} px the panels fold away`, async (t) => {
      const reader = await open(t, ["examples/passes.log"], { width });
      assert.equal((await (await reader.find(".pane")).boundingBox()).width, width);
      await reader.click("#toggle-passes");
      await reader.click(".pass", "cse");
      assert.ok(await reader.isInView(".row.removed .number"));
      await reader.click("#toggle-details");
      assert.ok(await reader.isInView("#charts .bar"));
    });
  }

  test("collectives are shown as stats shows them", async (t) => {
    const gather = (n) =>
      `g${n} = f32[${600 * (1 + (n % 12))}] all-gather(p${n % 12}), dimensions={0}, replica_groups={{0,1},{2,3}}\n`;
    const parameters = times(12, (n) => `p${n} = f32[${300 * (1 + n)}] parameter(${n})\n`);
    const path = file(
      "many.hlo",
      `HloModule m, replica_count=4\nENTRY e {\n${parameters}${times(25, gather)}}\n`,
    );
    const [total] = irglot("stats", path).match(/25, with .* from each device/);
    const reader = await open(t, [path]);
    await reader.sees("#charts", new RegExp(`Collectives: ${total}`));
    await reader.sees("#charts", /all-gather28.12 KiB14.06 KiB × 2 · 2 groups of 2: \{0,1\} \{2,3\}/);
    await reader.click("#charts .entry", "and 2 more");
    await reader.sees("#charts", /1.17 KiB × 3/);
  });

  test("no list is cut silently", async (t) => {
    const reader = await open(t, [file("long.mlir", long(1))]);
    await reader.click("[data-mark]", "%x");
    await reader.click("#choice .entry", "and 251 more");
    assert.equal((await reader.texts("#choice .place")).length, 302);
    await (await open(t, ["examples/layers.hlo"])).sees("#charts", /and 4 more/);
  });

  test("a bar leads to its lines", async (t) => {
    const reader = await open(t, ["examples/saxpy.mlir"]);
    await reader.click(".bar", "memref.load");
    await reader.sees("#listed", /memref.load: 2.*%xi = .*%yi = /);
    const hlo = await open(t, ["examples/layers.hlo"]);
    await hlo.click(".bar", "dots");
    await hlo.sees(".row.current", / dot\(/);
  });

  test("a pass has its diff with context, which can be searched, its dump and its charts", async (t) => {
    const reader = await open(t, ["examples/passes.log"]);
    await reader.click(".pass", "1 cse");
    await reader.sees(".row.removed", /%1 = arith.muli/);
    await reader.sees(".row:not(.added, .removed)", /func.func @square_sum/);
    await reader.sees("#charts", /Ops: 5/);
    await reader.search("%1 = arith.muli");
    assert.deepEqual(
      [await reader.text("#found"), (await reader.texts(".removed .found")).join("")],
      ["1 of 1", "%1 = arith.muli"],
    );
    await reader.click(".tab", "Dump");
    assert.doesNotMatch(await reader.text(".row"), /%1 = arith.muli|@fill/);
    await reader.page.goBack();
    await reader.sees(".row.removed", /%1 = arith.muli/);
  });

  test("a failed pass shows its message", async (t) => {
    const dump = "func.func @f() {\n  return\n}\n\n";
    const banner = (name) => `// -----// IR Dump After ${name} //----- //\n`;
    const log = `${banner("A (a)")}${dump}a.mlir:1:1: error: <b>no</b> way\n${banner("B Failed (b)")}${dump}`;
    await (await open(t, [file("failed.log", log)])).sees(
      "#banner pre",
      /^a.mlir:1:1: error: <b>no<\/b> way$/,
    );
  });

  test("a selection lasts across a scroll, and Ctrl+A takes all", async (t) => {
    const text = long(2);
    const reader = await open(t, [file("long.mlir", text)]);
    const edge = async (word, end) => {
      const { x, y, width } = await (await reader.find("[data-mark]", word)).boundingBox();
      await reader.page.mouse.click(end ? x + width - 1 : x + 1, y + 5);
    };
    await edge("%1", false);
    await reader.scroll({ deltaY: 1800 });
    await reader.page.keyboard.down("Shift");
    await edge("%120", true);
    await reader.page.keyboard.up("Shift");
    await reader.scroll({ deltaY: 1800 });
    assert.equal(await reader.copied(), text.slice(text.indexOf("%1 "), text.indexOf("%120") + 4));
    await reader.press("Control+a");
    assert.equal(await reader.copied(), text);
  });

  test("folding all keeps the place", async (t) => {
    const reader = await open(t, [file("longer.mlir", long(150))]);
    await reader.search(`:${303 * 70 + 100}`);
    await reader.click("#fold-all");
    await reader.sees(".row", /@f70\(/);
    assert.ok((await reader.texts(".row")).length < 50);
    await reader.click("#unfold-all");
    assert.equal(await reader.line(), 303 * 70 + 100);
  });

  test("the graph can be clicked through", async (t) => {
    const reader = await open(t, ["examples/saxpy.mlir"]);
    await reader.click("[data-mark]", "%scaled");
    await reader.click("summary", "Graph");
    await reader.sees(
      ".node",
      /%aargument\n%ximemref.load\n%scaledarith.mulf\n%sumarith.addf\nline 11memref.store/,
    );
    await reader.click(".node", "%sum");
    await reader.sees(".node.centre", /%sum/);
    assert.equal(await reader.line(), 10);
  });

  test("an op shows its stack, and metadata is folded until it is asked for", async (t) => {
    const reader = await open(t, [MLP]);
    await reader.click("#charts .bar", "mlp.py:17");
    await reader.sees("#choice", /mlp.py:17 in layer.*mlp.py:22 in step/);
    await reader.sees(".row.current", /all-to-all\(.*metadata=\{…\}/);
    await reader.click("#toggle-asides");
    await reader.sees(".row.current", /metadata=\{op_name=/);
    await reader.sees("#charts", /FLOPs by linemlp.py:1[58]67.11 M/);
  });

  test("the memory chart has the live buffers at any point", async (t) => {
    const reader = await open(t, [MLP]);
    const [, peak, live] = irglot("memory", MLP).match(
      /: (.*) at the peak.*\n(.* are live during \S+ at line \d+)/,
    );
    await reader.click("summary", `Memory: ${peak} at the peak, from XLA's buffer assignment`);
    assert.equal(await reader.text(".during"), live);
    await reader.sees("#memory .lines", /mlp.py:17/);
    const { x, y, width } = await (await reader.find(".curve")).boundingBox();
    await reader.page.mouse.click(x + width / 2, y + 10);
    assert.notEqual(await reader.text(".during"), live);
    await reader.press("Home");
    await reader.sees(".during", /^2.25 MiB are live during %param/);
    await reader.click("#memory .buffers .bar");
    await reader.sees(".row.current", /f32\[512,512\].* parameter/);
  });

  test("two programs stand side by side under their costs", async (t) => {
    const small = await open(t, ["examples/saxpy.mlir", "examples/saxpy-edited.mlir"]);
    const [old, now] = [
      await small.texts(".pane:first-child .row"),
      await small.texts(".pane:last-child .row"),
    ];
    const row = now.findIndex((text) => text.includes("arith.negf"));
    assert.equal(old[row], "");
    assert.match(`${old[row + 1]} ${now[row + 1]}`, /−.*arith.addf.*\+.*arith.addf/);
    await small.sees(".added .stressed", /fastmath/);

    const reader = await open(t, ["examples/mlp/before", "examples/mlp/after"]);
    await reader.sees("#banner tr", /collectives256.00 KiB→ 768.00 KiB\+512.00 KiB/);
    await reader.click(".cost", "all-to-all from mlp.py:17");
    await reader.sees(".pane:last-child .current.added", /all-to-all/);
    const tops = await reader.page.$$eval(".pane", (panes) => panes.map((pane) => pane.scrollTop));
    assert.ok(tops[0] > 0 && Math.abs(tops[0] - tops[1]) < 20, `${tops}`);
  });

  test("a program's text stays text", async (t) => {
    const reader = await open(t, ["tests/cli/tools/names.mlir"]);
    await reader.sees(".row", /<\/script><script>document.title='run'<\/script>/);
    await reader.sees("#charts", /toy."\]; evil \["/);
    assert.match(await reader.page.title(), /names.mlir$/);
  });
});

describe("in Firefox", () => {
  const open = useBrowser("firefox");

  test("a log, a comparison and the memory chart open", async (t) => {
    const log = await open(t, ["examples/passes.log"]);
    await log.click(".pass", "1 cse");
    await log.sees(".row.removed", /%1 = arith.muli/);
    await log.click(".tab", "Dump");
    await log.click("[data-mark]", "%arg0");
    await log.sees("#choice", /Uses: 2/);

    const pair = await open(t, ["examples/mlp/before", "examples/mlp/after"]);
    await pair.click("summary", "Memory");
    await pair.sees(".during", /2.75 MiB are live/);
  });
});
