// One corner of one billboard: facing, image selection and the vertex transform.
// The host defines FACING as one of the numbers below, IMAGE_COUNT, and the flags PERSPECTIVE,
// PIXEL_UNITS and ROLLS.

#define SCREEN 0
#define WORLD 1
#define VIEWPOINT 2
#define AXIAL 3
#define AXIAL_PLANE 4
#define FIXED 5

layout(location = 0) in vec2 mesh_uv;
layout(location = 1) in vec4 position_image;  // The position minus the eye; the image, or -1 to select by view.
layout(location = 2) in vec4 yaw_roll_scale;
layout(location = 3) in vec4 instance_tint;

uniform mat3 camera;  // Columns R, U and B.
uniform mat4 view_projection;
uniform float pixel_size;  // In world units; under perspective, at depth 1.
uniform vec3 axis;
uniform vec3 size;  // Width, height and bottom.

// Two rows an image: (u, v, 1) to s, then the texture's slice; (u, v, 1) to t, then which texture.
uniform vec4 images[2 * IMAGE_COUNT];
uniform float bound_texture;

out vec2 st;
flat out float slice;
flat out vec4 tint;

void main() {
  vec3 position = position_image.xyz;
  float yaw = yaw_roll_scale.x;

  vec3 n = camera[2];
#if PERSPECTIVE && (FACING == VIEWPOINT || FACING == AXIAL || FACING == FIXED)
  if (dot(position, position) > 0.0) n = normalize(-position);
#endif

#if FACING == SCREEN
  vec3 right = camera[0];
  vec3 up = camera[1];
#elif FACING == FIXED
  vec3 right = vec3(cos(radians(yaw)), 0.0, -sin(radians(yaw)));
  vec3 up = axis;
#else
  vec3 right = cross(axis, n);
  if (dot(right, right) < 1e-12) right = camera[0] - axis * dot(camera[0], axis);
  if (dot(right, right) < 1e-12) right = camera[1] - axis * dot(camera[1], axis);
  right = normalize(right);
  vec3 up = FACING == AXIAL || FACING == AXIAL_PLANE ? axis : cross(n, right);
#endif

  vec2 corner = vec2((mesh_uv.x - 0.5) * size.x, mesh_uv.y * size.y + size.z) * yaw_roll_scale.zw;
#if ROLLS
  float roll = radians(yaw_roll_scale.y);
  corner = mat2(cos(roll), sin(roll), -sin(roll), cos(roll)) * corner;
#endif
#if PIXEL_UNITS
  float depth = -dot(position, camera[2]);
  corner *= depth < 0.0 ? 0.0 : pixel_size * (PERSPECTIVE == 1 ? depth : 1.0);
#endif
  gl_Position = view_projection * vec4(position + corner.x * right + corner.y * up, 1.0);

  int image = 0;
#if IMAGE_COUNT > 1
  float azimuth = dot(n.xz, n.xz) < 1e-12 ? 0.0 : degrees(atan(-n.z, n.x));
  float count = float(IMAGE_COUNT);
  float nearest_view = floor((azimuth - yaw) * count / 360.0 + 0.5);
  image = int(position_image.w >= 0.0 ? position_image.w : mod(nearest_view + 0.5, count));
#endif
  vec4 to_s = images[2 * image];
  vec4 to_t = images[2 * image + 1];
  st = vec2(dot(to_s.xyz, vec3(mesh_uv, 1.0)), dot(to_t.xyz, vec3(mesh_uv, 1.0)));
  slice = to_s.w;
  tint = instance_tint;
  // Images of different sizes cannot share an array texture, so each size has its own draw.
  if (to_t.w != bound_texture) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
