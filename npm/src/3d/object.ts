import { packColour } from "../settings.js";
import { Thing as Kind, Trait } from "../wasm/core3d.js";
import type { Material } from "./material.js";
import type { Mesh3d } from "./mesh.js";
import { stageOf, Thing } from "./thing.js";
import type { World } from "./world.js";

/** An x, a y and a z. The y axis points up, and an eye looks along −z. */
export type Vector = readonly [x: number, y: number, z: number];
/** A rotation. */
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** How an object starts. */
export type ObjectSettings = Partial<
  Pick<Object3d, "position" | "rotation" | "colour" | "opacity" | "visible">
> & { scale?: number | Vector };

/** A mesh and a material, somewhere. Nothing about it splits a batch. */
export class Object3d extends Thing {
  /** @internal */
  constructor(
    private readonly world: World,
    private shape: Mesh3d,
    private surface: Material,
  ) {
    const { scene } = world;
    const handle = stageOf(scene).add_object(scene.own(shape).handle, scene.own(surface).handle);
    super(scene, Kind.Object, handle);
    world.objects.set(handle, this);
  }

  /** A copy: assign a new one to move the object. */
  get position(): Vector {
    return this.read(Trait.Position) as unknown as Vector;
  }
  set position([x, y, z]: Vector) {
    this.write(Trait.Position, x, y, z);
  }

  /** Applied after the scale. A copy, as `position` is. */
  get rotation(): Quaternion {
    return this.read(Trait.Rotation) as unknown as Quaternion;
  }
  set rotation([x, y, z, w]: Quaternion) {
    this.write(Trait.Rotation, x, y, z, w);
  }

  /** Along each of the mesh's axes, or one number for all. A negative one mirrors it. */
  get scale(): Vector {
    return this.read(Trait.Scale) as unknown as Vector;
  }
  set scale(scale: number | Vector) {
    if (typeof scale === "number") this.write(Trait.Scale, scale, scale, scale);
    else this.write(Trait.Scale, scale[0], scale[1], scale[2]);
  }

  /** Multiplies the material's colour, as 0xRRGGBB. */
  get colour(): number {
    return this.number(Trait.Colour) >>> 8;
  }
  set colour(colour: number) {
    this.write(Trait.Colour, packColour(colour, this.opacity));
  }

  /** From 0 to 1, kept in 256 steps. Below 1, a solid object is blended. */
  get opacity(): number {
    return (this.number(Trait.Colour) & 255) / 255;
  }
  set opacity(opacity: number) {
    this.write(Trait.Colour, packColour(this.colour, opacity));
  }

  /** Whether it is drawn and picked. Its links are drawn either way. */
  get visible(): boolean {
    return this.number(Trait.Visible) !== 0;
  }
  set visible(visible: boolean) {
    this.write(Trait.Visible, visible ? 1 : 0);
  }

  /** Its shape. */
  get mesh(): Mesh3d {
    return this.shape;
  }
  set mesh(mesh: Mesh3d) {
    this.write(Trait.Mesh, this.scene.own(mesh).handle);
    this.shape = mesh;
  }

  /** Its surface. */
  get material(): Material {
    return this.surface;
  }
  set material(material: Material) {
    this.write(Trait.Material, this.scene.own(material).handle);
    this.surface = material;
  }

  /** Its place in the lists that `setPositions` and its like take. */
  get index(): number {
    return this.number(Trait.Index);
  }

  /** Removes it and its links. Any later use throws. */
  override destroy(): void {
    super.destroy();
    this.world.objects.delete(this.handle);
  }

  private read(trait: Trait): number[] {
    return Array.from(stageOf(this.scene).object(this.handle, trait));
  }

  private number(trait: Trait): number {
    return this.read(trait)[0] ?? 0;
  }

  /** What is left out is NaN, so that a list which is too short is refused. */
  private write(trait: Trait, x: number, y = Number.NaN, z = Number.NaN, w = Number.NaN): void {
    stageOf(this.scene).set_object(this.handle, trait, x, y, z, w);
  }
}
