// Finds a game's files in packs. The page's script and the worker share this.

/** The game's folder. */
const root = new URL(".", location.href);

/**
 * The path in the game's folder that an address means, whatever its query.
 * @param {unknown} address
 * @param {string} base
 */
function pathOf(address, base) {
  try {
    const { origin, pathname, protocol } = new URL(String(address), base);
    const isInside = protocol === root.protocol && (origin + pathname).startsWith(root.href);
    return isInside ? decodeURIComponent(pathname.slice(root.pathname.length)) : undefined;
  } catch {
    return undefined;
  }
}

/** Some servers read an escaped `@` otherwise than a plain one. @param {string} path */
function addressOf(path) {
  return root.href + encodeURI(path).replace(/[?#]/g, encodeURIComponent);
}

/** @param {Pack[]} packs */
function listFiles(packs) {
  /** @type {Map<string, PackedFile>} */
  const files = new Map();
  for (const pack of packs) {
    let end = 0;
    for (const [position, [paths, bytes, type, isDeflated]] of pack.files.entries()) {
      const file = { pack, position, start: end, end: end + bytes, type, isDeflated };
      end = file.end;
      for (const path of paths) files.set(path, file);
    }
  }
  return files;
}

/**
 * Whether a device that lacks some formats can read a file.
 * @param {string[]} lacks
 * @param {string} type
 */
function isReadable(lacks, type) {
  return !lacks.some((format) => type.endsWith(format));
}

/**
 * Refuses what a server or a captive portal sends in place of a pack.
 * @param {Pack} pack
 * @param {Response} response
 */
async function readPack(pack, response) {
  const whole = await response.arrayBuffer();
  const bytes = pack.files.reduce((sum, file) => sum + file[1], 0);
  if (!response.ok || whole.byteLength !== bytes) throw new Error(`${pack.path} is not whole.`);
  return whole;
}

/**
 * @param {ArrayBuffer} stored A file's part of its pack.
 * @param {0 | 1} isDeflated
 */
async function unpack(stored, isDeflated) {
  if (!isDeflated) return stored;
  const inflated = new Response(stored).body?.pipeThrough(new DecompressionStream("deflate-raw"));
  return new Response(inflated).arrayBuffer();
}
