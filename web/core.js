// Becomes whyreplace-core.js, which whyreplace.js loads on the first call of `diagnose`.
import packedWasm from "packed:text";
import bindings from "packed:worker-glue";
import { unpack } from "./unpack.js";

const compiled = unpack(packedWasm).then((wasm) => WebAssembly.compile(wasm));

/**
 * Each call has its own instance, so that the files' memory is freed with it.
 * @param {string[]} names
 * @param {Uint8Array[]} contents
 * @param {object} options
 */
export async function diagnose(names, contents, options) {
  const core = bindings();
  await core({ module_or_path: await compiled });
  for (const [index, bytes] of contents.entries()) {
    if (core.open_file(names[index], bytes.length)) core.append(bytes);
  }
  return core.diagnose(options);
}
