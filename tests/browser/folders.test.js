import assert from "node:assert/strict";
import { test } from "node:test";
import { inStack, manyStacks, writeFolder, writeZip } from "./stacks.js";
import * as app from "./support.js";

const open = app.useChromium();
const CLUTTER = { "node_modules/a/plan.json": "{", ".terraform/b.json": "{", "main.tf": "" };
const unitCount = (page) => page.locator("#units h2").textContent();

async function chooseFolder(page, button, folder, inside = page) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.press(inside, button)]);
  await chooser.setFiles(folder);
}

test("a folder of 50 units shows its one dangerous unit, and its bad files, without scrolling", async (t) => {
  const page = await open(t, app.PAGE_URL, { viewport: { width: 1280, height: 800 } });
  const bad = { "broken/preview.json": "", "empty/preview.json": "", "stub/preview.json": "{}" };
  await app.drop(page, [writeFolder(t, { ...manyStacks(50), ...CLUTTER, ...bad })]);
  assert.equal(await app.outcomeOf(page), "destroys");
  const row = page.locator(".unit-rows > li").first();
  assert.match(await row.textContent(), /Destructive.*orders\/prod/);
  for (const element of [row, page.locator(".problem", { hasText: "stacks/broken/preview.json" })]) {
    const { y, height } = await element.boundingBox();
    assert.ok(y >= 0 && y + height <= 800, `it ends at ${y + height} px`);
  }
  assert.equal(await page.evaluate(() => scrollY), 0);
  assert.match(await page.locator(".quiet-units").textContent(), /^49 quiet units/);
  assert.match(await page.locator(".skipped").textContent(), /3 entries/);
  await page.getByText("53 files, 3 not used").click();
  await app.chips(page).nth(52).waitFor();
});

// Chromium gives a hosted page its entries a hundred at a time, and a page from the disk none.
test("a hosted page reads all of a long folder", async (t) => {
  const server = await app.serve(t, app.distUnder("/"));
  const page = await open(t, `${server.origin}/`);
  await app.drop(page, [writeFolder(t, { ...manyStacks(130), ...CLUTTER })]);
  assert.match(await unitCount(page), /^130 units/);
  assert.match(await page.locator(".skipped").textContent(), /3 entries/);
});

test("a folder can be chosen, twice", async (t) => {
  const page = await open(t);
  const folder = writeFolder(t, { ...manyStacks(3), ...CLUTTER });
  await chooseFolder(page, "choose a folder", folder);
  assert.match(await unitCount(page), /^3 units/);
  assert.match(await app.chips(page).last().textContent(), /^stacks\/warehouse\/preview\.json.*orders\/prod/);
  assert.match(await page.locator(".skipped").textContent(), /3 entries/);
  await chooseFolder(page, "Add a folder", folder);
  await app.chips(page).nth(5).waitFor();
});

test("a sandboxed page says how to give it a folder, and that works", async (t) => {
  const host = '<iframe sandbox="allow-scripts" src="/tool/" width="1000" height="800"></iframe>';
  const server = await app.serve(t, (path) => (path === "/index.html" ? host : app.distUnder("/tool/")(path)));
  const page = await open(t, `${server.origin}/`);
  const [frame, folder] = [page.frameLocator("iframe"), writeFolder(t, manyStacks(3))];
  await frame.getByText("Choose files").waitFor();
  await app.drop(page, [folder]);
  assert.match(await frame.locator(".problem").textContent(), /stacks was not used.*folder button/);
  await app.press(frame, "Clear");
  await chooseFolder(page, "choose a folder", folder, frame);
  assert.match(await unitCount(frame), /^3 units/);
});

test("a folder and a file that are dropped before the wasm has started are both read", async (t) => {
  const page = await open(t, null);
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    const allowed = new Promise((allow) => (globalThis.allowWasm = allow));
    WebAssembly.instantiate = (...given) => allowed.then(() => instantiate(...given));
  });
  await page.goto(app.PAGE_URL);
  await app.drop(page, [writeFolder(t, { ...manyStacks(3), ...CLUTTER })]);
  await app.drop(page, [app.tempFile(t, "late.json", inStack("late", "no-changes"))]);
  await page.evaluate(() => globalThis.allowWasm());
  assert.match(await unitCount(page), /^4 units/);
});

test("a folder with nothing to read is named, and is no all-clear", async (t) => {
  const page = await open(t);
  await app.drop(page, [writeFolder(t, CLUTTER), app.tempFile(t, "preview.json", inStack("dev", "no-changes"))]);
  assert.equal(await app.outcomeOf(page), "unknown");
  assert.match(await page.locator(".problem").textContent(), /^stacks was not used.*folder with no plan/);
});

test("an entry that cannot be opened is named, and is no all-clear", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const { getFile } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.getFile = function () {
      return this.name === "locked.json" ? Promise.reject(new Error()) : getFile.call(this);
    };
  });
  await app.drop(page, [writeFolder(t, { "locked.json": "{}", "preview.json": inStack("dev", "no-changes") })]);
  assert.equal(await app.outcomeOf(page), "unknown");
  assert.match(await page.locator(".problem").textContent(), /^stacks\/locked\.json was not used.*could not open/);
});

test("a folder of too many files is refused whole", async (t) => {
  const page = await open(t);
  await app.drop(page, [writeFolder(t, Object.fromEntries(Array.from({ length: 10_001 }, (_, number) => [`${number}.log`, ""])))]);
  assert.match(await page.locator(".problem").textContent(), /^stacks was not used.*more than 10,000 files/);
});

test("a zip is one chip with all its units, and is removed as one", async (t) => {
  const page = await open(t);
  await app.drop(page, [writeZip(t, { ...manyStacks(4), ...CLUTTER }), app.tempFile(t, "loose.json", inStack("loose", "no-changes"))]);
  assert.equal(await app.outcomeOf(page), "destroys");
  assert.match(await unitCount(page), /^5 units/);
  assert.match(await app.chips(page).first().textContent(), /^stacks\.zip 4 files/);
  await app.press(page, "Remove stacks.zip");
  assert.equal(await app.outcomeOf(page), "no-changes");
});
