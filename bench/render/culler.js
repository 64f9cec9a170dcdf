// The grid culler that a team would write for its engine. Only what is in view is on the display
// list, and only the walkers there are touched.

const CELL = 64;

/** Returns a function for each frame. `engine` has `show`, `hide` and `move`, by sprite number. */
export function handCuller({ canvas, pictures, kinds, positions, movers }, engine) {
  const { width, height } = canvas;
  const reachX = Math.max(...pictures.map((picture) => picture.width)) / 2;
  const reachY = Math.max(...pictures.map((picture) => picture.height));
  const key = (column, row) => row * 4096 + column;
  const cellOf = (coordinate) => Math.floor(coordinate / CELL);
  const buildings = kinds.map((_, at) => at).slice(movers);
  const cells = Map.groupBy(buildings, (at) =>
    key(cellOf(positions[2 * at]), cellOf(positions[2 * at + 1])),
  );
  const shown = new Uint8Array(movers);
  let last = [0, 0, -1, -1];

  function eachOnlyIn([left, top, right, bottom], other, visit) {
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const isShared =
          column >= other[0] && row >= other[1] && column <= other[2] && row <= other[3];
        if (!isShared) cells.get(key(column, row))?.forEach(visit);
      }
    }
  }

  return (cameraX, cameraY) => {
    const [left, top, right, bottom] = [
      cameraX - reachX,
      cameraY,
      cameraX + width + reachX,
      cameraY + height + reachY,
    ];
    const now = [left, top, right, bottom].map(cellOf);
    eachOnlyIn(last, now, engine.hide);
    eachOnlyIn(now, last, engine.show);
    last = now;
    for (let at = 0; at < movers; at++) {
      const x = positions[2 * at];
      const y = positions[2 * at + 1];
      const inView = x >= left && x <= right && y >= top && y <= bottom ? 1 : 0;
      if (inView) engine.move(at);
      if (inView !== shown[at]) (inView ? engine.show : engine.hide)(at);
      shown[at] = inView;
    }
  };
}
