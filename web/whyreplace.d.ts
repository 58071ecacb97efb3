export type Language = "typescript" | "python" | "go" | "csharp" | "java" | "yaml";

export interface InputFile {
  name: string;
  content: string | ArrayBuffer | ArrayBufferView;
}

export interface DiagnoseOptions {
  /** The language of Pulumi snippets. By default it is guessed from the files. */
  language?: Language;
}

/**
 * Diagnoses the files on the calling thread, in a browser or in Node.js.
 * A file that cannot be used gets a `problem` in the report; only a wrong call rejects.
 */
export function diagnose(files: InputFile[], options?: DiagnoseOptions): Promise<Report>;

export interface MountOptions {
  /** The id of a built-in example to open. */
  example?: string;
  language?: Language;
  /** By default it follows the reader's system. */
  theme?: "light" | "dark";
}

export interface Mounted {
  unmount(): void;
}

/** Replaces the element's content with the page, in a sandboxed frame that follows its content's height. */
export function mount(element: Element, options?: MountOptions): Mounted;

export interface Report {
  schemaVersion: number;
  verdict: Verdict;
  files: ReportFile[];
  /** What the preview, plan or update does, once per resource. */
  changes: Change[];
  /** Worst first; each cause is followed by its consequences. */
  findings: Finding[];
}

/** Worst first. */
export type Outcome = "destroys" | "fails" | "replaces" | "unknown" | "in-place" | "no-changes";

export interface Verdict {
  outcome: Outcome;
  /** One sentence: what will happen, and why. */
  text: string;
  /** What could not be checked, and what would settle it. */
  gaps?: string[];
}

export interface ReportFile {
  name: string;
  /** What it was taken for, such as `pulumi-export`. */
  kind: string;
  /** Why it was not used. */
  problem?: string;
  note?: string;
}

export interface Change {
  /** The URN or address. */
  resource: string;
  /** `create`, `update`, `replace`, `delete`, `import`, `forget` or `delete-leftover`. */
  action: string;
  order?: "create-first" | "delete-first";
  /** These force the replace. */
  forcingPaths: string[];
  /** These alone would have been an update. */
  otherPaths: string[];
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "info";
  confidence: "certain" | "likely" | "possible";
  confidenceReason: string;
  title: string;
  text: string;
  /** URNs or addresses; empty for the whole stack. */
  resources: string[];
  paths?: string[];
  /** The first cause, when that is another resource. */
  root?: string;
  /** Settled matches of an old resource with a new one. */
  pairs?: [string, string][];
  evidence?: string[];
  /** A public report of the bug. */
  url?: string;
  /** Best first. */
  fixes: Fix[];
}

export interface Fix {
  kind: string;
  title: string;
  risk: "safe" | "care" | "downtime" | "destructive";
  text: string;
  steps: Step[];
}

export interface Step {
  text: string;
  /** The URN or address of the declaration that `code` belongs in. */
  resource?: string;
  /** A `Language`, `hcl`, `sh` or `powershell`. */
  language?: string;
  code?: string;
}
