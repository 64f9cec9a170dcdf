// Plays the card game frame by frame, on a clock of its own, for the tests and the benchmark.

const { game, ledger } = globalThis;
const { scene, screens } = game;

/** Each way down from the home screen. Together they open every screen. */
export const ROUTES = [
  ["mail"],
  ["gift"],
  ["heroes", "hero", "poor"],
  ["summon", "card"],
  ["map", "battle"],
];

/** The most draw calls in any frame so far, blur passes aside, by the screen on top. */
export const mostDrawCalls = {};

scene.stop();

/** Plays some frames, and gives the last one's figures, with its calls to GL as `draws`. */
export function play(frames = 1, seconds = 1 / 30) {
  let stats;
  for (let frame = 0; frame < frames; frame++) {
    const before = ledger.draws;
    game.update(seconds);
    scene.idleFrames ? scene.renderChanges(seconds) : scene.render(seconds);
    stats = { ...scene.stats, draws: ledger.draws - before };
    const top = screens.stack.at(-1);
    mostDrawCalls[top] = Math.max(mostDrawCalls[top] ?? 0, stats.draws - stats.blurPasses);
  }
  return stats;
}

/** Plays frames, with no time passing, until something is done. */
export async function playUntil(promise, onFrame) {
  let isDone = false;
  const settled = promise.finally(() => {
    isDone = true;
  });
  for (let frame = 0; !isDone; frame++) {
    play(1, 0);
    onFrame?.();
    await (frame < 4 ? scheduler.yield() : new Promise((resolve) => setTimeout(resolve)));
  }
  return settled;
}

export const open = (name, onFrame) => playUntil(game.open(name), onFrame);

/** Lets the scenery come to rest, and all that waits to be freed go. */
export async function rest() {
  for (let lap = 0; lap < 3; lap++) {
    play(3, 200);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return play();
}

/** Opens and closes every screen, with some frames of each. `visit` is called on each. */
export async function tour(frames, visit) {
  for (const route of ROUTES) {
    for (const name of route) {
      game.stir();
      await open(name);
      play(frames, 0.2);
      await visit?.(name);
    }
    for (const _ of route) {
      screens.close();
      play(2);
    }
  }
}

/** What is still held after some tours that was not before them. With no residents, each builds everything. */
export async function leakedBytes(tours) {
  const lap = async (count) => {
    for (let tourCount = 0; tourCount < count; tourCount++) {
      game.setSwitch("resident", tourCount % 2 === 1);
      await tour(3);
    }
    game.setSwitch("resident", false);
    const { decodedBytes } = await rest();
    return ledger.bytes() + decodedBytes;
  };
  // Digits that only a long battle shows would count as growth of the font.
  for (const font of Object.values(game.fonts)) scene.add(font.text("0123456789,−")).destroy();
  ledger.dropsDraws = true;
  const before = await lap(4);
  return (await lap(tours)) - before;
}
