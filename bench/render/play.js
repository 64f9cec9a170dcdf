import { readPixels } from "/page/reference.js";

/** Enough for an engine that culls by the last frame's transforms to have caught up. */
const FRAMES_BEFORE_PICTURE = 3;
const FRAMES_PER_TASK = 10;

/** Sets `window.play` up to run frames, and returns an early frame's picture. */
export async function offerPlay(gl, draws, playOne) {
  const { canvas, drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  /** Returns the most draw calls in any frame. */
  window.play = async (frames) => {
    let most = 0;
    for (let count = 1; count <= frames; count++) {
      draws.calls = 0;
      playOne();
      most = Math.max(most, draws.calls);
      if (count % FRAMES_PER_TASK === 0) await scheduler.yield();
    }
    return most;
  };

  await window.play(FRAMES_BEFORE_PICTURE);
  draws.rasterising = true;
  playOne();
  draws.rasterising = false;
  const [upsideDown, pixels] = [readPixels(gl), new Uint8Array(4 * width * height)];
  for (let row = 0; row < height; row++) {
    pixels.set(
      upsideDown.subarray(4 * width * row, 4 * width * (row + 1)),
      4 * width * (height - 1 - row),
    );
  }
  // Nobody is watching, and compositing in software would only slow the run.
  canvas.style.visibility = "hidden";
  return { width, height, base64: pixels.toBase64() };
}
