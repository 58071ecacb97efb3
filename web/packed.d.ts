// Modules that scripts/pack.js makes at build time.

declare module "packed:app-glue" {
  /** Each call gives bindings of their own, for one instance. */
  export default function bindings(): {
    (source: { module_or_path: BufferSource }): Promise<unknown>;
    start(host: object): void;
  };
}

declare module "packed:worker-glue" {
  /** Each call gives bindings of their own, for one instance. */
  export default function bindings(): {
    (source: { module_or_path: BufferSource | WebAssembly.Module }): Promise<unknown>;
    answer(request: unknown, files: File[]): void;
    diagnose(names: string[], contents: Uint8Array[], options: object): unknown;
  };
}

declare module "packed:text" {
  /** The worker's script in the page, and the worker's packed wasm in the module. */
  const text: string;
  export default text;
}
