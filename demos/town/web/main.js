import { openTown } from "./town.js";

/** After a pause, the town goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.1;

const notice = document.querySelector("p");
try {
  const { page, gl, load } = await openTown(document.querySelector("canvas"));
  for (let last = performance.now(); ; ) {
    const now = await new Promise(requestAnimationFrame);
    page.update(Math.min(Math.max(now - last, 0) / 1000, LONGEST_STEP_SECONDS));
    last = now;
    if (!gl.isContextLost()) page.draw();
    await load();
    notice.hidden = true;
  }
} catch (fault) {
  Object.assign(notice, { hidden: false, textContent: fault.message });
  throw fault;
}
