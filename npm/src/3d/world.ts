import { Image } from "../content.js";
import type { Scene } from "../scene.js";
import { checkIndex, choice, configure, merged } from "../settings.js";
import { memory, Stage, Trait } from "../wasm/core3d.js";
import { Link, type LinkSettings } from "./link.js";
import { Material, type MaterialSettings } from "./material.js";
import { type Geometry, Mesh3d } from "./mesh.js";
import { Object3d, type ObjectSettings, type Vector } from "./object.js";
import type { Eye, Viewer, WorldSettings } from "./settings.js";
import { stageOf } from "./thing.js";

/** The first object on a ray. */
export interface Hit {
  /** The object. */
  object: Object3d;
  /** How far its surface is from the ray's origin. */
  distance: number;
}

/** What the last frame's 3D part cost. */
export interface WorldStats {
  /** The number of batches. */
  drawCallsPerEye: number;
  /** Those that culling kept. */
  objects: number;
  /** The links that it kept. */
  links: number;
  /** Their triangles, and those of their halos. */
  trianglesPerEye: number;
  /** Once for both eyes. */
  uploadedBytes: number;
}

const worlds = /* @__PURE__ */ new WeakSet<Scene>();
const floats = (numbers: ArrayLike<number> = []) => Float32Array.from(numbers);

/** Everything in 3D. It is drawn beneath its scene's layers whenever the scene is. */
export class World {
  /** @internal By handle. */
  readonly objects = new Map<number, Object3d>();
  private settings: Required<WorldSettings> = {
    detail: 2,
    glow: "halos",
    light: [0.4, 0.8, 0.45],
    ambient: 0.35,
    dimmingDistance: Infinity,
  };
  private viewer: Required<Viewer> = {
    position: [0, 0, 0],
    aim: [0, 0, 0, 1],
    fieldOfView: Math.PI / 3,
    near: 0.1,
    far: 1000,
    eyeGap: 0,
  };
  private readonly matrices = new Float32Array(64);

  /** The scene must have been created with the option `module: module3d()`. */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    settings?: WorldSettings,
  ) {
    if (!(scene.stage instanceof Stage) || scene.gl.getContextAttributes?.()?.depth === false) {
      throw new Error(
        "3D needs `module: module3d()` in the options of its scene, and of the game's first scene.",
      );
    }
    if (worlds.has(scene)) throw new Error("This scene has a world already.");
    this.set(settings);
    worlds.add(scene);
  }

  /** What the last frame's 3D part cost. */
  get stats(): WorldStats {
    const [drawCallsPerEye = 0, objects = 0, links = 0, trianglesPerEye = 0, uploadedBytes = 0] =
      this.stage.world_cost();
    return { drawCallsPerEye, objects, links, trianglesPerEye, uploadedBytes };
  }

  /** Changes some of the world's settings. */
  set(changes?: WorldSettings): void {
    const settings = merged(this.settings, changes);
    const { detail, glow, light, ambient, dimmingDistance } = settings;
    this.stage.configure_world(
      typeof detail === "number"
        ? Stage.detail_for(detail)
        : floats([detail.fullFromPixels, detail.linkSegments]),
      typeof glow === "object"
        ? floats([glow.radius, glow.strength])
        : new Float32Array(choice("glow", ["none", "halos"], glow)),
      floats(light),
      ambient,
      dimmingDistance,
    );
    this.settings = settings;
  }

  /** Has the world seen by a head, and changes some of its settings. */
  setViewer(changes: Viewer): void {
    const viewer = merged(this.viewer, changes);
    const { position, aim, fieldOfView, near, far, eyeGap } = viewer;
    this.stage.set_viewer(floats(position), floats(aim), floats([fieldOfView, near, far, eyeGap]));
    this.viewer = viewer;
  }

  /** Has the world seen by one eye, or by the left and the right, which are drawn side by side. */
  setEyes(eyes: readonly Eye[]): void {
    if (eyes.length > 2) throw new Error("A world is seen by one eye or by two.");
    eyes.forEach(({ view, projection }, eye) => {
      if (view.length !== 16 || projection.length !== 16)
        throw new Error("A matrix has 16 numbers.");
      this.matrices.set(view, 32 * eye);
      this.matrices.set(projection, 32 * eye + 16);
    });
    this.stage.set_eyes(this.matrices.subarray(0, 32 * eyes.length));
  }

  /** Has the scene drawn into an `XRWebGLLayer`'s framebuffer, or with `null` on its canvas again. */
  setFramebuffer(framebuffer: WebGLFramebuffer | null): void {
    this.stage.set_framebuffer(framebuffer);
  }

  /** The scene's context, for making an `XRWebGLLayer`. Leave its state as it is. */
  get context(): WebGL2RenderingContext {
    return this.scene.gl;
  }

  /** Adds a mesh. Meshes of any size and number share batches. */
  addMesh({ positions, indices, normals, uvs, colours = [] }: Geometry): Mesh3d {
    // Any index that is no whole number is made one that is out of range.
    const whole = Uint32Array.from(indices, (index) => (index === index >>> 0 ? index : -1));
    const lists = [floats(positions), floats(normals), floats(uvs)] as const;
    return new Mesh3d(
      this.scene,
      this.stage.add_geometry(...lists, Uint8Array.from(colours), whole),
    );
  }

  /** Adds the Goldberg polyhedron GP(m, n) of radius 1. (1, 1) is a football. */
  addGoldberg(m: number, n: number): Mesh3d {
    return new Mesh3d(this.scene, this.stage.add_goldberg(m, n));
  }

  /** Adds a globe of radius 1, which an image wraps around once. */
  addSphere(meridians = 32, bands = 16): Mesh3d {
    return new Mesh3d(this.scene, this.stage.add_sphere(meridians, bands));
  }

  /** Adds a sphere of 48 triangles, to stand in for a Goldberg polyhedron. */
  addHexagonSphere(): Mesh3d {
    return new Mesh3d(this.scene, this.stage.add_hexagon_sphere());
  }

  /** Adds the image that both Goldberg polyhedra and the hexagon sphere are mapped onto. */
  addHexagons(): Image {
    return new Image(this.scene, this.stage.add_hexagons());
  }

  /** Adds a material. */
  addMaterial(settings?: MaterialSettings): Material {
    return new Material(this.scene).set(settings);
  }

  /** Adds an object. */
  add(mesh: Mesh3d, material: Material, settings?: ObjectSettings): Object3d {
    return configure(new Object3d(this, mesh, material), settings);
  }

  /** Adds a link between two objects. */
  addLink(from: Object3d, to: Object3d, material: Material, settings?: LinkSettings): Link {
    return new Link(this.scene, from, to, material).set(settings);
  }

  /**
   * Moves many objects at once: x, y and z for each, from the one whose `index` is `first`. Indices
   * count up as objects are added, except that those of destroyed objects are used again first.
   */
  setPositions(positions: ArrayLike<number>, first = 0): void {
    this.fill(Trait.Position, Float32Array, 3, positions, first);
  }

  /** As `setPositions`, with a quaternion for each. */
  setRotations(rotations: ArrayLike<number>, first = 0): void {
    this.fill(Trait.Rotation, Float32Array, 4, rotations, first);
  }

  /** As `setPositions`, with three scales for each. */
  setScales(scales: ArrayLike<number>, first = 0): void {
    this.fill(Trait.Scale, Float32Array, 3, scales, first);
  }

  /** As `setPositions`, with red, green, blue and opacity from 0 to 255 for each. */
  setColours(colours: ArrayLike<number>, first = 0): void {
    this.fill(Trait.Colour, Uint8ClampedArray, 4, colours, first);
  }

  /** The nearest object under a point of the screen, as the eye whose half that is sees it. */
  pick(x: number, y: number): Hit | undefined {
    return this.hit([x, y]);
  }

  /** The nearest object straight ahead of the head. */
  pickGaze(): Hit | undefined {
    return this.hit([]);
  }

  /** The nearest object on a ray, such as a controller's. */
  pickRay(origin: Vector, direction: Vector): Hit | undefined {
    return this.hit([...origin, ...direction]);
  }

  private get stage(): Stage {
    return stageOf(this.scene);
  }

  private hit(aim: number[]): Hit | undefined {
    const [handle = 0, distance = 0] = this.stage.pick_object(floats(aim));
    const object = this.objects.get(handle);
    return object && { object, distance };
  }

  private fill(
    trait: Trait,
    View: Float32ArrayConstructor | Uint8ClampedArrayConstructor,
    each: number,
    numbers: ArrayLike<number>,
    first: number,
  ): void {
    if (numbers.length % each !== 0) throw new Error(`Each object takes ${each} numbers.`);
    const address = this.stage.objects(trait, checkIndex(first), numbers.length / each);
    new View(memory(), address, numbers.length).set(numbers);
  }
}
