// Puts realistic bugs into three.js, one at a time, and checks that each is caught and gets no false cause.
//   node bugs.mjs PLACARD PACK PROFILE OUT [NAME...]
// It needs the npm packages of golden/engines, which `golden/engines/draw three` installs.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { drawPack, readScript, withBrowser } from "../../golden/engines/browser.js";

const adapter = "three.js";
const renderer = "three.module.js";

/**
 * @typedef {object} Bug
 * @property {string} name
 * @property {string} does
 * @property {string} cause The id that the judge should give it.
 * @property {string[]} [also] Other ids that are true of it.
 * @property {[script: string, text: string, replacement: string][]} edits Each text must occur just once.
 */

/** @type {Bug[]} */
const bugs = [
  {
    name: "roll_clockwise",
    cause: "roll_reversed",
    does: "The sprite shader's rotation is transposed, so sprites roll the wrong way.",
    edits: [
      [renderer, "- sin( rotation ) * alignedPosition.y", "+ sin( rotation ) * alignedPosition.y"],
      [renderer, "= sin( rotation ) * alignedPosition.x", "= - sin( rotation ) * alignedPosition.x"],
    ],
  },
  {
    name: "scale_after_roll",
    cause: "scale_after_roll",
    does: "The sprite shader rolls and then scales, so a rolled sprite that is not square is sheared.",
    edits: [
      [renderer, "( center - vec2( 0.5 ) ) ) * scale;", "( center - vec2( 0.5 ) ) );"],
      [renderer, "mvPosition.xy += rotatedPosition;", "mvPosition.xy += rotatedPosition * scale;"],
    ],
  },
  {
    name: "pixels_by_distance",
    cause: "size_by_distance",
    does: "Pixel sizes are scaled by distance instead of depth, so sprites grow towards the frame's edges.",
    edits: [[renderer, "scale *= - mvPosition.z;", "scale *= length( mvPosition.xyz );"]],
  },
  {
    name: "view_rounded_down",
    cause: "view_rounded_down",
    does: "The image's number is rounded down instead of to the nearest, so views change half a step late.",
    edits: [[adapter, "Math.round(turns * count)", "Math.floor(turns * count)"]],
  },
  {
    name: "half_texel",
    cause: "half_texel_shift",
    does: "Half a texel is added to texture coordinates that are already right.",
    edits: [[
      renderer,
      "sampledDiffuseColor = texture2D( map, vMapUv );",
      "sampledDiffuseColor = texture2D( map, vMapUv + 0.5 / vec2( textureSize( map, 0 ) ) );",
    ]],
  },
  {
    name: "nearest_level",
    cause: "nearest_mip",
    does: "The table of filters maps trilinear to the nearest level, so levels are not mixed.",
    edits: [[renderer, "_gl.LINEAR_MIPMAP_LINEAR", "_gl.LINEAR_MIPMAP_NEAREST"]],
  },
  {
    name: "wrap_repeats",
    cause: "wrap_repeat",
    does: "Textures repeat, as OpenGL's do by default, so each edge takes colour from the opposite one.",
    edits: [[renderer, "[ ClampToEdgeWrapping ]: _gl.CLAMP_TO_EDGE", "[ ClampToEdgeWrapping ]: _gl.REPEAT"]],
  },
  {
    name: "tint_not_decoded",
    cause: "tint_not_decoded",
    does: "The tint's sRGB values are taken to be linear, so tints are too pale.",
    edits: [[adapter, "colorOf(instance.tint)", "colorOf(instance.tint).convertLinearToSRGB()"]],
  },
  {
    name: "gamma_2_2",
    cause: "gamma",
    does: "The output is encoded with a power of 2.2 instead of the sRGB curve, so dark colours are lighter.",
    edits: [[
      renderer,
      "vec4 sRGBTransferOETF( in vec4 value ) {",
      "vec4 sRGBTransferOETF( in vec4 value ) { return vec4( pow( value.rgb, vec3( 1.0 / 2.2 ) ), value.a );",
    ]],
  },
  {
    name: "alpha_twice",
    cause: "double_premultiplication",
    also: ["premultiplied_textures"],
    does: "Textures are premultiplied on upload but blended as straight, so soft edges are dark.",
    edits: [[adapter, "texture.needsUpdate =", "texture.premultiplyAlpha = texture.needsUpdate ="]],
  },
  {
    name: "add_ignores_alpha",
    cause: "not_premultiplied",
    does: "Additive blending uses the factors for premultiplied colour, so alpha does not dim it.",
    edits: [[renderer, "blendFuncSeparate( gl.SRC_ALPHA, gl.ONE,", "blendFuncSeparate( gl.ONE, gl.ONE,"]],
  },
  {
    name: "near_to_far",
    cause: "sort_reversed",
    does: "Transparent objects are sorted from near to far, as opaque ones are.",
    edits: [[renderer, "return b.z - a.z;", "return a.z - b.z;"]],
  },
  {
    name: "centred",
    cause: "pivot",
    does: "Sprites keep their default centre, so they stand half in the ground.",
    edits: [[adapter, "object.center = center;", ""]],
  },
  {
    name: "aces",
    cause: "tone_curve",
    does: "The renderer's tone mapping was left on.",
    edits: [[
      adapter,
      "renderer.autoClear = false;",
      "renderer.autoClear = false; renderer.toneMapping = THREE.ACESFilmicToneMapping;",
    ]],
  },
  {
    name: "no_flip_y",
    cause: "texture_flipped",
    does: "Textures are uploaded from their top row.",
    edits: [[adapter, "texture.needsUpdate = true;", "texture.needsUpdate = true; texture.flipY = false;"]],
  },
  {
    name: "texture_not_srgb",
    cause: "srgb_not_decoded",
    does: "Colour textures are not marked as sRGB, so they are washed out.",
    edits: [[adapter, "texture.colorSpace = THREE.SRGBColorSpace;", ""]],
  },
  {
    name: "fixed_cutoff",
    cause: "cutoff",
    does: "Every tested layer has the cutoff of a tutorial, whatever its asset says.",
    edits: [[adapter, "? layer.cutoff : 0", "? 0.35 : 0"]],
  },
  {
    name: "aspect_off_by_one",
    cause: "aspect",
    does: "The aspect ratio is (width - 1) / height.",
    edits: [[
      adapter,
      "const [scene, overlay]",
      "camera.projectionMatrix.elements[0] *= frame.size[0] / (frame.size[0] - 1); const [scene, overlay]",
    ]],
  },
  {
    name: "zoomed",
    cause: "zoom",
    does: "A camera's zoom of 1.03 was left over from the editor.",
    edits: [[
      adapter,
      "const [scene, overlay]",
      "camera.projectionMatrix.premultiply(new THREE.Matrix4().makeScale(1.03, 1.03, 1)); " +
        "const [scene, overlay]",
    ]],
  },
  {
    name: "roll_in_degrees",
    cause: "roll_units",
    does: "Degrees are given where the sprite takes radians.",
    edits: [[adapter, "material.rotation = degToRad(instance.roll)", "material.rotation = instance.roll"]],
  },
  {
    name: "opacity_squared",
    cause: "tint_twice",
    does: "The shader multiplies by the opacity twice.",
    edits: [[renderer, "diffuseColor *= sampledDiffuseColor;", "diffuseColor *= sampledDiffuseColor * vec4( 1, 1, 1, opacity );"]],
  },
  {
    name: "sharpened",
    cause: "lod_bias",
    does: "A mip bias meant for temporal anti-aliasing is always on.",
    edits: [[
      renderer,
      "sampledDiffuseColor = texture2D( map, vMapUv );",
      "sampledDiffuseColor = texture2D( map, vMapUv, -0.75 );",
    ]],
  },
  {
    name: "faint_discarded",
    cause: "blend_cutoff",
    does: "Blended fragments under a tenth of alpha are discarded to save fill.",
    edits: [[adapter, "? layer.cutoff : 0", "? layer.cutoff : 0.1"]],
  },
  {
    name: "overlay_shares_depth",
    cause: "on_top_ignored",
    does: "The depth buffer is not cleared before the overlay.",
    edits: [[adapter, "renderer.clearDepth();", ""]],
  },
  {
    name: "horizontal_fov",
    cause: "zoom",
    does: "The field of view is taken as the horizontal one.",
    edits: [[
      adapter,
      "const [scene, overlay]",
      "const k = frame.size[0] / frame.size[1]; " +
        "camera.projectionMatrix.premultiply(new THREE.Matrix4().makeScale(k, k, 1)); " +
        "const [scene, overlay]",
    ]],
  },
  {
    name: "mips_off",
    cause: "no_mips",
    does: "The minification filter is linear, with no mip levels.",
    edits: [[adapter, "if (filter === \"bilinear\") texture", "if (filter !== \"nearest\") texture"]],
  },
];

/** Returns the text of each script that the bug changes. @param {Bug} bug */
async function scriptsWith({ name, edits }) {
  /** @type {Map<string, string>} */
  const scripts = new Map();
  for (const [script, text, replacement] of edits) {
    const parts = (scripts.get(script) ?? await readScript(script)).split(text);
    if (parts.length !== 2) throw new Error(`${name}: ${script} has "${text}" ${parts.length - 1} times.`);
    scripts.set(script, parts.join(replacement));
  }
  return scripts;
}

/** Returns what the judge says of a folder of pictures, leaving out three.js's own fault.
 * @param {string} placard @param {string} pack @param {string} profile @param {string} pictures */
function judge(placard, pack, profile, pictures) {
  const flags = ["conform", "--suite", pack, "--images", pictures, "--profile", profile, "--json"];
  /** @type {{ failures: { scenes: string[], causes: { id: string }[] }[] }} */
  const { failures } = JSON.parse(spawnSync(placard, flags, { encoding: "utf8", maxBuffer: 1 << 28 }).stdout);
  const scenes = failures.flatMap(group => group.scenes).filter(name => name !== "mirror");
  const ids = new Set(failures.flatMap(group => group.causes).map(cause => cause.id));
  ids.delete("mirror_ignored");
  return { failed: scenes.length, ids: [...ids] };
}

const [placard, pack, profile, out, ...names] = process.argv.slice(2);
const known = bugs.map(bug => bug.name);
if (!out || !names.every(name => known.includes(name))) {
  console.error(`Usage: node bugs.mjs PLACARD PACK PROFILE OUT [NAME...]\nThe names: ${known.join(", ")}.`);
  process.exit(2);
}
const chosen = bugs.filter(bug => names.length === 0 || names.includes(bug.name));
// A text that has gone from three.js should stop the run before anything is drawn.
const scripts = await Promise.all(chosen.map(scriptsWith));

await withBrowser(async browser => {
  for (const [k, { name }] of chosen.entries())
    await drawPack(browser, "three", pack, join(out, name), scripts[k]);
});
let [caught, named, misnamed] = [0, 0, 0];
for (const { name, cause, also = [] } of chosen) {
  const { failed, ids } = judge(placard, pack, profile, join(out, name));
  caught += failed > 0 ? 1 : 0;
  named += ids.includes(cause) ? 1 : 0;
  misnamed += ids.some(id => id !== cause && !also.includes(id)) ? 1 : 0;
  console.log(`${name.padEnd(22)}${String(failed).padStart(4)} failed  ${ids.join(", ") || "no cause"}`);
}
console.log(`Of ${chosen.length} bugs, ${caught} are caught, ${named} named, and ${misnamed} misnamed.`);
process.exitCode = caught === chosen.length && misnamed === 0 ? 0 : 1;
