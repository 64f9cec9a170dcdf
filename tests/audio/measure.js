// Measures a steady tone, in Node.js and in a page.

/** Its frequency, from the first and last rising zero crossings. */
export function frequency(samples, sampleRate) {
  const crossings = [];
  for (let at = 1; at < samples.length; at++) {
    const [before, now] = [samples[at - 1], samples[at]];
    if (before < 0 && now >= 0) crossings.push(at - now / (now - before));
  }
  return ((crossings.length - 1) * sampleRate) / (crossings.at(-1) - crossings[0]);
}

export const cents = (hz, wanted) => Math.abs(1200 * Math.log2(hz / wanted));

export const peak = (samples) => samples.reduce((most, one) => Math.max(most, Math.abs(one)), 0);

/** The largest step between neighbours, which a click or a gap would raise. */
export const steepest = (samples) => peak(samples.subarray(1).map((one, at) => one - samples[at]));
