/**
 * The bytes that scripts/pack.js gzipped and wrote as base64.
 * @param {string} packed
 */
export function unpack(packed) {
  const binary = atob(packed);
  const gzipped = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) gzipped[index] = binary.charCodeAt(index);
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
