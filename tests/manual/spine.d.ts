// What the manual's example uses of Spine 4.2, whose runtime needs a licence to install.

declare module "@esotericsoftware/spine-core" {
  type Color = Record<"r" | "g" | "b" | "a", number>;

  enum BlendMode {
    Normal,
    Additive,
  }

  interface Slot {
    color: Color;
    data: { blendMode: BlendMode };
    getAttachment(): object | null;
  }

  interface Skeleton {
    drawOrder: Slot[];
  }

  class RegionAttachment {
    color: Color;
    uvs: ArrayLike<number>;
    computeWorldVertices(slot: Slot, into: Float32Array, offset: number, stride: number): void;
  }

  class MeshAttachment {
    color: Color;
    uvs: ArrayLike<number>;
    triangles: number[];
    worldVerticesLength: number;
    computeWorldVertices(
      slot: Slot,
      start: number,
      count: number,
      into: Float32Array,
      offset: number,
      stride: number,
    ): void;
  }
}
