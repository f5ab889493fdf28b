// Runs a web adapter over a conformance pack, in Chromium.
//   node browser.js three|babylon PACK PICTURES
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
/** @import { AddressInfo } from "node:net" */
/** @import { Browser } from "playwright-core" */
/** @import { Adapter, Facing, Frame, Scene } from "./pack.js" */

/** The scripts that a page can load, by the names under which it asks for them. */
const scripts = new Map([
  ["three.js", "three.js"],
  ["three.module.js", "node_modules/three/build/three.module.js"],
  ["three.core.js", "node_modules/three/build/three.core.js"],
  ["babylon.js", "babylon.js"],
  ["babylonjs.js", "node_modules/babylonjs/babylon.js"],
]);

// The base makes a frame's paths, which are relative to its own file, work as they are.
const pageText = `<!doctype html><base href="/pack/frames/"><link rel="icon" href="data:,">
<script type="importmap">{"imports": {"three": "/three.module.js", "babylonjs": "/babylonjs.js"}}</script>`;

const driverFlags = new Map([
  ["gl-egl", ["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"]],
  ["swiftshader", ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]],
]);

/** Starts the Chromium that PLACARD_CHROMIUM or PATH gives, on the driver that PLACARD_ANGLE names. */
function launch() {
  const { PATH = "", PLACARD_ANGLE, PLACARD_CHROMIUM } = process.env;
  const args = driverFlags.get(PLACARD_ANGLE || "gl-egl");
  if (!args) throw new Error(`PLACARD_ANGLE is ${PLACARD_ANGLE}, not gl-egl or swiftshader.`);
  const name = PLACARD_CHROMIUM || "chromium";
  const places = name.includes("/") ? [name] : PATH.split(delimiter).map(folder => join(folder, name));
  const executablePath = places.find(existsSync);
  if (!executablePath) throw new Error(`${name} was not found. Install Chromium, or set PLACARD_CHROMIUM.`);
  // Chromium will not start its sandbox as root.
  return chromium.launch({ executablePath, args, chromiumSandbox: process.getuid?.() !== 0 });
}

/** @param {string} name */
export function readScript(name) {
  const path = scripts.get(name);
  if (!path) throw new Error(`${name} is not one of ${[...scripts.keys()].join(", ")}.`);
  return readFile(new URL(path, import.meta.url), "utf8");
}

/** Serves the page, its scripts, and the pack's frames and textures.
 * @param {string} pack @param {Map<string, string>} replaced */
async function serve(pack, replaced) {
  /** @param {string} path @returns {Promise<[string, string | Buffer]>} */
  async function find(path) {
    if (path === "") return ["text/html", pageText];
    if (!path.startsWith("pack/")) return ["text/javascript", replaced.get(path) ?? await readScript(path)];
    if (path.split(/[/\\]/).includes("..")) throw new Error(`${path} is outside the pack.`);
    const type = extname(path) === ".png" ? "image/png" : "application/json";
    return [type, await readFile(join(pack, path.slice("pack/".length)))];
  }
  const server = createServer(async (request, response) => {
    try {
      const [type, body] = await find(decodeURIComponent(request.url ?? "/").slice(1));
      response.writeHead(200, { "Content-Type": type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Runs in the page, and returns null if the adapter lacks something that the scene needs.
 * @param {{engine: string, scene: Scene}} job */
async function drawScene({ engine, scene: { name, features, facings = [] } }) {
  /** @type {Adapter} */
  const adapter = await import(`/${engine}.js`);
  const facing = /** @type {Facing[]} */ (adapter.features).find(feature => facings.includes(feature));
  if (facings.length > 0 && !facing) return null;
  if (!features.every(feature => adapter.features.includes(feature))) return null;

  /** @type {Frame} */
  const frame = await (await fetch(`${name}.json`)).json();
  for (const layer of frame.layers) layer.facing = facing ?? layer.facing;
  const canvas = await adapter.draw(frame);
  const gl = canvas.getContext("webgl2");
  if (!gl || gl.isContextLost()) throw new Error("The canvas has no WebGL 2 context.");
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const renderer = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  // The canvas holds premultiplied colour, which toDataURL makes straight.
  const png = canvas.toDataURL().split(",")[1];
  const error = gl.getError();
  if (error) throw new Error(`WebGL reports error 0x${error.toString(16)}.`);
  return { renderer, png };
}

/** Writes NAME.png for each scene that the adapter can express, and returns a line that sums it up.
 * @param {Browser} browser @param {string} engine @param {string} pack @param {string} pictures
 * @param {Map<string, string>} replaced Texts to serve in place of the scripts with these names. */
export async function drawPack(browser, engine, pack, pictures, replaced = new Map()) {
  /** @type {{scenes: Scene[]}} */
  const { scenes } = JSON.parse(await readFile(join(pack, "suite.json"), "utf8"));
  await mkdir(pictures, { recursive: true });
  const page = await browser.newPage();
  const server = await serve(pack, replaced);
  try {
    // Engines report many errors only on the console, and then carry on or wait for ever.
    /** @type {Promise<never>} */
    const failure = new Promise((_, reject) => {
      page.on("pageerror", reject);
      page.on("console", message => {
        if (message.type() === "error") reject(new Error(`${message.text()} (${message.location().url})`));
      });
    });
    const { port } = /** @type {AddressInfo} */ (server.address());
    await Promise.race([failure, page.goto(`http://127.0.0.1:${port}/`)]);
    let [drawn, renderer] = [0, "no renderer"];
    for (const scene of scenes) {
      if (/[/\\]/.test(scene.name)) throw new Error(`${scene.name} cannot be a picture's name.`);
      const drawing = page.evaluate(drawScene, { engine, scene });
      const result = await Promise.race([failure, drawing]).catch(cause => {
        throw new Error(`${engine} could not draw ${scene.name}: ${cause.message}`, { cause });
      });
      if (!result) continue;
      await writeFile(join(pictures, `${scene.name}.png`), result.png, "base64");
      [drawn, renderer] = [drawn + 1, result.renderer];
    }
    return `Drew ${drawn} of ${scenes.length} scenes on ${renderer}.`;
  } finally {
    await page.close();
    server.close();
  }
}

/** Does `work` with a browser, and turns a failure into a message and an exit status.
 * @param {(browser: Browser) => Promise<void>} work */
export async function withBrowser(work) {
  let browser;
  try {
    browser = await launch();
    await work(browser);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  } finally {
    await browser?.close();
  }
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const [engine, pack, pictures] = process.argv.slice(2);
  await withBrowser(async browser => console.log(await drawPack(browser, engine, pack, pictures)));
}
