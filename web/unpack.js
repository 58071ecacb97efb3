import { XzReadableStream } from "xz-decompress";
import { separate } from "./parts.js";

/**
 * The parts that scripts/pack.js compressed together and wrote as base64.
 * @param {string} packed
 */
export async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return separate(new Uint8Array(await new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer()));
}
