// As `empty_caches` in `bench/src/cost.rs`.

const ELSEWHERE = new Uint8Array(256 << 20).fill(1);

/** Fills the processor's caches with something else. */
export function emptyCaches() {
  for (let at = 0; at < ELSEWHERE.length; at += 64) ELSEWHERE[at] ^= 1;
}
