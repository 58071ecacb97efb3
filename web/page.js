// Starts the app, and gives it what only the packed page has: see src/ui/host.rs.
import bindings from "packed:app-glue";
import workerScript from "packed:text";
import { sayBlocked, watchPolicy } from "./blocked.js";
import { watchDrops } from "./drops.js";
import { followHost } from "./frame.js";
import { rememberFirstScreen } from "./history.js";
import { unfoldForPrint } from "./print.js";
import { offerReading } from "./relay.js";
import { HOST_EXAMPLE } from "./settings.js";
import { unpack } from "./unpack.js";

// Taken first, while the document is still as it was built.
const offlineCopy = `<!doctype html>\n${document.documentElement.outerHTML}\n`;

// Only a worker that starts from a blob inherits the page's policy.
const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));

/** @param {Uint8Array} wasm @param {unknown[]} examples */
function startWorker(wasm, examples) {
  const worker = new Worker(workerUrl);
  worker.postMessage([wasm, examples], [offerReading()]);
  return worker;
}

/** Each in a buffer of its own, since a message to the worker copies the whole buffer. */
function unpackParts() {
  const packed = document.getElementById("packed");
  const bytes = unpack(packed?.textContent ?? "");
  let end = 0;
  return (packed?.dataset.sizes ?? "").split(" ").map((size) => bytes.slice(end, (end += Number(size))));
}

async function start() {
  const ownFiles = followHost();
  const app = bindings();
  const onDrop = watchDrops(app);
  const [appWasm, workerWasm, examplesJson] = unpackParts();
  const [examplesById, rehearsed] = JSON.parse(new TextDecoder().decode(examplesJson));
  /** @type {Map<string, [name: string, text: string][]>} */
  const examples = new Map(examplesById);
  const [hostFiles] = await Promise.all([ownFiles, app({ module_or_path: appWasm })]);
  /** @param {string} id */
  const exampleFiles = (id) =>
    id === HOST_EXAMPLE ? hostFiles : (examples.get(id) ?? []).map(([name, text]) => new File([text], name));
  app.start({ offlineCopy, startWorker: () => startWorker(workerWasm, [...examples.values(), ...rehearsed]), onDrop, exampleFiles });
}

watchPolicy();
rememberFirstScreen();
unfoldForPrint();
start().catch(sayBlocked);
