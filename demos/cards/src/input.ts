import type { Point, Scene, Sprite } from "lissom";

/** What a sprite does when it is touched. Touches pass through sprites that have none of this. */
export interface Handler {
  tap?(): void;
  /** Takes the distance moved, in screen units. */
  drag?(x: number, y: number): void;
  release?(): void;
}

/** A finger that moves less than this has tapped. */
const SLOP = 6;

/** Sends taps, drags and the wheel to the sprites under them. */
export class Input {
  /** Called on every touch. */
  onTouch = (): void => {};
  private readonly handlers = new WeakMap<Sprite, Handler>();

  constructor(
    private readonly scene: Scene,
    private readonly canvas: HTMLCanvasElement,
  ) {
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.under(event)
        .find(({ drag }) => drag)
        ?.drag?.(-event.deltaX, -event.deltaY);
    };
  }

  on(sprite: Sprite, handler: Handler): Sprite {
    this.handlers.set(sprite, handler);
    return sprite;
  }

  private place({ offsetX, offsetY }: MouseEvent): Point {
    const scale = this.scene.width / this.canvas.clientWidth;
    return { x: offsetX * scale, y: offsetY * scale };
  }

  /** Topmost first, down to the first that takes no taps: a background. */
  private under(event: MouseEvent): Handler[] {
    const { x, y } = this.place(event);
    const found = this.scene.pickAll(x, y).flatMap((sprite) => this.handlers.get(sprite) ?? []);
    return found.slice(0, found.findIndex(({ tap }) => !tap) + 1 || undefined);
  }

  private press(down: PointerEvent): void {
    const [{ canvas }, handlers] = [this, this.under(down)];
    const dragged = handlers.find(({ drag }) => drag);
    let [last, isTap] = [this.place(down), true];
    this.onTouch();
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      const now = this.place(event);
      isTap &&= Math.hypot(now.x - last.x, now.y - last.y) < SLOP;
      if (isTap) return;
      dragged?.drag?.(now.x - last.x, now.y - last.y);
      last = now;
    };
    canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (!isTap) dragged?.release?.();
      else if (type === "pointerup") handlers[0]?.tap?.();
      this.scene.wake();
    };
  }
}
