// One corner of one billboard: facing, the vertex transform and image selection.

const int SCREEN = 0, WORLD = 1, VIEWPOINT = 2, AXIAL = 3, AXIAL_PLANE = 4, FIXED = 5;

layout(location = 0) in vec2 mesh_uv;
layout(location = 1) in vec4 position_image;  // As in job.h.
layout(location = 2) in vec4 yaw_roll_scale;
layout(location = 3) in vec4 instance_tint;

LOCATION(0) out vec2 st;
LOCATION(1) flat out float slice;
LOCATION(2) flat out vec4 tint;
LOCATION(3) flat out float hue_share;
LOCATION(4) flat out vec3 light;  // Along the billboard's right, up and front.
LOCATION(5) out float view_depth;
LOCATION(6) out vec2 other_st;
LOCATION(7) flat out vec2 other_slice_weight;

// From the position to the billboard's point `uv`, along right and up.
vec2 offset_to(vec2 uv, vec3 position, vec2 scale, float height_share) {
  vec2 corner = vec2((uv.x - anchor.x) * size.x, (uv.y - anchor.y) * size.y * height_share + size.z) * scale;
  if (ROLLS == 1) {
    vec2 roll = cos_sin(yaw_roll_scale.y);
    corner = mat2(roll.x, roll.y, -roll.y, roll.x) * corner;
  }
  if (PIXEL_UNITS == 1) {
    float depth = -dot(position, camera[2]);
    corner *= depth < 0.0 ? 0.0 : pixel_size * (perspective == 1.0 ? depth : 1.0);
  }
  return corner;
}

// The move in clip space that takes a point to the nearest pixel corner. Ties go right and down.
vec2 move_to_snap(vec4 clip) {
  if (clip.w < 1e-20) return vec2(0.0);
  vec2 pixel = (clip.xy / clip.w + 1.0) * 0.5 * frame_size;
  return (floor(roundEven(pixel * 256.0) / 256.0 + 0.5) - pixel) * 2.0 / frame_size * clip.w;
}

void main() {
  vec3 position = position_image.xyz;
  float yaw = yaw_roll_scale.x;

  vec3 n = camera[2];
  bool faces_eye = FACING == VIEWPOINT || FACING == AXIAL || FACING == FIXED;
  if (faces_eye && perspective == 1.0 && dot(position, position) > 0.0) n = normalize(-position);

  vec3 right = camera[0];
  vec3 up = camera[1];
  if (FACING == FIXED) {
    vec2 turn = cos_sin(yaw);
    right = vec3(turn.x, 0.0, -turn.y);
    up = axis;
  } else if (FACING != SCREEN) {
    right = cross(axis, n);
    if (dot(right, right) < 1e-12) right = camera[0] - axis * dot(camera[0], axis);
    if (dot(right, right) < 1e-12) right = camera[1] - axis * dot(camera[1], axis);
    right = normalize(right);
    up = FACING == AXIAL || FACING == AXIAL_PLANE ? axis : cross(n, right);
  }

  int image = 0;
  int other_image = 0;
  float other_weight = 0.0;
  if (IMAGE_COUNT > 1) {
    // This is atan(-n.z, n.x), which SwiftShader gets wrong for a negative zero.
    float azimuth = degrees(atan(abs(n.z), n.x)) * (n.z > 0.0 ? -1.0 : 1.0);
    if (dot(n.xz, n.xz) < 1e-12) azimuth = 0.0;
    float count = float(IMAGE_COUNT);
    float place = (azimuth - yaw) * count / 360.0;
    float nearest_view = floor(place + 0.5);
    image = int(position_image.w >= 0.0 ? floor(position_image.w) : mod(nearest_view + 0.5, count));
    other_image = int(mod(nearest_view + (place < nearest_view ? -0.5 : 1.5), count));
    other_weight = position_image.w >= 0.0 ? 0.0 : abs(place - nearest_view);
  }
  vec4 to_s = images[2 * image];
  vec4 to_t = images[2 * image + 1];

  vec2 scale = yaw_roll_scale.zw;
  vec2 corner = offset_to(mesh_uv, position, scale, to_t.w);
  gl_Position = view_projection * vec4(position + corner.x * right + corner.y * up, 1.0);
  if (SNAPS == 1) {
    vec2 first = offset_to(vec2(0.0), position, scale, to_t.w);
    gl_Position.xy += move_to_snap(view_projection * vec4(position + first.x * right + first.y * up, 1.0));
  }

  vec3 uv = vec3(mesh_uv, 1.0);
  st = vec2(dot(to_s.xyz, uv), dot(to_t.xyz, uv));
  slice = to_s.w;
  if (BACKDROP == 1) gl_Position = vec4(2.0 * mesh_uv.x - 1.0, 1.0 - 2.0 * mesh_uv.y, 0.5, 1.0);
  if (slice < 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);

  other_st = vec2(dot(images[2 * other_image].xyz, uv), dot(images[2 * other_image + 1].xyz, uv));
  other_slice_weight = vec2(images[2 * other_image].w, other_weight);

  vec2 rolled = ROLLS == 1 ? cos_sin(yaw_roll_scale.y) : vec2(1.0, 0.0);
  vec3 front = cross(right, up);
  if (dot(front, perspective == 1.0 ? -position : camera[2]) < 0.0) front = -front;
  light = toward_light * mat3((right * rolled.x + up * rolled.y) * sign(scale.x), (up * rolled.x - right * rolled.y) * sign(scale.y), front);
  view_depth = -dot(position + corner.x * right + corner.y * up, camera[2]);

  hue_share = 2.0 * fract(position_image.w);
  tint = instance_tint;
  if (LINEAR_COLOR == 1) tint.rgb = srgb_to_linear(tint.rgb);
}
