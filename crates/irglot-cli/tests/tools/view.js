// Checks that run in a page of `irglot view`, and use it as a person would.

const all = selector => [...document.querySelectorAll(selector)];
const textOf = selector => document.querySelector(selector).textContent;
const withText = (selector, wanted) => all(selector).find(found => found.textContent.includes(wanted));

function expect(actual, expected) {
  if (actual !== expected) throw new Error(`expected ${expected}, got ${actual}`);
}

function type(wanted) {
  const box = document.querySelector("#search");
  box.value = wanted;
  box.dispatchEvent(new Event("input"));
}

function browsing() {
  expect(all(".row").length, 14);
  expect(textOf(".op"), "func.func");
  withText("[data-value]", "%i").click();
  expect(all(".chosen").length, 4);
  expect(textOf("#value").includes("Uses: 3"), true);
  all("[data-fold]")[1].click();
  expect(all(".row").length, 9);
  type("arith.mulf %a");
  expect(all(".row").length, 14);
  expect(all("mark").map(mark => mark.textContent).join(""), "arith.mulf %a");
  expect(textOf("#found"), "1 of 1");
  expect(withText(".bar", "memref.load").textContent, "memref.load2");
}

function timeline() {
  withText(".pass", "lower-affine").click();
  expect(textOf("#diff h2"), "lower-affine on @square_sum: no change");
  withText(".pass", "cse").click();
  expect(textOf("#diff .removed").includes("arith.muli"), true);
  document.querySelector("#show-code").click();
  expect(textOf("#rows").includes("scf.for"), true);
}

function hostileNames() {
  expect(document.title.endsWith("names.mlir"), true);
  expect(textOf("#rows").includes("<\/script>\x3cscript>document.title='run'<\/script>"), true);
  expect(textOf("#charts").includes('toy."]; evil ["'), true);
}

function largeProgram() {
  type(":43210");
  expect(textOf(".current .number"), "43210");
  type("return");
  expect(textOf(".current .number"), "50002");
  expect(all(".row").length < 100, true);
}

function report(check) {
  try {
    check();
    document.body.textContent = "passed";
  } catch (error) {
    document.body.textContent = error.stack;
  }
}
