// The passes of a log. Each has its diff and its dump.

import { button, byId, element, hint } from "#dom";
import { navigate } from "#place";
import { Program } from "#program";
import { changeCounts, count } from "#units";

/** @type {Record<string, string>} */
const LOOKS = { "+": "added", "-": "removed", "#": "note", "…": "note" };

/** @param {PassData} pass */
function summary({ changed, counts, changed_by }) {
  if (changed === null) return "nothing to compare with";
  const by = changed_by ? `, ${changed_by.startsWith("between ") ? "" : "by "}${changed_by}` : "";
  return (changed ? changeCounts(counts) : "no change") + by;
}

/** @param {PassData} pass */
const nameOf = ({ pass, when }) => (when === "after" ? pass : `${pass} (${when})`);

/** @param {PassData} pass A pass's diff, as a program that has only a text. */
export function diffOf(pass) {
  const lines = [...pass.diff];
  const note = (/** @type {string} */ text) => lines.push(["#", 0, text, []]);
  if (pass.is_cut) note(`The diff goes on: irglot passes --diff ${pass.index} shows all.`);
  if (!lines.length) note(summary(pass));
  const text = lines.map(([sign, , text]) => `${sign === "…" ? "⋯" : text}\n`).join("");
  const nothing = { marks: [], folds: [], strings: [], stacks: [], ops: [], equal_collectives: [], work: [] };
  const program = new Program({ text, comment: "//", first_line: 1, ...nothing });
  lines.forEach(([sign, number, , marks], line) => {
    program.changes.set(line, { look: LOOKS[sign] ?? "", label: number ? String(number) : "", marks });
  });
  return program;
}

/** @param {PassData[]} passes */
export function listPasses(passes) {
  for (const pass of passes) {
    const about = element("small", "", `${pass.scope} · ${count(pass.ops)} ops · ${summary(pass)}`);
    const choose = () => navigate({ pass: pass.index, diff: Number(pass.changed === true) });
    const className = `entry pass ${pass.when}${pass.changed === false ? " idle" : ""}`;
    byId("passes").append(button(className, choose, `${pass.index} ${nameOf(pass)}`, about));
  }
}

/**
 * @param {PassData} pass
 * @param {boolean} showsDiff
 */
export function showPass(pass, showsDiff) {
  const [list, banner] = [byId("passes"), byId("banner")];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[pass.index].setAttribute("aria-current", "true");
  list.children[pass.index].scrollIntoView({ block: "nearest" });

  const tabs = ["Dump", "Diff"].map((name, diff) => {
    const tab = button("tab", () => navigate({ pass: pass.index, diff }), name);
    return Object.assign(tab, {
      ariaPressed: String(Boolean(diff) === showsDiff),
      disabled: !diff && pass.program === null,
    });
  });
  const [title, hadFocus] = [
    `${nameOf(pass)} on ${pass.scope}: ${summary(pass)}`,
    banner.contains(document.activeElement),
  ];
  banner.hidden = false;
  banner.replaceChildren(
    element("div", "heading", element("strong", "", title), ...tabs),
    pass.note ? hint(pass.note) : "",
    pass.message ? element("pre", "", pass.message) : "",
  );
  if (hadFocus) tabs[Number(showsDiff)].focus();
}
