// Made-up reports, with totals that agree with their files.

const SIZE_KEYS = ["bytes", "zipped", "gpu"].flatMap((of) => [`${of}_before`, `${of}_after`]);

function rectangle(width, height, colour) {
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect ${size} fill="${colour}"/></svg>`;
}

/** The after picture is stored at half size, as a scaling rule would leave it. */
export const PICTURES = {
  "before #1.svg": rectangle(64, 32, "red"),
  "後.svg": rectangle(32, 16, "blue"),
};
const [before, after] = Object.keys(PICTURES).map(encodeURIComponent);

export function file(source, bytesBefore, bytesAfter, more = {}) {
  return {
    source,
    output: source,
    kind: "other",
    bytes_before: bytesBefore,
    bytes_after: bytesAfter,
    zipped_before: Math.round(bytesBefore * 0.9),
    zipped_after: Math.round(bytesAfter * 0.9),
    score: null,
    reason: "Copied as it is.",
    ...more,
  };
}

export function image(source, bytesBefore, bytesAfter, score, more = {}) {
  return file(source, bytesBefore, bytesAfter, {
    kind: "image",
    score,
    reason: "Reduced to a palette.",
    width: 64,
    height: 32,
    gpu_before: 8192,
    gpu_after: 2048,
    preview: { before, after },
    ...more,
  });
}

function totalsOf(files) {
  const sum = (key) => files.reduce((total, entry) => total + (entry[key] ?? 0), 0);
  return { files: files.length, ...Object.fromEntries(SIZE_KEYS.map((key) => [key, sum(key)])) };
}

export function reportOf(files, more = {}) {
  const kinds = [...new Set(files.map((entry) => entry.kind))].map((kind) => ({
    kind,
    ...totalsOf(files.filter((entry) => entry.kind === kind)),
  }));
  const settings = { version: 1, game: "orchard", target: "drop-in", quality: 80 };
  return { ...settings, totals: totalsOf(files), kinds, files, ...more };
}

export function smallReport(more) {
  const files = [
    image("ui/icons/coin10.png", 40_000, 10_000, 100),
    image("ui/icons/coin9.png", 60_000, 20_000, 91.5),
    image("ui/title.png", 900_000, 170_000, 80.3),
    file("music/theme.ogg", 600_000, 500_000, { kind: "audio" }),
    file("readme.txt", 400_000, 400_000),
  ];
  return reportOf(files, more);
}

/** Half the files share one folder, and every list is long. */
export function largeReport(count) {
  const files = Array.from({ length: count }, (_, index) => {
    const folder = index % 2 ? "frames" : `art/set${index % 37}/part${index % 11}`;
    const bytes = 1000 + ((index * 7919) % 90_001);
    const score = 80 + ((index * 31) % 200) / 10;
    const copy = index % 4 === 3 && { duplicate_of: `frames/${index - 2}.png` };
    return image(
      `${folder}/${index}.png`,
      bytes,
      Math.round(bytes / (2 + (index % 5))),
      score,
      copy,
    );
  });
  const paths = files.slice(0, count / 10).map((entry) => entry.source);
  return reportOf(files, {
    warnings: paths.map((path) => `${path} is damaged, so it was copied.`),
    left_out: paths.map((path) => ({ path: `.git/${path}`, reason: "Version control." })),
    suggestions: paths.map((path) => ({ path, scale: 0.5, score: 91 })),
  });
}
