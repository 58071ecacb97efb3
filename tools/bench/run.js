// `make bench`: measures the built page against its targets, and prints a Markdown table.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../../scripts/browsers.js";
import { dropToVerdict, longestTask, readAndParse } from "./measure.js";
import { SHAPES, writeStack } from "./stacks.js";

const ROUNDS = 15;
const LARGE_ROUNDS = 3;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** @param {string} measure @param {string} detail @param {number} value @param {number} must @param {number} aim */
function report(measure, detail, value, must, aim) {
  const shown = value.toFixed(value < 20 ? 2 : 0);
  console.log(`| ${measure} | ${shown}${value > must ? " (over)" : ""} | ${must} | ${aim} | ${detail} |`);
}

/** The counts and pairs come from the CLI, which has the same core. @param {string} folder @param {string[]} files */
function checkAgainstTruth(folder, files) {
  /** @type {import("./stacks.js").Truth} */
  const truth = JSON.parse(readFileSync(join(folder, "truth.json"), "utf8"));
  const printed = execFileSync("target/release/whyreplace", ["diagnose", ...files, "--format", "json"], { maxBuffer: 2 ** 29 });
  /** @type {{changes: {action: string}[], findings: {pairs?: string[][]}[]}} */
  const { changes, findings } = JSON.parse(printed.toString());
  /** @type {Record<string, number>} */
  const actions = { same: truth.actions.same };
  for (const { action } of changes) actions[action] = (actions[action] ?? 0) + 1;
  assert.deepEqual(actions, truth.actions);
  assert.deepEqual(Object.fromEntries(findings.flatMap((finding) => finding.pairs ?? [])), truth.renames);
}

/** @template T @param {string} shape @param {number} count @param {(files: string[]) => Promise<T>} use */
async function withStack(shape, count, use) {
  const folder = mkdtempSync(join(tmpdir(), "whyreplace-bench-"));
  try {
    writeStack(shape, count, folder);
    const files = ["export.json", "preview.json"].map((name) => join(folder, name));
    checkAgainstTruth(folder, files);
    return await use(files);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @template T @param {number} rounds @param {() => Promise<T>} measure */
async function repeated(rounds, measure) {
  const results = [];
  for (let round = 0; round < rounds; round += 1) results.push(await measure());
  return results;
}

const browser = await launchChromium();
console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Measure | Result | Must | Aim | From |\n| --- | --: | --: | --: | --- |");

await withStack("mixed", 10_000, async (files) => {
  const rounds = await repeated(ROUNDS, async () => [(await dropToVerdict(browser, files)).time, await readAndParse(browser, files)]);
  const [own, floor] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  report("Drop to verdict at 10,000 `mixed`, times read and `JSON.parse`", `${own.toFixed(0)} ms, ${floor.toFixed(0)} ms`, own / floor, 2, 1);
});

for (const shape of Object.keys(SHAPES)) {
  /** @param {number} count */
  const measure = (count) =>
    withStack(shape, count, async (files) => {
      const rounds = await repeated(LARGE_ROUNDS, () => dropToVerdict(browser, files));
      const input = files.reduce((sum, file) => sum + statSync(file).size, 0);
      return { time: median(rounds.map((round) => round.time)), memory: rounds[0].memory, input };
    });
  const [small, large] = [await measure(5_000), await measure(50_000)];
  report(`Time for 50,000 \`${shape}\`, times that for 5,000`, `${large.time.toFixed(0)} ms, ${small.time.toFixed(0)} ms`, large.time / small.time, 15, 11);
  if (shape === "mixed") {
    const sizes = [large.memory, large.input].map((bytes) => `${(bytes / 1e6).toFixed(0)} MB`).join(", ");
    report("Peak wasm memory at 50,000 `mixed`, times the input", sizes, large.memory / large.input, 2, 1.3);
  }
}

await withStack("renames", 10_002, async (files) => {
  const longest = median(await repeated(LARGE_ROUNDS, () => longestTask(browser, files)));
  report("Longest main-thread task through 20,000 changes, ms", longest > 0 ? "" : "none reached 50 ms", longest, 100, 50);
});

report("`dist/index.html` gzipped, kB", "", gzipSync(readFileSync("dist/index.html"), { level: 9 }).length / 1000, 800, 500);
await browser.close();
