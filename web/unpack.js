import { XzReadableStream } from "xz-decompress";

/**
 * The bytes of a block that scripts/pack.js compressed and wrote as base64.
 * @param {string} packed
 * @returns {Promise<ArrayBuffer>}
 */
export function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer();
}
