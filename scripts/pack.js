// Trunk's post-build hook: turns what Trunk staged into one self-contained page, and the module beside it.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import xz from "lzma-native";
import { concatenate } from "../web/parts.js";
import { join, split } from "../web/streams.js";
import { bundle, bundleScript } from "./pack/bundle.js";
import { exampleFiles, exampleLinks, ruleTemplates } from "./pack/content.js";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Trunk runs this script: use `make page`");

/**
 * Compressed first, because base64 hides repeats from the host's own gzip. On wasm, xz is a fifth smaller than gzip.
 * As one stream, the two modules share what they have of the standard library.
 * @param {Uint8Array[]} parts
 */
async function packed(parts) {
  // The package's types lack its filter chains. This is xz's most thorough search, for data that is not aligned.
  const options = { mode: 2, mf: 0x14, niceLen: 273, depth: 512, pb: 0 };
  const chain = /** @type {object} */ ({ filters: [{ id: "LZMA_FILTER_LZMA2", options }] });
  const compressor = xz.createStream("streamEncoder", chain);
  return (await buffer(compressor.end(Buffer.from(concatenate(parts))))).toString("base64");
}

/** @param {string} name */
function streamsOf(name) {
  const wasm = readFileSync(`${staging}/${name}_bg.wasm`);
  const streams = split(wasm);
  if (!wasm.equals(join(streams))) throw new Error(`the streams of ${name} do not join again`);
  return streams;
}

/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const workerWasm = streamsOf("worker");
const workerScript = await bundleScript("web/worker.js", { staging, format: "iife" });
const script = await bundleScript("web/page.js", { staging, format: "esm", text: workerScript });
const likeBesideLike = streamsOf("app").flatMap((stream, index) => [stream, workerWasm[index]]);
const payload = await packed([Buffer.from(exampleFiles()), ...likeBesideLike]);
const style = await bundle("style/main.css");

const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "connect-src 'none'",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

/** @type {Record<string, string | undefined>} */
const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  style: `<style>${style}</style>`,
  version: /^version = "(.*)"$/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1],
  examples: exampleLinks(),
  rules: ruleTemplates(),
  // Last in the file, so that the first screen shows while these still download.
  payload: [
    `<script type="application/octet-stream" id="packed">${payload}</script>`,
    `<script type="module">${script}</script>`,
  ].join("\n"),
};

const outputs = {
  "index.html": readFileSync("index.html", "utf8")
    .replace(/^(<!--.*\n)?<link data-trunk.*\n/gm, "")
    .replace(/<!-- pack: (\w+) -->/g, (_, name) => {
      const part = parts[name];
      if (part === undefined) throw new Error(`index.html asks for "${name}", which is missing`);
      return part;
    }),
  "whyreplace.js": readFileSync("web/module.js", "utf8").replace('"./core.js"', '"./whyreplace-core.js"'),
  "report.schema.json": readFileSync("docs/report.schema.json", "utf8"),
  "whyreplace.d.ts": readFileSync("web/whyreplace.d.ts", "utf8"),
  "whyreplace-core.js": await bundleScript("web/core.js", { staging, format: "esm", text: await packed(workerWasm) }),
};

for (const name of readdirSync(staging)) rmSync(`${staging}/${name}`, { recursive: true });
for (const [name, text] of Object.entries(outputs)) writeFileSync(`${staging}/${name}`, text);
