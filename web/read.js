// Hands dropped files to the core in pieces, so that none is held twice.

/** @import { Core } from "packed:worker-glue" */

const PIECE_BYTES = 1 << 20;
/** In percent. */
const PROGRESS_STEP = 10;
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
  let buffer = new ArrayBuffer(PIECE_BYTES);
  while (true) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    yield value;
    buffer = value.buffer;
  }
}

/** @param {Core} core @param {File[]} files @param {(percent: number) => void} progress */
export async function readFiles(core, files, progress) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let read = 0;
  let toldPercent = 0;
  for (const file of files) {
    if (!core.open_file(file.name, file.size)) continue;
    const pieces = piecesOf(file);
    while (true) {
      // Only a failed read is the file's fault. An error in the core must reach the caller.
      const next = await pieces.next().catch(() => core.fail_file());
      if (!next?.value) break;
      core.append(next.value);
      read += next.value.length;
      const percent = PROGRESS_STEP * Math.floor((100 * read) / total / PROGRESS_STEP);
      if (percent > toldPercent && percent < 100) {
        toldPercent = percent;
        progress(percent);
      }
    }
  }
  progress(100);
}
