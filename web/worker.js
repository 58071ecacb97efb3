// The worker's first message is its packed wasm. Each later one is a request, answered in order.
import bindings from "packed:worker-glue";
import { unpack } from "./unpack.js";

const core = bindings();

onmessage = (first) => {
  const ready = unpack(first.data).then((bytes) => core({ module_or_path: bytes }));
  onmessage = ({ data: [request, files] }) => {
    // The error itself is dropped, so that nothing of a file can reach the console.
    ready.then(() => core.answer(request, files)).catch(() => postMessage(["Crashed"]));
  };
};
