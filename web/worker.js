// The worker's first message is its wasm, still in streams. Each later one is a request, answered in order.
import bindings from "packed:worker-glue";
import { join } from "./streams.js";

const core = bindings();

onmessage = (first) => {
  const ready = core({ module_or_path: join(first.data) });
  onmessage = ({ data: [request, files] }) => {
    // The error itself is dropped, so that nothing of a file can reach the console.
    ready.then(() => core.answer(request, files)).catch(() => postMessage(["Crashed"]));
  };
};
