// Starts the app, and gives it what only the packed page has: see src/ui/host.rs.
import bindings from "packed:app-glue";
import workerScript from "packed:text";
import { fitFrame } from "./frame.js";
import { unpack } from "./unpack.js";

// Taken first, while the document is still as it was built.
const offlineCopy = `<!doctype html>\n${document.documentElement.outerHTML}\n`;

// Only a worker that starts from a blob inherits the page's policy.
const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));

/** @param {ArrayBuffer} wasm @param {unknown[]} examples */
function startWorker(wasm, examples) {
  const worker = new Worker(workerUrl);
  worker.postMessage([wasm, examples]);
  return worker;
}

/** Holds the files that arrive before the app listens. The function returned hands them over. */
function holdFiles() {
  /** @type {File[]} */
  const held = [];
  const listening = new AbortController();
  addEventListener("dragover", (event) => event.preventDefault(), listening);
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      held.push(...(event.dataTransfer?.files ?? []));
    },
    listening,
  );
  return () => {
    listening.abort();
    return held;
  };
}

/** @param {string} name */
const unpackPart = (name) => unpack(document.getElementById(`packed-${name}`)?.textContent ?? "");

async function start() {
  const takeHeldFiles = holdFiles();
  const app = bindings();
  const [appWasm, workerWasm, examplesJson] = await Promise.all(["app", "worker", "examples"].map(unpackPart));
  /** @type {Map<string, [name: string, text: string][]>} */
  const examples = new Map(JSON.parse(new TextDecoder().decode(examplesJson)));
  /** @param {string} id */
  const exampleFiles = (id) => (examples.get(id) ?? []).map(([name, text]) => new File([text], name));
  await app({ module_or_path: appWasm });
  app.start({ offlineCopy, startWorker: () => startWorker(workerWasm, [...examples.values()]), takeHeldFiles, exampleFiles });
}

function sayCannotStart() {
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
  notice.textContent =
    "This page could not start. It needs WebAssembly in a current browser, and a host that allows 'wasm-unsafe-eval'.";
  document.getElementById("app")?.replaceChildren(notice);
}

fitFrame(new URLSearchParams(location.hash.slice(1)));
start().catch(sayCannotStart);
