// `make bench`: measures the built page against its targets, and prints a Markdown table.
// With `--against PATH`, it compares drop to verdict with another built page instead.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../../scripts/browsers.js";
import { dropToVerdict, longestTask, readAndParse } from "./measure.js";
import { SHAPES, writeStack } from "./stacks.js";

/** @import { Browser } from "playwright-core" */

const PAGE = "dist/index.html";
const ROUNDS = 15;
const LARGE_ROUNDS = 3;
/** The shapes and sizes on which two pages are compared. */
const COMPARED = [
  { shape: "mixed", count: 100 },
  { shape: "mixed", count: 10_000 },
  { shape: "deep", count: 5_000 },
  { shape: "renames", count: 5_000 },
  { shape: "chain", count: 5_000 },
];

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

/** @template T @param {string} shape @param {number} count @param {(files: string[], folder: string) => Promise<T>} use */
async function withStack(shape, count, use) {
  const folder = mkdtempSync(join(tmpdir(), "whyreplace-bench-"));
  try {
    writeStack(shape, count, folder);
    const files = ["export.json", "preview.json"].map((name) => join(folder, name));
    return await use(files, folder);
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

/** @param {Browser} browser */
async function measureTargets(browser) {
  console.log("| Measure | Result | Must | Aim | From |\n| --- | --: | --: | --: | --- |");

  await withStack("mixed", 10_000, async (files, folder) => {
    checkAgainstTruth(folder, files);
    const rounds = await repeated(ROUNDS, async () => [(await dropToVerdict(browser, PAGE, files)).time, await readAndParse(browser, files)]);
    const [own, floor] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    report("Drop to verdict at 10,000 `mixed`, times read and `JSON.parse`", `${own.toFixed(0)} ms, ${floor.toFixed(0)} ms`, own / floor, 2, 1);
  });

  for (const shape of Object.keys(SHAPES)) {
    /** @param {number} count */
    const measure = (count) =>
      withStack(shape, count, async (files, folder) => {
        checkAgainstTruth(folder, files);
        const rounds = await repeated(LARGE_ROUNDS, () => dropToVerdict(browser, PAGE, files));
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

  await withStack("renames", 10_002, async (files, folder) => {
    checkAgainstTruth(folder, files);
    const longest = median(await repeated(LARGE_ROUNDS, () => longestTask(browser, PAGE, files)));
    report("Longest main-thread task through 20,000 changes, ms", longest > 0 ? "" : "none reached 50 ms", longest, 100, 50);
  });

  report("`dist/index.html` gzipped, kB", "", gzipSync(readFileSync(PAGE), { level: 9 }).length / 1000, 2000, 1500);
}

/** @param {Browser} browser @param {string} other @param {number} rounds */
async function compareWith(browser, other, rounds) {
  console.log(`| Drop to verdict | \`${PAGE}\`, ms | \`${other}\`, ms | Ratio |\n| --- | --: | --: | --: |`);
  for (const { shape, count } of COMPARED) {
    await withStack(shape, count, async (files) => {
      const pages = [PAGE, other].map((path) => ({ path, times: /** @type {number[]} */ ([]) }));
      for (let round = 0; round < rounds; round += 1) {
        // The pages take turns to go first, so that a machine that drifts favours neither.
        for (const { path, times } of round % 2 === 0 ? pages : pages.toReversed()) {
          times.push((await dropToVerdict(browser, path, files)).time);
        }
      }
      const [ours, theirs] = pages.map(({ times }) => median(times));
      console.log(`| ${count.toLocaleString("en")} \`${shape}\` | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(ours / theirs).toFixed(2)} |`);
    });
  }
}

const { against, rounds } = parseArgs({ options: { against: { type: "string" }, rounds: { type: "string" } } }).values;
const browser = await launchChromium();
try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  if (against) await compareWith(browser, against, Number(rounds ?? ROUNDS));
  else await measureTargets(browser);
} finally {
  await browser.close();
}
