import type { Assets } from "../assets/index.js";
import { ModelFile } from "../wasm/core3d.js";
import { Material } from "./material.js";
import { Mesh3d } from "./mesh.js";
import { stageOf } from "./thing.js";
import type { World } from "./world.js";

/** A piece of a model. Give the objects of all its parts the same position, rotation and scale. */
export interface Part {
  /** The name of its node in the glTF scene. */
  name: string;
  /** Its shape. */
  mesh: Mesh3d;
  /** Other parts may share it. */
  material: Material;
}

/** Adds the meshes and materials of a glTF file that a build has compiled. */
export function loadModel({ scene }: World, assets: Assets, path: string): Promise<Part[]> {
  return scene.own(assets).compiled("model", path, (bytes) => {
    const file = new ModelFile(bytes);
    const names = file.names();
    const images = Float64Array.from(file.images(), (image) => assets.image(image).handle);
    const handles = stageOf(scene).add_model(file, images);
    return names.map((name, part) => ({
      name,
      mesh: new Mesh3d(scene, handles[2 * part] ?? 0),
      material: new Material(scene, handles[2 * part + 1]),
    }));
  });
}
