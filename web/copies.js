// Our own copies of the files, since a browser cannot read one again once it has changed on the disk.

/** @import { GivenFile, ReadFile } from "./read.js" */

/** By id. The page may ask again before it has heard of them. @type {Map<number, Blob>} */
let latest = new Map();

/** @param {GivenFile[]} files @returns {GivenFile[]} */
export const withCopies = (files) => files.map(([id, name, content]) => [id, name, latest.get(id) ?? content]);

/** Gives them to the page, where they outlast this worker. @param {ReadFile[]} read */
export function keepCopies(read) {
  latest = new Map(read.map(([id, parts]) => [id, new Blob(parts)]));
  postMessage(["Copied", [...latest]]);
}
