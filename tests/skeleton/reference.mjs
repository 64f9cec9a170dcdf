// The DragonBones JavaScript runtime, bound to no renderer: its slots give triangles.

import * as dragonBones from "@cocos/dragonbones-js";

const { BaseObject, BinaryOffset } = dragonBones;
const nothing = () => {};

// This fork's y axis points up by default, as Cocos's does.
dragonBones.DragonBones.yDown = true;

// It looks for a shared mesh in a slot with no name, and so never finds one.
const { getDisplay } = dragonBones.SkinData.prototype;
dragonBones.SkinData.prototype.getDisplay = function (slot, name) {
  const slots = slot === "" ? Object.keys(this.displays) : [slot];
  return slots.map((each) => getDisplay.call(this, each, name)).find(Boolean) ?? null;
};

function transform({ a, b, c, d, tx, ty }, x, y) {
  return [a * x + c * y + tx, b * x + d * y + ty];
}

class Texture extends dragonBones.TextureData {
  static toString = () => "Texture";
}

class Atlas extends dragonBones.TextureAtlasData {
  static toString = () => "Atlas";
  createTexture() {
    return BaseObject.borrowObject(Texture);
  }
}

class Slot extends dragonBones.Slot {
  static toString = () => "Slot";

  /** Skins the mesh, as a binding to an engine must. */
  _updateMesh() {
    const { verticesData: mesh, vertices: offsets, bones } = this._deformVertices;
    const { intArray: ints, floatArray: floats } = mesh.data;
    const count = ints[mesh.offset + BinaryOffset.MeshVertexCount];
    const moved = (at) => (mesh.inheritDeform ? (offsets[at] ?? 0) : 0);
    const out = this.skinned;
    out.length = 2 * count;
    if (!mesh.weight) {
      const first = ints[mesh.offset + BinaryOffset.MeshFloatOffset] & 0xffff;
      for (let at = 0; at < 2 * count; at++) out[at] = floats[first + at] + moved(at);
      return;
    }
    let int = mesh.weight.offset + BinaryOffset.WeigthBoneIndices + bones.length;
    let float = ints[mesh.weight.offset + BinaryOffset.WeigthFloatOffset] & 0xffff;
    for (let at = 0, offset = 0; at < 2 * count; at += 2) {
      out[at] = out[at + 1] = 0;
      for (let left = ints[int++]; left > 0; left--, float += 3, offset += 2) {
        const { a, b, c, d, tx, ty } = bones[ints[int++]].globalTransformMatrix;
        const x = floats[float + 1] + moved(offset);
        const y = floats[float + 2] + moved(offset + 1);
        out[at] += floats[float] * (a * x + c * y + tx);
        out[at + 1] += floats[float] * (b * x + d * y + ty);
      }
    }
  }

  /** Its vertices in the armature's units, each with its place in the upright picture. */
  vertices() {
    const mesh = this._deformVertices?.verticesData;
    if (!mesh) {
      const { region, rotated, parent } = this._textureData;
      const [width, height] = rotated
        ? [region.height, region.width]
        : [region.width, region.height];
      return [0, 1, 2, 3].map((corner) => {
        const [u, v] = [corner & 1, corner >> 1];
        const x = u * width * parent.scale - this._pivotX;
        const y = v * height * parent.scale - this._pivotY;
        return [transform(this.globalTransformMatrix, x, y), u, v];
      });
    }
    const { intArray: ints, floatArray: floats } = mesh.data;
    const uvs = (ints[mesh.offset + BinaryOffset.MeshFloatOffset] & 0xffff) + this.skinned.length;
    return Array.from({ length: this.skinned.length / 2 }, (_, vertex) => {
      const [x, y] = this.skinned.slice(2 * vertex);
      const position = mesh.weight ? [x, y] : transform(this.globalTransformMatrix, x, y);
      return [position, floats[uvs + 2 * vertex], floats[uvs + 2 * vertex + 1]];
    });
  }
}
const DRAWING = `_initDisplay _disposeDisplay _onUpdateDisplay _addDisplay _replaceDisplay _removeDisplay
  _updateZOrder _updateVisible _updateBlendMode _updateColor _updateFrame _updateTransform`;
for (const name of DRAWING.split(/\s+/)) Slot.prototype[name] = nothing;

/** It greets the console when it is made. */
const runtime = new dragonBones.DragonBones({ hasDBEventListener: nothing });

/** Reads a skeleton and its atlases, and builds armatures. */
export class Reference extends dragonBones.BaseFactory {
  constructor(skeleton, atlases) {
    super();
    this._dragonBones = runtime;
    this.parseDragonBonesData(skeleton, "rig");
    for (const atlas of atlases) this.parseTextureAtlasData(atlas, {}, "rig");
  }

  _buildTextureAtlasData(atlas) {
    return atlas ?? BaseObject.borrowObject(Atlas);
  }

  _buildArmature({ armature: data }) {
    const armature = BaseObject.borrowObject(dragonBones.Armature);
    const proxy = {
      dbInit: nothing,
      dbUpdate: nothing,
      dbClear: nothing,
      hasDBEventListener: nothing,
    };
    armature.init(data, proxy, proxy, this._dragonBones);
    return armature;
  }

  _buildSlot(_, data, armature) {
    const slot = BaseObject.borrowObject(Slot);
    slot.skinned = [];
    slot.init(data, armature, {}, {});
    return slot;
  }
}

/** Moves an armature on, with those that it shows. */
export function advance(armature, seconds) {
  // Unless every bone is placed anew, a constraint below full weight builds on the last frame.
  armature.invalidUpdate();
  const shown = armature.getSlots().map((slot) => slot.childArmature);
  armature.advanceTime(seconds);
  for (const { childArmature: child } of armature.getSlots()) {
    if (child) advance(child, shown.includes(child) ? seconds : 0);
  }
}

/** What an armature draws, first drawn first. */
export function partsOf(armature) {
  return armature.getSlots().flatMap((slot) => {
    const { redMultiplier, greenMultiplier, blueMultiplier, alphaMultiplier } =
      slot._colorTransform;
    // Curves overshoot, but no colour can.
    const tint = [redMultiplier, greenMultiplier, blueMultiplier, alphaMultiplier].map((share) =>
      Math.min(Math.max(share, 0), 1),
    );
    const additive = slot._blendMode === dragonBones.BlendMode.Add;
    if (slot.childArmature) {
      return partsOf(slot.childArmature).map((part) => ({
        positions: part.positions.map((at) => transform(slot.globalTransformMatrix, ...at)),
        uvs: part.uvs,
        tint: part.tint.map((share, at) => share * tint[at]),
        additive: additive || part.additive,
      }));
    }
    if (!slot.display || !slot._textureData) return [];
    const { region, rotated, parent } = slot._textureData;
    const vertices = slot.vertices();
    const uvs = vertices.map(([, u, v]) => [
      (region.x + (rotated ? 1 - v : u) * region.width) / parent.width,
      (region.y + (rotated ? u : v) * region.height) / parent.height,
    ]);
    return { positions: vertices.map(([position]) => position), uvs, tint, additive };
  });
}
