// Makes more stacks and moments out of the recorded cases.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadCase, tempFolder } from "./support.js";

/** A file of a Pulumi case, as the same program would write it in another stack. */
export function inStack(stack, caseName, file = "preview.json") {
  const text = readFileSync(join(loadCase(`pulumi/${caseName}`).folder, file), "utf8");
  return text.replaceAll("urn:pulumi:dev::", `urn:pulumi:${stack}::`).replace(/(pulumi:pulumi:Stack::\w+)-dev/g, `$1-${stack}`);
}

/** The preview of `database-replaced` once the program is as it was. */
export function fixedPreview() {
  const { steps, ...rest } = JSON.parse(inStack("dev", "database-replaced"));
  return JSON.stringify({ ...rest, steps: steps.filter(({ op }) => op === "same"), changeSummary: { same: 3 } });
}

/** By path: one stack that loses its database, and others that need no attention. */
export function manyStacks(count) {
  const files = {};
  for (let number = 1; number < count; number += 1) {
    files[`team-${number}/preview.json`] = inStack(`team-${number}`, number % 2 ? "no-changes" : "plain-update");
  }
  return { ...files, "warehouse/preview.json": inStack("prod", "database-replaced") };
}

/** Writes a folder named `stacks`, and gives its path. */
export function writeFolder(t, files) {
  const folder = join(tempFolder(t), "stacks");
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function writeZip(t, files) {
  const parent = dirname(writeFolder(t, files));
  execFileSync("python3", ["-m", "zipfile", "--create", "stacks.zip", "stacks"], { cwd: parent });
  return join(parent, "stacks.zip");
}
