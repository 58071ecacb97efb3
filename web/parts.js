// Several byte arrays as one: their count, the length of each, then the bytes.

/** @param {Uint8Array[]} parts */
export function concatenate(parts) {
  const header = new DataView(new ArrayBuffer(4 * (1 + parts.length)));
  [parts.length, ...parts.map((part) => part.length)].forEach((number, index) => header.setUint32(4 * index, number));
  const all = [new Uint8Array(header.buffer), ...parts];
  const whole = new Uint8Array(all.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of all) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Undoes `concatenate`, without copying. @param {Uint8Array} whole */
export function separate(whole) {
  const header = new DataView(whole.buffer, whole.byteOffset);
  let at = 4 * (1 + header.getUint32(0));
  return Array.from({ length: header.getUint32(0) }, (_, index) => whole.subarray(at, (at += header.getUint32(4 * (1 + index)))));
}
