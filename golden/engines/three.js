// Draws a frame of Placard's conformance pack with three.js, in the render state that it ships with.
import * as THREE from "three";
/** @import { Frame, Image, Instance, Layer, Mesh } from "./pack.js" */

// The facings come first, in order of preference.
export const features = [
  "screen", "world", "viewpoint", "axial", "axial_plane", "fixed", "axis", "pixel_units", "orthographic",
  "large_world", "scale", "mirror", "roll", "anchor", "tint", "view_selection", "image_override",
  "rotated_images", "many_images", "cutout", "sheet", "clean", "given_mips", "nearest", "bilinear", "blend",
  "add", "on_top", "mesh", "background_image", "transparent_background",
];

const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
renderer.autoClear = false;

const { degToRad, euclideanModulo } = THREE.MathUtils;
const vector = (/** @type {number[]} */ xyz) => new THREE.Vector3(...xyz);
const colorOf = (/** @type {number[]} */ [r, g, b]) =>
  new THREE.Color().setRGB(r / 255, g / 255, b / 255, THREE.SRGBColorSpace);

/** @param {string[]} paths @param {Pick<Layer, "filter" | "own_mips">} layer */
async function loadTexture(paths, { filter, own_mips }) {
  const loader = new THREE.ImageLoader();
  const levels = await Promise.all(paths.slice(0, own_mips ? Infinity : 1).map(p => loader.loadAsync(p)));
  const texture = new THREE.Texture(levels[0]);
  texture.colorSpace = THREE.SRGBColorSpace;
  if (own_mips) Object.assign(texture, { mipmaps: levels, generateMipmaps: false });
  if (filter === "bilinear") texture.minFilter = THREE.LinearFilter;
  if (filter === "nearest") texture.minFilter = texture.magFilter = THREE.NearestFilter;
  texture.needsUpdate = true;
  return texture;
}

/** Makes the image's triangles in the unit square, with `origin` at (0, 0).
 * @param {Image} image @param {THREE.Vector2} origin */
function geometryOf({ vertices, indices, s, t }, origin) {
  const points = vertices.map(([u, v]) => new THREE.Vector3(u - origin.x, v - origin.y, 0));
  const uvs = vertices.flatMap(([u, v]) => [s[0] * u + s[1] * v + s[2], t[0] * u + t[1] * v + t[2]]);
  const geometry = new THREE.BufferGeometry().setFromPoints(points).setIndex(indices);
  // A mesh is sorted by this sphere's centre and a Sprite by its position, so this makes the two agree.
  geometry.boundingSphere = new THREE.Sphere().setFromPoints(points, new THREE.Vector3());
  return geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2));
}

/** @param {Frame} frame @param {Layer} layer @param {Instance} instance @param {THREE.Texture[]} textures */
function billboardOf({ camera }, layer, instance, textures) {
  const position = vector(instance.position);
  const toEye = vector(camera.eye).sub(position);
  const facesEye = camera.perspective && ["viewpoint", "axial", "fixed"].includes(layer.facing);
  const normal = facesEye ? toEye.clone().normalize() : vector(camera.back);

  const turns = (Math.atan2(-normal.z, normal.x) - degToRad(instance.yaw)) / (2 * Math.PI);
  const count = layer.images.length;
  const image = layer.images[instance.image ?? euclideanModulo(Math.round(turns * count), count)];
  const center = new THREE.Vector2(...image.anchor ?? [0.5, 0]);
  center.y -= layer.bottom / image.height;

  const inPixels = layer.units === "pixels";
  let unit = inPixels ? camera.pixel_size : 1;
  const settings = {
    map: textures[image.texture], color: colorOf(instance.tint), opacity: instance.tint[3] / 255,
    alphaTest: layer.alpha === "test" ? layer.cutoff : 0,
    blending: layer.alpha === "add" ? THREE.AdditiveBlending : THREE.NormalBlending,
    side: THREE.DoubleSide, forceSinglePass: true,
  };
  let object;
  if (layer.facing === "screen") {
    object = new THREE.Sprite(new THREE.SpriteMaterial(settings));
    object.geometry = geometryOf(image, object.center);
    object.center = center;
    object.material.rotation = degToRad(instance.roll);
    object.material.sizeAttenuation = !inPixels;
  } else {
    const material = new THREE.MeshBasicMaterial({ ...settings, transparent: true });
    object = new THREE.Mesh(geometryOf(image, center), material);
    if (layer.facing.startsWith("axial")) normal.projectOnPlane(object.up.fromArray(layer.axis));
    if (layer.facing === "fixed") object.rotateY(degToRad(instance.yaw));
    else object.lookAt(normal);
    object.rotateZ(degToRad(instance.roll));
    if (inPixels && camera.perspective) unit *= Math.max(toEye.dot(vector(camera.back)), 0);
  }
  object.position.copy(position);
  object.scale.set(image.width * instance.scale[0] * unit, image.height * instance.scale[1] * unit, 1);
  return object;
}

/** @param {Mesh} mesh */
function meshOf({ positions, indices, color, double_sided }) {
  const geometry = new THREE.BufferGeometry().setFromPoints(positions.map(vector)).setIndex(indices);
  const side = double_sided ? THREE.DoubleSide : THREE.FrontSide;
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color: colorOf(color), side }));
}

/** Returns the canvas, which must be read at once. @param {Frame} frame */
export async function draw(frame) {
  const { eye, right, up, back, projection } = frame.camera;
  const camera = new THREE.Camera();
  camera.position.fromArray(eye);
  camera.setRotationFromMatrix(new THREE.Matrix4().makeBasis(vector(right), vector(up), vector(back)));
  camera.projectionMatrix.fromArray(projection.gl.flat()).transpose();

  const [scene, overlay] = [new THREE.Scene(), new THREE.Scene()];
  const backdrop = frame.background_image;
  if (backdrop) scene.background = await loadTexture([backdrop], { filter: "nearest" });
  for (const mesh of frame.meshes ?? []) scene.add(meshOf(mesh));
  for (const layer of frame.layers) {
    const textures = await Promise.all(layer.textures.map(paths => loadTexture(paths, layer)));
    const parent = layer.on_top ? overlay : scene;
    for (const instance of layer.instances) parent.add(billboardOf(frame, layer, instance, textures));
  }

  renderer.setSize(...frame.size);
  renderer.setClearColor(colorOf(frame.background), frame.background[3] / 255);
  renderer.clear();
  renderer.render(scene, camera);
  renderer.clearDepth();
  renderer.render(overlay, camera);
  return renderer.domElement;
}
