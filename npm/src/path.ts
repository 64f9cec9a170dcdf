// The cheapest routes across a grid, for all characters from one queue. It needs no scene.

import { loadOnce } from "./host/host.js";
import { instantiator, type WasmSource } from "./host/wasm.js";
import { Register } from "./register.js";
import { connect, Finder, imports, memory, Wanted } from "./wasm/path.js";

/** The weight of a cell that cannot be entered. */
export const WALL = 0;

/** A column and a row, from 0 at the top left. */
export interface Cell {
  x: number;
  y: number;
}

/** The grid that a pathfinder starts with. */
export interface PathfinderOptions {
  width: number;
  height: number;
  /** What each cell costs to cross, 1 to 255, or `WALL`: one for all, or row by row. The default is 1. */
  weights?: number | ArrayLike<number>;
  /** With 8, the default, walkers step diagonally too, but never past the corner of a wall. */
  moves?: 4 | 8;
  /** Where `path.wasm` is, if it has been moved. */
  wasm?: WasmSource;
}

/** How a request is queued. */
export interface RequestOptions {
  /** From −128 to 127. Higher ones go first. The default is 0. */
  priority?: number;
}

/** A request that was made. */
export interface Ticket {
  /** Its callback will not be called, if it has not been already. */
  cancel(): void;
}

interface Request {
  /** The start, then the goals. */
  ends: number[];
  wanted: Wanted;
  /** It takes all the routes if all are wanted, and else the one. */
  callback(answer: Route[] | Route | undefined): void;
}

/** A ticket is this times its priority's distance from the highest, plus a serial number. */
const PRIORITY_STEP = 2 ** 45;
const serialOf = (ticket: number) => ticket - Math.floor(ticket / PRIORITY_STEP) * PRIORITY_STEP;
const LARGEST = 2 ** 31 - 1;
const loadModule = /* @__PURE__ */ loadOnce(imports, connect);

/** WebAssembly would quietly turn anything else into some whole number. */
function whole(name: string, value: number, least = -LARGEST, most = LARGEST): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const lowest = least > -LARGEST ? ` from ${least}` : "";
  const range = most < LARGEST ? `${lowest} to ${most}` : lowest;
  throw new RangeError(`The ${name} must be a whole number${range}, not ${value}.`);
}

/** A mistake here would otherwise show only in some later `step`. */
function checkCallback(callback: unknown): void {
  if (typeof callback !== "function") {
    throw new TypeError(
      "A request needs a function after its goals. Routes come to that, in `step`.",
    );
  }
}

const weightOf = (value: number) => whole("weight", value, WALL, 255);
const count = (name: string, value: number) => whole(name, value, 0);

/** Makes a pathfinder. Preparing its grid is sliced like the rest of its work. */
export async function createPathfinder(options: PathfinderOptions): Promise<Pathfinder> {
  const { width, height, weights = 1, moves = 8 } = options;
  if (moves !== 4 && moves !== 8) throw new RangeError(`The moves must be 4 or 8, not ${moves}.`);
  const size = [count("width", width), count("height", height)] as const;
  const bytes =
    typeof weights === "number" || weights instanceof Uint8Array
      ? weights
      : Uint8Array.from(weights, weightOf);
  await loadModule(instantiator(options.wasm ?? new URL("./wasm/path.wasm", import.meta.url)));
  const finder =
    typeof bytes === "number"
      ? new Finder(...size, moves === 8, weightOf(bytes))
      : new Finder(...size, moves === 8, WALL, bytes);
  return new Pathfinder(finder, width, height);
}

/** A way from a start to a goal. */
class Route {
  private clearOfWalls: number;
  private clearFrom = 0;

  /** @internal */
  constructor(
    private readonly owner: Pathfinder,
    /** Which of the request's goals it leads to. */
    readonly goal: number,
    /** The sum of its steps' lengths, each times the mean weight of its two cells. */
    readonly cost: number,
    /** The x and y of every cell on the way in turn, the start and the goal included. */
    readonly cells: Int32Array,
  ) {
    this.clearOfWalls = owner.wallsBuilt;
  }

  /** The number of cells. */
  get length(): number {
    return this.cells.length / 2;
  }

  /** The cell with this index, if there is one. */
  at(index: number): Cell | undefined {
    const [x, y] = [this.cells[2 * index], this.cells[2 * index + 1]];
    return x === undefined || y === undefined ? undefined : { x, y };
  }

  /**
   * For a walker on the cell with index `reached`: the index of the first cell ahead that a new wall
   * keeps it from. It is cheap enough for every frame, as it looks only when a wall has been built.
   */
  cutAt(reached = 0): number | undefined {
    const { wallsBuilt, finder } = this.owner;
    if (wallsBuilt === this.clearOfWalls && this.clearFrom <= reached) return undefined;
    const ahead = finder.first_blocked(this.cells.subarray(2 * count("index", reached)));
    if (ahead !== undefined) return reached + ahead;
    this.clearOfWalls = wallsBuilt;
    this.clearFrom = reached;
    return undefined;
  }
}

/** A grid, and the queue of requests for routes across it. */
class Pathfinder {
  /** @internal */
  wallsBuilt = 0;
  /** By their first tickets. One for a single goal is only its callback, which spares the collector. */
  private readonly requests = new Register<Request | Request["callback"]>();
  /** Answers wait here for their callbacks, the next last, so that one which throws loses no other. */
  private answers: [ticket: number, routes: Route[]][] = [];
  /** The first ticket of each request that is being searched again by its latest, and the reverse. */
  private readonly firstTickets = new Map<number, number>();
  private readonly latestTickets = new Map<number, number>();

  /** @internal */
  constructor(
    /** @internal */
    readonly finder: Finder,
    readonly width: number,
    readonly height: number,
  ) {}

  /** The number of requests that have no answer yet. */
  get waiting(): number {
    return this.requests.size;
  }

  /** Whether a step would do nothing: no request waits, and the grid is fully prepared. */
  get idle(): boolean {
    return this.waiting === 0 && this.finder.is_idle();
  }

  /** A cell's weight. */
  weight({ x, y }: Cell): number {
    return this.finder.weight(whole("x", x), whole("y", y));
  }

  /** Sets the weight of a cell. */
  setWeight({ x, y }: Cell, weight: number): void {
    this.fill({ x, y, width: 1, height: 1 }, weight);
  }

  /** Sets the weight of a rectangle of cells, from its top left corner. */
  fill({ x, y, width, height }: Cell & { width: number; height: number }, weight: number): void {
    const area = [
      whole("x", x),
      whole("y", y),
      count("width", width),
      count("height", height),
    ] as const;
    this.wallsBuilt = this.finder.fill(...area, weightOf(weight));
  }

  /** Asks for the cheapest route to a cell. There is none if it cannot be reached. */
  find(
    start: Cell,
    goal: Cell,
    onRoute: (route?: Route) => void,
    options?: RequestOptions,
  ): Ticket {
    return this.request([start, goal], Wanted.Nearest, onRoute, options);
  }

  /** Asks for a route to whichever of the goals is the cheapest to reach. */
  findNearest(
    start: Cell,
    goals: readonly Cell[],
    onRoute: (route?: Route) => void,
    options?: RequestOptions,
  ): Ticket {
    return this.request([start, ...goals], Wanted.Nearest, onRoute, options);
  }

  /** Asks for a route to each goal that can be reached. They come together, the cheapest first. */
  findAll(
    start: Cell,
    goals: readonly Cell[],
    onRoutes: (routes: Route[]) => void,
    options?: RequestOptions,
  ): Ticket {
    return this.request([start, ...goals], Wanted.All, onRoutes, options);
  }

  /**
   * Does a slice of work, and calls the callbacks of the requests that it finishes. Call it once a
   * frame. Behind a loading screen, a budget of `Infinity` does all that there is.
   */
  step(budget?: number): void {
    if (budget !== undefined) budget = count("budget", Math.min(Math.ceil(budget), LARGEST));
    this.collect(this.finder.step(budget));
    for (let answer = this.answers.pop(); answer; answer = this.answers.pop()) {
      const [ticket, routes] = answer;
      const request = this.requests.take(serialOf(ticket));
      if (!request) continue;
      // An earlier callback may have built on the route.
      if (routes.some((route) => route.cutAt() !== undefined)) this.retry(ticket, request, routes);
      else if (typeof request === "function") request(routes[0]);
      else request.callback.call(undefined, request.wanted === Wanted.All ? routes : routes[0]);
    }
  }

  /** Frees its memory. Requests that are waiting get no answer. */
  destroy(): void {
    this.requests.clear();
    this.answers = [];
    this.finder.free();
  }

  private request(
    cells: Cell[],
    wanted: Wanted,
    callback: Request["callback"],
    { priority = 0 }: RequestOptions = {},
  ): Ticket {
    checkCallback(callback);
    const ends = new Array<number>(2 * cells.length);
    for (let index = 0; index < cells.length; index++) {
      const { x, y } = cells[index] as Cell;
      if (x === undefined) throw new TypeError("A cell is an object, as in { x: 0, y: 0 }.");
      ends[2 * index] = whole("x", x);
      ends[2 * index + 1] = whole("y", y);
    }
    whole("priority", priority, -128, 127);
    const ticket = this.finder.request(ends, wanted, priority);
    const isPlain = wanted === Wanted.Nearest && cells.length === 2;
    this.requests.add(serialOf(ticket), isPlain ? callback : { ends, wanted, callback });
    return { cancel: () => this.cancel(ticket) };
  }

  private retry(ticket: number, request: Request | Request["callback"], routes: Route[]): void {
    const { cells } = routes[0] as Route;
    const { ends, wanted } =
      typeof request === "function"
        ? { ends: [...cells.subarray(0, 2), ...cells.subarray(-2)], wanted: Wanted.Nearest }
        : request;
    const priority = 127 - Math.floor(ticket / PRIORITY_STEP);
    const latest = this.finder.request(ends, wanted, priority);
    this.firstTickets.set(latest, ticket);
    this.latestTickets.set(ticket, latest);
    this.requests.add(serialOf(ticket), request);
  }

  private cancel(ticket: number): void {
    if (!this.requests.take(serialOf(ticket))) return;
    const latest = this.latestTickets.get(ticket) ?? ticket;
    this.forgetRetry(ticket, latest);
    this.finder.cancel(latest);
  }

  private forgetRetry(ticket: number, latest: number): void {
    if (this.firstTickets.delete(latest)) this.latestTickets.delete(ticket);
  }

  private collect(summaryLength: number): void {
    if (summaryLength === 0) return;
    const buffer = memory();
    const summary = new Float64Array(buffer, this.finder.summary(), summaryLength);
    const answers: typeof this.answers = [];
    let read = 0;
    const next = () => summary[read++] as number;
    while (read < summaryLength) {
      const latest = next();
      const ticket = this.firstTickets.get(latest) ?? latest;
      const routes: Route[] = [];
      for (let left = next(); left > 0; left--) {
        const [goal, cost, length, address] = [next(), next(), next(), next()];
        routes.push(
          new Route(this, goal, cost, new Int32Array(buffer, address, 2 * length).slice()),
        );
      }
      this.forgetRetry(ticket, latest);
      answers.push([ticket, routes]);
    }
    this.answers = answers.reverse().concat(this.answers);
  }
}

export type { Pathfinder, Route };
