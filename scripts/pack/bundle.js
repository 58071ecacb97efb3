import { readFileSync } from "node:fs";
import { build } from "esbuild";

/**
 * Bundles one script of web/, with the modules that web/packed.d.ts declares.
 * @param {string} entry
 * @param {{ staging: string, format: "esm" | "iife", text?: string }} options
 */
export async function bundleScript(entry, { staging, format, text }) {
  /** @param {string} name */
  const contentsOf = (name) => {
    if (name === "packed:text") return `export default ${JSON.stringify(text)}`;
    const glue = readFileSync(`${staging}/${name.replace(/^packed:(.*)-glue$/, "$1")}.js`, "utf8");
    return `export default function () { ${glue}\nreturn wasm_bindgen }`;
  };
  return bundle(entry, {
    format,
    target: "es2022",
    // The glue's own warnings and its loader by URL are never reached; this keeps them out of the file too.
    drop: ["console"],
    define: { fetch: "undefined" },
    plugins: [
      {
        name: "packed",
        setup(plugin) {
          plugin.onResolve({ filter: /^packed:/ }, ({ path }) => ({ path, namespace: "packed" }));
          plugin.onLoad({ filter: /./, namespace: "packed" }, ({ path }) => ({ contents: contentsOf(path) }));
        },
      },
    ],
  });
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export async function bundle(entry, options) {
  const { outputFiles } = await build({ ...options, entryPoints: [entry], bundle: true, minify: true, write: false });
  return outputFiles[0].text.trim();
}
