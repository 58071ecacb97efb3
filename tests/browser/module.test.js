import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { diagnose } from "../../dist/whyreplace.js";
import * as app from "./support.js";

const filesOf = (name) => app.loadCase(name).paths.map((path) => ({ name: basename(path), content: readFileSync(path) }));

function run(cwd, program, ...words) {
  const { status, stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("strings, views and buffers give the same plain report", async () => {
  const files = filesOf("pulumi/rename");
  const report = await diagnose(files);
  assert.equal(report.findings.find((finding) => finding.rule === "renamed").fixes[0].kind, "alias");
  assert.deepEqual(report, JSON.parse(JSON.stringify(report)));
  for (const convert of [String, (bytes) => new Uint8Array(bytes).buffer]) {
    assert.deepEqual(await diagnose(files.map(({ name, content }) => ({ name, content: convert(content) }))), report);
  }
});

test("the language option reaches the snippets", async () => {
  const { findings } = await diagnose(filesOf("pulumi/rename"), { language: "go" });
  assert.ok(findings.some((finding) => finding.fixes[0]?.steps.some((step) => step.language === "go")));
});

test("a bad file is a problem in the report, and a wrong call rejects", async () => {
  const report = await diagnose([{ name: "empty.json", content: "" }]);
  assert.equal(report.verdict.outcome, "unknown");
  assert.match(report.files[0].problem, /empty/);
  await assert.rejects(diagnose("export.json"), /array of \{ name, content \}/);
  await assert.rejects(diagnose([{ name: "a.json", content: {} }]), /string or bytes/);
  await assert.rejects(diagnose([], { language: "rust" }), /language must be one of/);
});

test("the npm tarball works outside the checkout, and its types fit every case's report", async (t) => {
  const tarball = run(app.ROOT, "scripts/archive").split("\n").find((path) => path.endsWith(".tgz"));
  const project = app.tempFolder(t);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run(project, "npm", "install", "--offline", "--no-audit", tarball);

  const use = `import { diagnose } from "whyreplace"; import { readFileSync } from "node:fs";
    const files = process.argv.slice(1).map((name) => ({ name, content: readFileSync(name) }));
    console.log((await diagnose(files)).verdict.outcome);`;
  assert.equal(run(project, "node", "--input-type=module", "-e", use, ...app.loadCase("pulumi/rename").paths), "destroys\n");

  const lines = ['import type { Report } from "whyreplace";'];
  for (const engine of ["pulumi", "terraform"]) {
    for (const name of readdirSync(join(app.ROOT, "tests/cases", engine))) {
      lines.push(`(${JSON.stringify(await diagnose(filesOf(`${engine}/${name}`)))}) satisfies Report;`);
    }
  }
  writeFileSync(join(project, "reports.ts"), lines.join("\n"));
  run(project, join(app.ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "reports.ts");
});
