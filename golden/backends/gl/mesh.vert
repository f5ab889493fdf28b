// One vertex of one instance of a mesh.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec4 position_image;
layout(location = 2) in vec4 yaw_roll_scale;
layout(location = 3) in vec4 instance_tint;
layout(location = 4) in vec3 mesh_normal;
layout(location = 5) in vec2 mesh_uv;
layout(location = 6) in vec4 mesh_color;

out vec2 st;
out vec4 tint;
out float lambert;
out float view_depth;

void main() {
  vec2 yaw = cos_sin(yaw_roll_scale.x);
  mat3 turn = mat3(yaw.x, 0.0, -yaw.y, 0.0, 1.0, 0.0, yaw.y, 0.0, yaw.x);
  if (ROLLS == 1) {
    vec2 roll = cos_sin(yaw_roll_scale.y);
    turn *= mat3(roll.x, roll.y, 0.0, -roll.y, roll.x, 0.0, 0.0, 0.0, 1.0);
  }
  vec3 scale = vec3(yaw_roll_scale.zw, abs(yaw_roll_scale.z));
  vec3 position = position_image.xyz + turn * (scale * mesh_position);
  gl_Position = view_projection * vec4(position, 1.0);
  st = mesh_uv;
  tint = mesh_color;
  if (TINTED == 1) tint *= LINEAR_COLOR == 1 ? vec4(srgb_to_linear(instance_tint.rgb), instance_tint.a) : instance_tint;
  lambert = dot(turn * normalize(mesh_normal / scale), toward_light);
  view_depth = -dot(position, camera[2]);
}
