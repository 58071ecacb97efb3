import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as app from "./support.js";

const open = app.useChromium();

function buildManual(t, env = {}) {
  const folder = app.tempFolder(t);
  execFileSync("mdbook", ["build", "docs", "--dest-dir", folder], { cwd: app.ROOT, env: { ...process.env, ...env }, stdio: "pipe" });
  return folder;
}

test("the manual, on another origin than the app, shows each example live", async (t) => {
  const tool = await app.serve(t, app.distUnder("/tool/"), { "access-control-allow-origin": "*" });
  const folder = buildManual(t, { WHYREPLACE_APP: `${tool.origin}/tool` });
  const site = await app.serve(t, (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path)) : undefined));
  const page = await open(t, `${site.origin}/examples.html`);
  const elements = page.locator("why-replace");
  const shown = await elements.evaluateAll((all) => all.map((element) => element.getAttribute("example")));
  assert.deepEqual(shown.toSorted(), app.EXAMPLES.map((example) => example.id).sort());
  for (const element of await elements.all()) {
    await element.scrollIntoViewIfNeeded();
    assert.ok((await app.rulesOn(element.locator("iframe").contentFrame())).length > 0);
  }
});

test("the manual has each rule's page, and no link to a page that is missing", (t) => {
  const folder = buildManual(t);
  const rules = readdirSync(join(app.ROOT, "src/sealed/rules")).filter((file) => file.endsWith(".md"));
  assert.equal(readdirSync(join(folder, "rules")).length, rules.length);
  assert.match(readFileSync(join(folder, "rules/name-collision.html"), "utf8"), /What to do/);
  const pages = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".html") && file !== "404.html");
  for (const page of pages) {
    for (const [, link] of readFileSync(join(folder, page), "utf8").matchAll(/<a href="([^":#]+)[#"]/g)) {
      assert.ok(existsSync(join(folder, dirname(page), link)), `${page} links to ${link}`);
    }
  }
});
