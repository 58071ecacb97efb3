// Hands dropped files to the core in pieces, so that none is held twice.

/** @import { Core } from "packed:worker-glue" */

const PIECE_BYTES = 1 << 20;
/** Chromium can collect a reader that is only awaited, and its read then never ends. */
const inUse = new Set();

/** A stream is twice as fast as slices, and faster still into one buffer, which Safari does not offer. @param {File} file */
async function* piecesOf(file) {
  // On some systems a folder has size 0, and only a read tells it from an empty file.
  if (file.size === 0) await file.arrayBuffer();
  const stream = file.stream();
  let reader;
  try {
    reader = stream.getReader({ mode: "byob" });
  } catch {
    reader = stream.getReader();
  }
  inUse.clear();
  inUse.add(reader);
  for (let buffer = new ArrayBuffer(PIECE_BYTES); ; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    yield value;
    buffer = value.buffer;
  }
}

/** @param {Core} core @param {File[]} files @param {(percent: number) => void} progress */
export async function readFiles(core, files, progress) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let [read, told] = [0, 0];
  for (const file of files) {
    if (!core.open_file(file.name, file.size)) continue;
    const pieces = piecesOf(file);
    for (let next; (next = await pieces.next().catch(core.fail_file))?.value; ) {
      core.append(next.value);
      read += next.value.length;
      const tenths = Math.floor((10 * read) / total);
      if (tenths > told && tenths < 10) progress(10 * (told = tenths));
    }
  }
  progress(100);
}
