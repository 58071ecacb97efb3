import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findBrowser } from "../../scripts/browsers.js";
import { loadCase, PAGE_URL } from "./support.js";

test("Firefox diagnoses chosen files from the disk", async (t) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    timeout: 120_000,
    // With no name look-ups and no proxy, its own update checks go nowhere.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(PAGE_URL);
  await (await page.$("input[type=file]")).uploadFile(...loadCase("pulumi/database-replaced").paths);
  const verdict = await page.waitForSelector("[data-outcome]");
  assert.equal(await verdict.evaluate((element) => element.dataset.outcome), "destroys");
  assert.equal(await page.$eval("#welcome", (welcome) => welcome.checkVisibility()), false);
});
