// The parts of a conformance pack that the web adapters read. The pack's README.md says what each means.

export type Facing = "screen" | "world" | "viewpoint" | "axial" | "axial_plane" | "fixed";

export interface Scene {
  name: string;
  features: string[];
  facings?: Facing[];
}

export interface Frame {
  size: [number, number];
  background: number[];
  background_image?: string | null;
  camera: Camera;
  layers: Layer[];
  meshes?: Mesh[];
}

export interface Camera {
  eye: number[];
  right: number[];
  up: number[];
  back: number[];
  perspective: boolean;
  pixel_size: number;
  projection: { gl: number[][] };
}

export interface Layer {
  facing: Facing;
  axis: number[];
  units: "world" | "pixels";
  filter: "nearest" | "bilinear" | "trilinear";
  alpha: "test" | "blend" | "add";
  cutoff: number;
  bottom: number;
  on_top?: boolean;
  own_mips?: boolean;
  textures: string[][];
  images: Image[];
  instances: Instance[];
}

export interface Image {
  width: number;
  height: number;
  anchor?: number[];
  texture: number;
  s: number[];
  t: number[];
  vertices: number[][];
  indices: number[];
}

export interface Instance {
  position: number[];
  yaw: number;
  roll: number;
  scale: number[];
  image: number | null;
  tint: number[];
}

export interface Mesh {
  positions: number[][];
  indices: number[];
  color: number[];
  double_sided: boolean;
}

/** What browser.js needs of an adapter. */
export interface Adapter {
  features: string[];
  draw(frame: Frame): Promise<HTMLCanvasElement>;
}
