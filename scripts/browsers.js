// Starts the installed browsers for tests and screenshots, with their own network use turned off.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * The path in the setting, or the first of the programs on PATH.
 * @param {string} setting
 * @param {string[]} programs
 */
export function findBrowser(setting, programs) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const path = process.env[setting] || candidates.find((candidate) => existsSync(candidate));
  if (!path) throw new Error(`Install ${programs[0]}, or set ${setting} to its path`);
  return path;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}
