// Opens pages of `irglot view` from `file://`, and uses them as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const IRGLOT = process.env.IRGLOT ?? join(ROOT, "target/debug/irglot");
const BROWSERS = {
  chrome: {
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    // Chromium does not start as root with its sandbox.
    args: [
      "--disable-quic",
      "--disable-component-update",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  },
  firefox: { executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
};

const folder = mkdtempSync(join(tmpdir(), "irglot-view-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const irglot = (...words) =>
  execFileSync(IRGLOT, words, { cwd: ROOT, encoding: "utf8", stdio: "pipe" });

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Gives a function that opens the page of some inputs. A test fails on any error or request of its page. */
export function useBrowser(browser) {
  let [running, pages] = [undefined, 0];
  before(async () => {
    running = await puppeteer.launch({ browser, ...BROWSERS[browser] });
  });
  after(() => running?.close());
  return async (test, inputs, { width = 1280, height = 800 } = {}) => {
    const path = join(folder, `${browser}-${pages++}.html`);
    irglot("view", ...inputs, "-o", path);
    const [page, faults] = [await running.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.setViewport({ width, height });
    const reader = new Reader(page);
    await reader.visit(pathToFileURL(path).href);
    return reader;
  };
}

class Reader {
  constructor(page) {
    this.page = page;
  }

  async visit(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.page.waitForSelector("body[data-ready]");
  }

  /** Waits until scrolling has been drawn. */
  settle() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((found) => found.textContent));
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** Waits until the text of what `selector` selects matches. */
  async sees(selector, pattern) {
    const holds = (selector, source) =>
      new RegExp(source).test(
        [...document.querySelectorAll(selector)].map((it) => it.textContent).join("\n"),
      );
    await this.page.waitForFunction(holds, { timeout: 10_000 }, selector, pattern.source).catch(() => {});
    assert.match(await this.text(selector), pattern);
  }

  async find(selector, text = "", nth = 0) {
    const [handles, texts] = [await this.page.$$(selector), await this.texts(selector)];
    const found = handles.filter((_, index) => texts[index].includes(text)).at(nth);
    assert.ok(found, `no ${selector} has "${text}"`);
    return found;
  }

  async click(selector, text, nth) {
    await (await this.find(selector, text, nth)).click();
    await this.settle();
  }

  async press(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.toReversed()) await this.page.keyboard.up(key);
    }
    await this.settle();
  }

  async search(text) {
    await this.press("Control+f");
    await this.page.keyboard.type(text);
    await this.settle();
  }

  async scroll(deltas) {
    const box = await (await this.find(".pane")).boundingBox();
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    const position = () => this.page.$eval(".pane", (pane) => pane.scrollTop + pane.scrollLeft);
    const start = await position();
    await this.page.mouse.wheel(deltas);
    for (let last = start, tries = 0; tries < 100; tries++) {
      await this.settle();
      const now = await position();
      if (now !== start && now === last) return;
      last = now;
    }
  }

  async line() {
    return Number(await this.text(".row.current .number"));
  }

  async topLine() {
    return Number((await this.texts(".number"))[0]);
  }

  /** Whether nothing covers or clips the middle of an element. */
  isInView(selector) {
    return this.page.$eval(selector, (found) => {
      const { x, y, width, height } = found.getBoundingClientRect();
      return found.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  }

  /** What Ctrl+C puts on the clipboard. */
  async copied() {
    await this.page.evaluate(() => {
      addEventListener("copy", (event) => {
        window.copied = event.clipboardData.getData("text/plain");
      });
    });
    await this.press("Control+c");
    return this.page.evaluate(() => window.copied);
  }
}
