// Takes a picture of the town: node picture.mjs FILE [DRAG_X DRAG_Y ZOOM]

import { launchWithWebGl } from "../../tests/render/harness.mjs";
import { openTown, serveTown } from "../../tests/town/harness.mjs";

const [path, x = 0, y = 0, zoom = 1] = process.argv.slice(2);
const browser = await launchWithWebGl();
try {
  const options = { viewport: { width: 1440, height: 810 }, deviceScaleFactor: 4 / 3 };
  const tab = await openTown(browser, await serveTown(), options);
  await tab.evaluate(async ([x, y, zoom]) => {
    town.input("pointerdown", 1, 700, 400, 1);
    town.input("pointermove", 1, 700 + x, 400 + y, 1);
    town.input("wheel", 0, 720, 405, zoom);
    play(30);
    await show();
  }, [x, y, zoom].map(Number));
  await tab.screenshot({ path, quality: 86, timeout: 120_000 });
} finally {
  await browser.close();
}
