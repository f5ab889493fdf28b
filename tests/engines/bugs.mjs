// Puts realistic bugs into three.js, one at a time, and draws a conformance pack into OUT/NAME/ under each.
//   node bugs.mjs PACK OUT [NAME...]
// It needs the npm packages of golden/engines, which `golden/engines/draw three` installs.

import { join } from "node:path";
import { drawPack, readScript, withBrowser } from "../../golden/engines/browser.js";

const adapter = "three.js";
const renderer = "three.module.js";

/**
 * @typedef {object} Bug
 * @property {string} name
 * @property {string} does
 * @property {[script: string, text: string, replacement: string][]} edits Each text must occur just once.
 */

/** @type {Bug[]} */
const bugs = [
  {
    name: "roll_clockwise",
    does: "The sprite shader's rotation is transposed, so sprites roll the wrong way.",
    edits: [
      [renderer, "- sin( rotation ) * alignedPosition.y", "+ sin( rotation ) * alignedPosition.y"],
      [renderer, "= sin( rotation ) * alignedPosition.x", "= - sin( rotation ) * alignedPosition.x"],
    ],
  },
  {
    name: "scale_after_roll",
    does: "The sprite shader rolls and then scales, so a rolled sprite that is not square is sheared.",
    edits: [
      [renderer, "( center - vec2( 0.5 ) ) ) * scale;", "( center - vec2( 0.5 ) ) );"],
      [renderer, "mvPosition.xy += rotatedPosition;", "mvPosition.xy += rotatedPosition * scale;"],
    ],
  },
  {
    name: "pixels_by_distance",
    does: "Pixel sizes are scaled by distance instead of depth, so sprites grow towards the frame's edges.",
    edits: [[renderer, "scale *= - mvPosition.z;", "scale *= length( mvPosition.xyz );"]],
  },
  {
    name: "view_rounded_down",
    does: "The image's number is rounded down instead of to the nearest, so views change half a step late.",
    edits: [[adapter, "Math.round(turns * count)", "Math.floor(turns * count)"]],
  },
  {
    name: "half_texel",
    does: "Half a texel is added to texture coordinates that are already right.",
    edits: [[
      renderer,
      "sampledDiffuseColor = texture2D( map, vMapUv );",
      "sampledDiffuseColor = texture2D( map, vMapUv + 0.5 / vec2( textureSize( map, 0 ) ) );",
    ]],
  },
  {
    name: "nearest_level",
    does: "The table of filters maps trilinear to the nearest level, so levels are not mixed.",
    edits: [[renderer, "_gl.LINEAR_MIPMAP_LINEAR", "_gl.LINEAR_MIPMAP_NEAREST"]],
  },
  {
    name: "wrap_repeats",
    does: "Textures repeat, as OpenGL's do by default, so each edge takes colour from the opposite one.",
    edits: [[renderer, "[ ClampToEdgeWrapping ]: _gl.CLAMP_TO_EDGE", "[ ClampToEdgeWrapping ]: _gl.REPEAT"]],
  },
  {
    name: "tint_not_decoded",
    does: "The tint's sRGB values are taken to be linear, so tints are too pale.",
    edits: [[adapter, "colorOf(instance.tint)", "colorOf(instance.tint).convertLinearToSRGB()"]],
  },
  {
    name: "gamma_2_2",
    does: "The output is encoded with a power of 2.2 instead of the sRGB curve, so dark colours are lighter.",
    edits: [[
      renderer,
      "vec4 sRGBTransferOETF( in vec4 value ) {",
      "vec4 sRGBTransferOETF( in vec4 value ) { return vec4( pow( value.rgb, vec3( 1.0 / 2.2 ) ), value.a );",
    ]],
  },
  {
    name: "alpha_twice",
    does: "Textures are premultiplied on upload but blended as straight, so soft edges are dark.",
    edits: [[adapter, "texture.needsUpdate =", "texture.premultiplyAlpha = texture.needsUpdate ="]],
  },
  {
    name: "add_ignores_alpha",
    does: "Additive blending uses the factors for premultiplied colour, so alpha does not dim it.",
    edits: [[renderer, "blendFuncSeparate( gl.SRC_ALPHA, gl.ONE,", "blendFuncSeparate( gl.ONE, gl.ONE,"]],
  },
  {
    name: "near_to_far",
    does: "Transparent objects are sorted from near to far, as opaque ones are.",
    edits: [[renderer, "return b.z - a.z;", "return a.z - b.z;"]],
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

const [pack, out, ...names] = process.argv.slice(2);
const known = bugs.map(bug => bug.name);
if (!out || !names.every(name => known.includes(name))) {
  console.error(`Usage: node bugs.mjs PACK OUT [NAME...]\nThe names are: ${known.join(", ")}.`);
  process.exit(2);
}
const chosen = bugs.filter(bug => names.length === 0 || names.includes(bug.name));
// A text that has gone from three.js should stop the run before anything is drawn.
const scripts = await Promise.all(chosen.map(scriptsWith));

await withBrowser(async browser => {
  for (const [k, { name }] of chosen.entries()) {
    console.log(`${name}: ${await drawPack(browser, "three", pack, join(out, name), scripts[k])}`);
  }
});
