// How many of the injected faults would pixelmatch catch, tuned as tightly as the honest back ends allow?
//   node pixelmatch.mjs FOLDER GOLDENS
// FOLDER has honest/BACKEND/SCENE.png, faults/FAULT/SCENE.png and node_modules with pixelmatch and pngjs.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, goldens] = process.argv.slice(2);
const require = createRequire(resolve(folder, "any.js"));
const { PNG } = require("pngjs");
const { default: pixelmatch } = await import(pathToFileURL(require.resolve("pixelmatch")));

const thresholds = [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
const settings = thresholds.flatMap(threshold => [true, false].map(includeAA => ({ threshold, includeAA })));
const read = path => PNG.sync.read(readFileSync(path));

// For each setting: the most pixels, and the largest share of a picture, that it marks in any of a folder's pictures.
function worstOf(pictures) {
  const worst = settings.map(() => ({ pixels: 0, share: 0 }));
  for (const name of readdirSync(pictures)) {
    const [golden, picture] = [goldens, pictures].map(place => read(join(place, name)));
    settings.forEach((setting, k) => {
      const pixels = pixelmatch(golden.data, picture.data, null, golden.width, golden.height, setting);
      worst[k] = { pixels: Math.max(worst[k].pixels, pixels), share: Math.max(worst[k].share, pixels / golden.width / golden.height) };
    });
  }
  return worst;
}

const worstIn = part => Object.fromEntries(readdirSync(join(folder, part)).map(name => [name, worstOf(join(folder, part, name))]));
const honest = worstIn("honest");
const faults = worstIn("faults");
const total = Object.keys(faults).length;

for (const backends of [Object.keys(honest), ["llvmpipe", "lavapipe"]]) {
  const trials = settings.flatMap((setting, k) => ["pixels", "share"].map(measure => {
    const allowed = Math.max(...backends.map(name => honest[name][k][measure]));
    return { ...setting, measure, allowed, missed: Object.keys(faults).filter(name => faults[name][k][measure] <= allowed) };
  }));
  const report = (title, candidates) => {
    const best = candidates.reduce((a, b) => b.missed.length < a.missed.length ? b : a);
    const allowance = best.measure === "pixels" ? `${best.allowed} pixels` : `${(100 * best.allowed).toFixed(3)}% of pixels`;
    console.log(`  ${title}: ${total - best.missed.length} of ${total} ` +
                `(threshold ${best.threshold}, includeAA ${best.includeAA}, allowing ${allowance})`);
    if (best.missed.length <= 20) console.log(`    missed: ${best.missed.join("; ") || "none"}`);
  };
  console.log(`pixelmatch ${require("pixelmatch/package.json").version}, tuned to pass ${backends.join(", ")}:`);
  report("allowing no pixel", trials.filter(trial => trial.allowed === 0));
  report("with the best allowance", trials);
}
