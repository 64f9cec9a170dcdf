import { createScene } from "lissom";
import { module3d, World } from "lissom/3d";
import { populate, show } from "/demo/network.js";

export async function create(canvas, { layout }) {
  const scene = await createScene(canvas, { module: module3d() });
  const world = new World(scene, { detail: 3 });
  populate(world, layout);
  const frame = (pose, { cameras }) => {
    show(world, pose);
    world.setEyes(
      cameras.map((eye) => ({
        view: eye.matrixWorldInverse.elements,
        projection: eye.projectionMatrix.elements,
      })),
    );
    scene.render();
  };
  return { gl: world.context, frame };
}
