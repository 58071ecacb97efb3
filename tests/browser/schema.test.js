import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import Ajv from "ajv";
import * as app from "./support.js";

const { diagnose } = await import(pathToFileURL(join(app.DIST, "whyreplace.js")));
const schema = JSON.parse(readFileSync(join(app.DIST, "report.schema.json"), "utf8"));
const isValid = new Ajv({ validateFormats: false }).compile(schema);

const reportOf = (name) => diagnose(app.loadCase(name).paths.map((path) => ({ name: path, content: readFileSync(path) })));

test("the report of every case fits the published schema", async () => {
  for (const engine of ["pulumi", "terraform"]) {
    for (const entry of readdirSync(join(app.ROOT, "tests/cases", engine), { withFileTypes: true })) {
      if (!entry.isDirectory()) continue;
      assert.ok(isValid(await reportOf(`${engine}/${entry.name}`)), `${entry.name}: ${JSON.stringify(isValid.errors)}`);
    }
  }
});

test("the schema refuses a report without an outcome", async () => {
  const report = await reportOf("pulumi/rename");
  delete report.verdict.outcome;
  assert.equal(isValid(report), false);
});
