// One measurement each, in a fresh page of real Chromium.
import { pathToFileURL } from "node:url";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */

const TIMEOUT = 300_000;
/** A new window loads pages of Chromium's own, which would compete with what is measured. */
const WINDOW_SETTLES_MS = 1000;

// Runs before the app. It keeps the worker's wasm memory within reach, and times the drop and every long task.
function instrument() {
  const shim = `const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...given) => {
      const result = await instantiate(...given);
      self.wasmMemory = (result.instance ?? result).exports.memory;
      return result;
    };`;
  const RealBlob = Blob;
  globalThis.Blob = new Proxy(RealBlob, {
    construct: (_, [parts, options]) => new RealBlob(options?.type === "text/javascript" ? [shim, ...parts] : parts, options),
  });
  addEventListener("drop", () => performance.mark("drop"), { capture: true });
  new MutationObserver((_, observer) => {
    if (!document.querySelector("[data-outcome]")) return;
    performance.mark("verdict");
    observer.disconnect();
  }).observe(document, { childList: true, subtree: true });
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) performance.measure("task", { start: task.startTime, duration: task.duration });
  }).observe({ type: "longtask" });
}

/** @template T @param {Browser} browser @param {(page: Page) => Promise<T>} use */
async function inFreshPage(browser, use) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  context.setDefaultTimeout(TIMEOUT);
  try {
    const page = await context.newPage();
    await page.waitForTimeout(WINDOW_SETTLES_MS);
    return await use(page);
  } finally {
    await context.close();
  }
}

/** The floor: milliseconds to read the files as text and `JSON.parse` them, or each line of a stream. @param {Browser} browser @param {string[]} files */
export const readAndParse = (browser, files) =>
  inFreshPage(browser, async (page) => {
    await page.setContent('<input type="file" multiple>');
    await page.locator("input").setInputFiles(files);
    return page.evaluate(async () => {
      const start = performance.now();
      const parsed = [];
      for (const file of document.querySelector("input")?.files ?? []) {
        const text = await file.text();
        for (const json of file.name.endsWith(".jsonl") ? text.trimEnd().split("\n") : [text]) parsed.push(JSON.parse(json));
      }
      return performance.now() - start;
    });
  });

/** @param {Page} page @param {string} built @param {string[]} files */
async function dropAndWait(page, built, files, isCold = false) {
  await page.addInitScript(instrument);
  await page.goto(pathToFileURL(built).href);
  // About as long as a person takes to find the files.
  if (!isCold) await page.waitForTimeout(1000);
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await page.waitForFunction(() => performance.getEntriesByName("verdict").length > 0, null, { polling: 200 });
}

/**
 * Milliseconds from the drop to the verdict, and the worker's wasm memory. `built` is the path of a built page.
 * @param {Browser} browser @param {string} built @param {string[]} files
 */
export const dropToVerdict = (browser, built, files, { isCold = false } = {}) =>
  inFreshPage(browser, async (page) => {
    await dropAndWait(page, built, files, isCold);
    const time = await page.evaluate(() => performance.measure("diagnosis", "drop", "verdict").duration);
    // Wasm memory never shrinks, so its size now is its peak.
    const memory = Number(await page.workers().at(-1)?.evaluate("self.wasmMemory.buffer.byteLength"));
    return { time, memory };
  });

/**
 * Milliseconds of the longest task from the drop to the last row of the changes. Chromium reports none under 50.
 * @param {Browser} browser @param {string} built @param {string[]} files
 */
export const longestTask = (browser, built, files) =>
  inFreshPage(browser, async (page) => {
    await dropAndWait(page, built, files);
    await page.getByRole("button", { name: "All changes" }).click();
    await page.locator("#changes li").first().waitFor();
    return page.locator("#changes").evaluate(async (list) => {
      const stops = 400;
      for (let stop = 1; stop <= stops; stop += 1) {
        list.scrollTop = (list.scrollHeight * stop) / stops;
        await new Promise(requestAnimationFrame);
      }
      await new Promise((done) => setTimeout(done, 200));
      const [drop] = performance.getEntriesByName("drop");
      const tasks = performance.getEntriesByName("task").filter((task) => task.startTime + task.duration > drop.startTime);
      return Math.max(0, ...tasks.map((task) => task.duration));
    });
  });
