// Writes a large export and preview, and the true answer, in one of four shapes. The same call gives the same bytes.
import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { COPY, KINDS, PROVIDER, STACK, digest, node, state, step, unknownInputs } from "./resources.js";

/**
 * @typedef {import("./resources.js").Node} Node
 * @typedef {{actions: Record<string, number>, renames: Record<string, string>}} Truth
 */

const DEPTH = 12;

/** A number from 0 up to 1 that depends only on the text. @param {string} text */
const chance = (text) => parseInt(digest(text, 8), 16) / 2 ** 32;

/** About one resource in ten changes. @param {Node} resource @param {boolean} isLeaf */
function chooseAction(resource, isLeaf) {
  const roll = chance(resource.name);
  if (unknownInputs(resource).length > 0) resource.action = "replace";
  else if (roll < 0.065) Object.assign(resource, { action: roll < 0.05 ? "update" : "replace", edited: true });
  else if (isLeaf && roll < 0.1) resource.action = roll < 0.08 ? "rename" : roll < 0.09 ? "delete" : "create";
}

/** @param {number} count @param {number} depth */
function services(count, depth) {
  /** @type {Node[]} */
  const nodes = [];
  let parent = STACK;
  for (let number = 0; nodes.length < count; number += 1) {
    parent = node(`service-${number}`, "example:market:Service", { parent: number % depth === 0 ? STACK : parent });
    nodes.push(parent);
    /** @type {Record<string, Node>} */
    const members = {};
    for (const [label, kind] of Object.entries(KINDS)) {
      const uses = Object.fromEntries(Object.entries(kind.uses ?? {}).map(([key, source]) => [key, members[source]]));
      members[label] = node(`${parent.name}-${label}`, kind.token, { parent, kind, uses, shard: nodes.length });
      chooseAction(members[label], !["network", "subnet"].includes(label));
      nodes.push(members[label]);
    }
  }
  return nodes.slice(0, count);
}

/** @type {Record<string, (count: number) => Node[]>} */
export const SHAPES = {
  mixed: (count) => services(count, 1),
  deep: (count) => services(count, DEPTH),
  // Only one tag tells the queues apart.
  renames: (count) =>
    Array.from({ length: count }, (_, shard) =>
      node(`queue-${shard}`, KINDS.queue.token, { parent: STACK, kind: KINDS.queue, shard, action: "rename" }),
    ),
  chain(count) {
    /** @type {Node[]} */
    const nodes = [];
    for (let shard = 0; shard < count; shard += 1) {
      /** @type {Record<string, Node>} */
      const uses = shard > 0 ? { sourceSnapshotId: nodes[shard - 1] } : {};
      nodes.push(node(`copy-${shard}`, COPY.token, { parent: STACK, kind: COPY, shard, uses, action: "replace", edited: shard === 0 }));
    }
    return nodes;
  },
};

/**
 * Writes `outer` indented as Pulumi does, with its "@" replaced by a list that is too long to hold as one string.
 * @template T
 * @param {string} path @param {object} outer @param {number} indent @param {T[]} items @param {(item: T) => object} spell
 */
function writeJson(path, outer, indent, items, spell) {
  const [head, tail] = JSON.stringify(outer, null, indent).split('"@"');
  const margin = head.slice(head.lastIndexOf("\n"));
  const file = openSync(path, "w");
  writeSync(file, head);
  items.forEach((item, index) => {
    writeSync(file, (index > 0 ? `,${margin}` : "") + JSON.stringify(spell(item), null, indent).replaceAll("\n", margin));
  });
  writeSync(file, tail);
  closeSync(file);
}

/** @param {string} shape @param {number} count @param {string} folder */
export function writeStack(shape, count, folder) {
  const nodes = SHAPES[shape](count - 2);
  const renamed = new Map(
    nodes.filter((old) => old.action === "rename").map((old) => [old, node(`job-${digest(old.urn, 12)}`, old.token, old)]),
  );
  /** @type {[Parameters<typeof step>[0], Node][]} */
  const steps = [["same", STACK]];
  for (const one of nodes) if (one.action === "create" || one.action === "update" || one.action === "replace") steps.push([one.action, one]);
  for (const one of [...renamed.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) steps.push(["create", one]);
  for (const one of nodes.toReversed()) if (one.action === "delete" || one.action === "rename") steps.push(["delete", one]);

  /** @type {Truth} */
  const truth = { actions: {}, renames: Object.fromEntries([...renamed].map(([old, now]) => [old.urn, now.urn])) };
  for (const [op] of steps) truth.actions[op] = (truth.actions[op] ?? 0) + 1;

  const version = "3.200.0";
  const manifest = { time: "2026-02-03T04:05:06Z", magic: createHash("sha256").update(version).digest("hex"), version };
  const stored = [STACK, PROVIDER, ...nodes.filter((one) => one.action !== "create")];
  mkdirSync(folder, { recursive: true });
  writeJson(join(folder, "export.json"), { version: 3, deployment: { manifest, resources: ["@"] } }, 4, stored, (one) => state(one, "export"));
  writeJson(join(folder, "preview.json"), { steps: ["@"], duration: 1, changeSummary: truth.actions }, 4, steps, ([op, one]) => step(op, one));
  writeFileSync(join(folder, "truth.json"), JSON.stringify(truth));
}
