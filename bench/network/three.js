// The network in three.js, with the same meshes, levels of detail and shaders' work as Lissom's.
//
// "instanced" culls and sorts by hand, once for both eyes. "batched" leaves that to BatchedMesh.
// Either way links are one instanced ribbon, culled by hand, and need no sorting.

import * as THREE from "/peers/three/build/three.module.js";
import { haloMaterial, linkMaterial } from "./three-shaders.js";

const FULL_FROM_PX = 12;
const SEGMENTS = 8;
const BALL = 3;

const [matrix, point, scale, sphere] = [
  new THREE.Matrix4(),
  new THREE.Vector3(),
  new THREE.Vector3(),
  new THREE.Sphere(),
];
const [turn, colour, other] = [new THREE.Quaternion(), new THREE.Color(), new THREE.Vector3()];
const FRONT = new THREE.Vector3(0, 0, 1);

function geometry({ positions, uvs, indices }) {
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2))
    .setIndex(indices);
}

function upload(attribute, count) {
  attribute.clearUpdateRanges();
  attribute.addUpdateRange(0, count * attribute.itemSize);
  attribute.needsUpdate = count > 0;
}

/** Sets `matrix` and `colour` for a node, and gives the mesh that it is drawn with. */
function place({ positions, scales, colours }, node, kind, leastRadius) {
  point.fromArray(positions, 3 * node);
  scale.fromArray(scales, 3 * node);
  const isSmall = scale.x * scale.x < leastRadius * leastRadius * point.lengthSq();
  if (isSmall) turn.setFromUnitVectors(FRONT, other.copy(point).negate().normalize());
  else turn.identity();
  matrix.compose(point, turn, scale);
  colour.setRGB(colours[4 * node] / 255, colours[4 * node + 1] / 255, colours[4 * node + 2] / 255);
  return isSmall ? BALL : kind;
}

function instanced(scene, { nodes }, shapes, skin, ring) {
  const add = (shape, material) => {
    const mesh = new THREE.InstancedMesh(shape, material, nodes.length);
    mesh.setColorAt(0, colour);
    mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    mesh.instanceColor.setUsage(THREE.DynamicDrawUsage);
    scene.add(mesh);
    return Object.assign(mesh, { frustumCulled: false });
  };
  const meshes = [...shapes.map((shape) => add(shape, skin)), add(ring, haloMaterial())];
  const halos = meshes.at(-1);
  const [distances, isListed] = [new Float32Array(nodes.length), new Uint8Array(nodes.length)];
  // Last frame's order is kept, which the sort finds nearly right.
  let order = [];
  const push = (mesh) => {
    mesh.setMatrixAt(mesh.count, matrix);
    mesh.setColorAt(mesh.count++, colour);
  };
  return (pose, isSeen, leastRadius) => {
    for (let node = 0; node < nodes.length; node++) {
      sphere.center.fromArray(pose.positions, 3 * node);
      sphere.radius = 2 * pose.scales[3 * node];
      const seen = isSeen(sphere);
      if (seen) distances[node] = sphere.center.lengthSq();
      if (seen && !isListed[node]) order.push(node);
      isListed[node] = seen;
    }
    order = order.filter((node) => isListed[node]).sort((a, b) => distances[b] - distances[a]);
    for (const mesh of meshes) mesh.count = 0;
    for (const node of order) {
      push(meshes[place(pose, node, nodes[node].kind, leastRadius)]);
      push(halos);
    }
    for (const mesh of meshes) {
      upload(mesh.instanceMatrix, mesh.count);
      upload(mesh.instanceColor, mesh.count);
    }
  };
}

function batched(scene, { nodes }, shapes, skin, ring) {
  const add = (geometries, material) => {
    const mesh = new THREE.BatchedMesh(nodes.length, 4096, 8192, material);
    for (const shape of geometries) mesh.addGeometry(shape);
    for (const _ of nodes) mesh.addInstance(0);
    scene.add(mesh);
    return Object.assign(mesh, { frustumCulled: false, sortObjects: material.transparent });
  };
  const meshes = [add(shapes, skin), add([ring], haloMaterial())];
  return (pose, _, leastRadius) => {
    for (let node = 0; node < nodes.length; node++) {
      meshes[0].setGeometryIdAt(node, place(pose, node, nodes[node].kind, leastRadius));
      for (const mesh of meshes) {
        mesh.setMatrixAt(node, matrix);
        mesh.setColorAt(node, colour);
      }
    }
  };
}

function links(scene, { nodes, edges }) {
  const ribbon = new THREE.InstancedBufferGeometry().copy(
    new THREE.PlaneGeometry(1, 1, SEGMENTS, 1),
  );
  const data = new THREE.InstancedInterleavedBuffer(new Float32Array(12 * edges.length), 12);
  data.setUsage(THREE.DynamicDrawUsage);
  ["from", "to", "bend", "tint"].forEach((name, at) => {
    ribbon.setAttribute(name, new THREE.InterleavedBufferAttribute(data, 3, 3 * at));
  });
  const material = linkMaterial();
  scene.add(
    Object.assign(new THREE.Mesh(ribbon, material), { frustumCulled: false, renderOrder: 1 }),
  );
  const ends = Uint32Array.from(edges.flatMap((edge) => edge.ends));
  const fixed = Float32Array.from(
    edges.flatMap(({ ends, bend }) => [
      ...bend,
      ...nodes[ends[0]].colour.map((part) => part / 255),
    ]),
  );
  // Nodes move so little that a link's reach from its first end can be worked out once.
  const reaches = Float32Array.from(
    edges,
    ({ ends: [from, to] }) =>
      point.fromArray(nodes[from].position).distanceTo(other.fromArray(nodes[to].position)) + 0.4,
  );
  return ({ positions }, isSeen, pixelSize) => {
    const { array } = data;
    let count = 0;
    for (let link = 0; link < reaches.length; link++) {
      const [from, to] = [3 * ends[2 * link], 3 * ends[2 * link + 1]];
      sphere.center.fromArray(positions, from);
      sphere.radius = reaches[link];
      if (!isSeen(sphere)) continue;
      for (let axis = 0; axis < 3; axis++) {
        array[12 * count + axis] = positions[from + axis];
        array[12 * count + 3 + axis] = positions[to + axis];
        array[12 * count + 6 + axis] = fixed[6 * link + axis];
        array[12 * count + 9 + axis] = fixed[6 * link + 3 + axis];
      }
      count++;
    }
    ribbon.instanceCount = count;
    data.clearUpdateRanges();
    data.addUpdateRange(0, 12 * count);
    data.needsUpdate = true;
    material.uniforms.pixelSize.value = pixelSize;
  };
}

export function create(canvas, { layout, meshes, image }, way) {
  THREE.ColorManagement.enabled = false;
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  renderer.setClearColor(0, 1);
  const map = new THREE.DataTexture(Uint8Array.from(image), 256, 256);
  Object.assign(map, {
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
  const scene = Object.assign(new THREE.Scene(), { matrixWorldAutoUpdate: false });
  const [skin, ring] = [new THREE.MeshBasicMaterial({ map }), new THREE.RingGeometry(0.7, 2.17, 8)];
  const drawNodes = { instanced, batched }[way](scene, layout, meshes.map(geometry), skin, ring);
  const drawLinks = links(scene, layout);

  // The eyes are parallel, so one frustum with the right eye's right side holds both.
  const [both, right] = [new THREE.Frustum(), new THREE.Frustum()];
  const isSeen = (sphere) => both.intersectsSphere(sphere);
  const frame = (pose, camera) => {
    [both, right].forEach((frustum, side) => {
      const eye = camera.cameras[side];
      frustum.setFromProjectionMatrix(
        matrix.multiplyMatrices(eye.projectionMatrix, eye.matrixWorldInverse),
      );
    });
    both.planes[0].copy(right.planes[0]);
    const pixelSize = 2 / (camera.cameras[0].projectionMatrix.elements[5] * canvas.height);
    drawNodes(pose, isSeen, (FULL_FROM_PX * pixelSize) / 2);
    drawLinks(pose, isSeen, pixelSize);
    renderer.render(scene, camera);
  };
  return { gl: renderer.getContext(), frame };
}
