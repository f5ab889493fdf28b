// Draws a frame of Placard's conformance pack with Babylon.js, in the render state that it ships with.
import "babylonjs";
/** @import { Frame, Instance, Layer } from "./pack.js" */

// The facings come first, in order of preference.
export const features = [
  "screen", "world", "viewpoint", "axial", "axial_plane", "fixed", "pixel_units", "orthographic", "scale",
  "mirror", "roll", "anchor", "tint", "view_selection", "image_override", "rotated_images", "many_images",
  "cutout", "sheet", "clean", "given_mips", "nearest", "bilinear", "blend", "add", "on_top", "mesh",
  "background_image", "transparent_background",
];

const { Color3, Color4, Engine, Material, Matrix, Mesh, Quaternion, Texture, Tools, Vector3 } = BABYLON;
const canvas = document.createElement("canvas");
const engine = new Engine(canvas, true);

const billboardModes = {
  screen: Mesh.BILLBOARDMODE_ALL,
  world: Mesh.BILLBOARDMODE_X | Mesh.BILLBOARDMODE_Y,
  viewpoint: Mesh.BILLBOARDMODE_ALL | Mesh.BILLBOARDMODE_USE_POSITION,
  axial: Mesh.BILLBOARDMODE_Y | Mesh.BILLBOARDMODE_USE_POSITION,
  axial_plane: Mesh.BILLBOARDMODE_Y,
  fixed: Mesh.BILLBOARDMODE_NONE,
};
const samplingModes = {
  nearest: Texture.NEAREST_SAMPLINGMODE,
  bilinear: Texture.BILINEAR_SAMPLINGMODE,
  trilinear: Texture.TRILINEAR_SAMPLINGMODE,
};
const vector = (/** @type {number[]} */ xyz) => Vector3.FromArray(xyz);

/** @param {string[]} paths @param {Pick<Layer, "filter" | "own_mips">} layer */
async function loadTexture(paths, { filter, own_mips }) {
  const options = { noMipmap: filter !== "trilinear", samplingMode: samplingModes[filter] };
  const texture = new Texture(paths[0], null, options);
  await new Promise(resolve => Texture.WhenAllReady([texture], () => resolve(null)));
  for (let level = 1; own_mips && level < paths.length; level++) {
    const image = Object.assign(new Image(), { src: paths[level] });
    await image.decode();
    // Babylon's own loaders do this. The public RawTexture.updateMipLevel ignores the level under WebGL.
    const internal = /** @type {BABYLON.InternalTexture} */ (texture.getInternalTexture());
    engine._uploadImageToTexture(internal, image, 0, level);
  }
  texture.hasAlpha = true;
  texture.wrapU = texture.wrapV = Texture.CLAMP_ADDRESSMODE;
  return texture;
}

/** Adds an unlit mesh to the scene. @param {Partial<BABYLON.VertexData>} arrays @param {number[]} color */
function addMesh(arrays, [r, g, b]) {
  const mesh = new Mesh("mesh");
  Object.assign(new BABYLON.VertexData(), arrays).applyToMesh(mesh);
  const material = mesh.material = new BABYLON.StandardMaterial("unlit");
  material.disableLighting = true;
  material.emissiveColor = Color3.FromInts(r, g, b);
  material.sideOrientation = Material.CounterClockWiseSideOrientation;
  return { mesh, material };
}

/** @param {Frame} frame @param {Layer} layer @param {Instance} instance @param {BABYLON.Texture[]} maps */
function addBillboard({ camera }, layer, instance, maps) {
  const toEye = vector(camera.eye).subtract(vector(instance.position));
  const facesEye = camera.perspective && ["viewpoint", "axial", "fixed"].includes(layer.facing);
  const normal = facesEye ? toEye : vector(camera.back);
  const turns = (Tools.ToDegrees(Math.atan2(-normal.z, normal.x)) - instance.yaw) / 360;
  const count = layer.images.length;
  const image = layer.images[instance.image ?? BABYLON.Scalar.Repeat(Math.round(turns * count), count)];

  const { vertices, indices, width, height, s, t, anchor = [0.5, 0] } = image;
  const [left, bottom] = [-anchor[0] * width, layer.bottom - anchor[1] * height];
  const { mesh, material } = addMesh({
    positions: vertices.flatMap(([u, v]) => [left + u * width, bottom + v * height, 0]),
    uvs: vertices.flatMap(([u, v]) => [s[0] * u + s[1] * v + s[2], t[0] * u + t[1] * v + t[2]]),
    indices,
  }, instance.tint);
  material.backFaceCulling = false;
  material.diffuseTexture = maps[image.texture];
  material.useAlphaFromDiffuseTexture = true;
  material.alpha = instance.tint[3] / 255;
  material.alphaCutOff = layer.cutoff;
  material.transparencyMode = Material[layer.alpha === "test" ? "MATERIAL_ALPHATEST" : "MATERIAL_ALPHABLEND"];
  if (layer.alpha === "add") material.alphaMode = Engine.ALPHA_ADD;

  const depth = camera.perspective ? Math.max(toEye.dot(vector(camera.back)), 0) : 1;
  const unit = layer.units === "pixels" ? camera.pixel_size * depth : 1;
  mesh.billboardMode = billboardModes[layer.facing];
  mesh.position = vector(instance.position);
  mesh.scaling.set(instance.scale[0] * unit, instance.scale[1] * unit, 1);
  mesh.rotation.z = Tools.ToRadians(instance.roll);
  if (layer.facing === "fixed") mesh.rotation.y = Tools.ToRadians(instance.yaw);
  // Babylon clears the depth buffer before each rendering group.
  mesh.renderingGroupId = layer.on_top ? 1 : 0;
}

/** Returns the canvas, which must be read at once. @param {Frame} frame */
export async function draw(frame) {
  engine.scenes[0]?.dispose();
  engine.setSize(...frame.size);
  const scene = new BABYLON.Scene(engine);
  scene.useRightHandedSystem = true;
  const [r, g, b, a] = frame.background.map(level => level / 255);
  scene.clearColor = new Color4(r * a, g * a, b * a, a);

  const { eye, right, up, back, projection } = frame.camera;
  const camera = new BABYLON.TargetCamera("camera", vector(eye));
  camera.rotationQuaternion = Quaternion.RotationQuaternionFromAxis(vector(right), vector(up), vector(back));
  camera.updateUpVectorFromRotation = true;
  camera.freezeProjectionMatrix(Matrix.FromArray(projection.gl.flat()).transpose());

  if (frame.background_image) {
    const backdrop = new BABYLON.Layer("background", null, scene, true);
    backdrop.texture = await loadTexture([frame.background_image], { filter: "nearest" });
  }
  for (const { positions, indices, color, double_sided } of frame.meshes ?? []) {
    addMesh({ positions: positions.flat(), indices }, color).material.backFaceCulling = !double_sided;
  }
  for (const layer of frame.layers) {
    const textures = await Promise.all(layer.textures.map(paths => loadTexture(paths, layer)));
    for (const instance of layer.instances) addBillboard(frame, layer, instance, textures);
  }
  await scene.whenReadyAsync();
  scene.render();
  return canvas;
}
