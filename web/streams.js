// Sorts the bytes of a wasm module's code by their role: opcodes, locals, constants and so on. Like bytes side by side
// compress better. Splitting and joining are one walk, so they agree even where it misreads an instruction.
const [OTHER, OPCODE, SIZE, LOCAL, CONSTANT, OFFSET, CALL, BRANCH] = [0, 1, 2, 3, 4, 5, 6, 7];
const STREAMS = 8;
const CODE_SECTION = 10;

/**
 * Goes through a module of `length` bytes. `move` copies the next byte to or from that stream, and returns it.
 * @param {number} length
 * @param {(stream: number, at: number) => number} move
 */
function walk(length, move) {
  let at = 0;
  /** @param {number} stream */
  const number = (stream) => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80 && at < length; scale *= 0x80) {
      byte = move(stream, at++);
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  /** @param {number} stream @param {number} count */
  const bytes = (stream, count) => {
    for (const end = Math.min(length, at + count); at < end; ) move(stream, at++);
  };
  const memoryAccess = () => {
    number(OPCODE);
    number(OFFSET);
  };
  const instruction = () => {
    const opcode = move(OPCODE, at++);
    if (opcode >= 0x20 && opcode <= 0x22) number(LOCAL);
    else if (opcode === 0x41) number(CONSTANT);
    else if (opcode >= 0x28 && opcode <= 0x3e) memoryAccess();
    else if (opcode === 0x10) number(CALL);
    else if (opcode === 0x0c || opcode === 0x0d) number(BRANCH);
    else if (opcode === 0x0e) for (let left = number(BRANCH); left >= 0 && at < length; left--) number(BRANCH);
    else if (opcode === 0x42 || opcode === 0x02 || opcode === 0x03 || opcode === 0x04) number(OPCODE);
    // The vector instructions up to 11 load and store.
    else if (opcode === 0xfd && number(OPCODE) <= 11) memoryAccess();
  };

  bytes(OTHER, 8);
  while (at < length) {
    const [section, size] = [number(OTHER), number(OTHER)];
    if (section !== CODE_SECTION) bytes(OTHER, size);
    for (let left = section === CODE_SECTION ? number(SIZE) : 0; left > 0 && at < length; left--) {
      const bodySize = number(SIZE);
      const end = Math.min(length, at + bodySize);
      bytes(SIZE, 2 * number(SIZE));
      while (at < end) instruction();
    }
  }
}

/** @param {Uint8Array} wasm */
export function split(wasm) {
  /** @type {number[][]} */
  const streams = Array.from({ length: STREAMS }, () => []);
  walk(wasm.length, (stream, at) => {
    streams[stream].push(wasm[at]);
    return wasm[at];
  });
  return streams.map((stream) => Uint8Array.from(stream));
}

/** Undoes `split`. @param {Uint8Array[]} streams */
export function join(streams) {
  const next = new Uint32Array(STREAMS);
  const wasm = new Uint8Array(streams.reduce((sum, stream) => sum + stream.length, 0));
  walk(wasm.length, (stream, at) => (wasm[at] = streams[stream][next[stream]++]));
  return wasm;
}
