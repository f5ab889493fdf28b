# Draws Placard's conformance pack with Godot 3, in the render state that it ships with.
#   PACK=FOLDER PICTURES=FOLDER godot3 --script godot.gd
extends SceneTree

# The facings come first, in order of preference.
const FEATURES := [
	"screen", "axial_plane", "world", "viewpoint", "axial", "fixed", "axis", "pixel_units", "orthographic",
	"scale", "mirror", "anchor", "tint", "view_selection", "image_override", "many_images", "sheet", "clean",
	"given_mips", "nearest", "bilinear", "blend", "add", "srgb", "mesh", "background_image",
]
const BILLBOARD_MODES := {
	"screen": SpatialMaterial.BILLBOARD_ENABLED, "axial_plane": SpatialMaterial.BILLBOARD_FIXED_Y,
}
const TEXTURE_FLAGS := {
	"nearest": 0, "bilinear": Texture.FLAG_FILTER, "trilinear": Texture.FLAG_FILTER | Texture.FLAG_MIPMAPS,
}
# Godot has no projection without a far plane.
const FAR := 4000.0

var pack := OS.get_environment("PACK")
var pictures := OS.get_environment("PICTURES")
var scenes := []
var screen: Viewport


func _initialize() -> void:
	var all: Array = read_json("suite.json").scenes
	for scene in all:
		var facings: Array = scene.get("facings", [])
		var missing: Array = scene.features.duplicate()
		for feature in FEATURES:
			missing.erase(feature)
			if feature in facings and not scene.has("facing"):
				scene.facing = feature
		if missing.empty() and (facings.empty() or scene.has("facing")):
			scenes.append(scene)
	var renderer := VisualServer.get_video_adapter_name()
	print("Drawing %d of %d scenes on %s." % [scenes.size(), all.size(), renderer])


# Each frame saves the scene that the last one drew, and sets up the next.
func _idle(_delta: float) -> bool:
	if screen:
		screen.get_texture().get_data().save_png(pictures.plus_file(screen.name + ".png"))
		screen.free()
		screen = null
	if scenes.empty():
		quit()
	else:
		add_scene(scenes.pop_front())
	return false


func add_scene(scene: Dictionary) -> void:
	var frame := read_json("frames/%s.json" % scene.name)
	# A 3D viewport holds half floats, which Image would truncate. This one rounds them, as a window does.
	screen = Viewport.new()
	screen.name = scene.name
	screen.size = Vector2(frame.size[0], frame.size[1])
	screen.usage = Viewport.USAGE_2D
	screen.render_target_v_flip = true
	screen.render_target_update_mode = Viewport.UPDATE_ALWAYS
	root.add_child(screen)
	var view := Viewport.new()
	view.size = screen.size
	view.own_world = true
	add(screen, ViewportContainer.new()).add_child(view)

	var camera: Camera = add(view, Camera.new())
	var c: Dictionary = frame.camera
	camera.transform = Transform(vector(c.right), vector(c.up), vector(c.back), vector(c.eye))
	var height: float = c.pixel_size * view.size.y
	var p: Array = c.projection.gl
	if c.perspective:
		var offset := Vector2(p[0][2] / p[0][0], p[1][2] / p[1][1])
		camera.set_frustum(height * c.near, offset * c.near, c.near, c.far if c.far else FAR)
	else:
		camera.set_orthogonal(height, c.near, c.far if c.far else FAR)
	var environment := Environment.new()
	view.find_world().environment = environment
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = color(frame.background)
	if frame.get("background_image"):
		add(view, TextureRect.new()).texture = load_texture([frame.background_image], {"filter": "nearest"})
		environment.background_mode = Environment.BG_CANVAS

	for mesh in frame.get("meshes", []):
		add(view, MeshInstance.new()).mesh = mesh_of(mesh)
	for layer in frame.layers:
		layer.facing = scene.get("facing", layer.facing)
		var textures := []
		for paths in layer.textures:
			textures.append(load_texture(paths, layer))
		for instance in layer.instances:
			view.add_child(sprite_of(c, layer, instance, textures))


func sprite_of(camera: Dictionary, layer: Dictionary, instance: Dictionary, textures: Array) -> Sprite3D:
	var to_eye := vector(camera.eye) - vector(instance.position)
	var faces_eye: bool = camera.perspective and layer.facing in ["viewpoint", "axial", "fixed"]
	var normal := to_eye.normalized() if faces_eye else vector(camera.back)
	var turns: float = (rad2deg(atan2(-normal.z, normal.x)) - instance.yaw) / 360
	var by_view := posmod(int(floor(turns * layer.images.size() + 0.5)), layer.images.size())
	var image: Dictionary = layer.images[by_view if instance.image == null else instance.image]

	var sprite := Sprite3D.new()
	sprite.texture = textures[image.texture]
	var texels := sprite.texture.get_size()
	var size := Vector2(image.s[0], image.t[1]) * texels
	sprite.region_enabled = true
	sprite.region_rect = Rect2(Vector2(image.s[2], 1 - image.t[2] - image.t[1]) * texels, size).abs()
	sprite.flip_h = size.x < 0
	sprite.flip_v = size.y < 0
	size = size.abs()
	var anchor: Array = image.get("anchor", [0.5, 0])
	sprite.offset = Vector2(0.5 - anchor[0], 0.5 - anchor[1] + layer.bottom / image.height) * size
	sprite.pixel_size = image.height / size.y * (camera.pixel_size if layer.units == "pixels" else 1.0)

	# Sprite3D's own material has no cutoff, additive mode or fixed size, but billboards by the same code.
	var material := unlit(instance.tint, true)
	material.albedo_texture = sprite.texture
	material.flags_transparent = true
	material.flags_fixed_size = layer.units == "pixels" and camera.perspective
	material.params_billboard_mode = BILLBOARD_MODES.get(layer.facing, SpatialMaterial.BILLBOARD_DISABLED)
	material.params_billboard_keep_scale = true
	material.params_use_alpha_scissor = layer.alpha == "test"
	material.params_alpha_scissor_threshold = layer.cutoff
	if layer.alpha == "add":
		material.params_blend_mode = SpatialMaterial.BLEND_MODE_ADD
	sprite.material_override = material

	var axis := vector(layer.axis).normalized() if layer.facing.begins_with("axial") else Vector3.UP
	if layer.facing == "fixed":
		sprite.rotate_y(deg2rad(instance.yaw))
	elif layer.facing == "axial_plane":
		# This mode keeps the node's own Y, so the node leans to the axis and no more.
		var lean := Vector3.UP.cross(axis)
		sprite.rotate(lean.normalized() if lean else Vector3.BACK, Vector3.UP.angle_to(axis))
	elif layer.facing != "screen":
		# Godot has no mode for the other facings, and its look_at is an error at the poles.
		var right := axis.cross(normal)
		right = (right if right.length_squared() > 1e-12 else vector(camera.right).slide(axis)).normalized()
		var up := axis if layer.facing == "axial" else normal.cross(right)
		sprite.transform.basis = Basis(right, up, right.cross(up))
	var stretch: float = image.width / image.height * size.y / size.x
	sprite.scale_object_local(Vector3(instance.scale[0] * stretch, instance.scale[1], 1))
	sprite.translation = vector(instance.position)
	return sprite


func mesh_of(mesh: Dictionary) -> Mesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_material(unlit(mesh.color, mesh.double_sided))
	# Godot's front faces are clockwise.
	mesh.indices.invert()
	for index in mesh.indices:
		surface.add_vertex(vector(mesh.positions[index]))
	return surface.commit()


func load_texture(paths: Array, layer: Dictionary) -> Texture:
	var image := load_image(paths[0])
	if layer.get("own_mips") and paths.size() > 1:
		var bytes := PoolByteArray()
		for path in paths:
			bytes.append_array(load_image(path).get_data())
		image.create_from_data(image.get_width(), image.get_height(), true, Image.FORMAT_RGBA8, bytes)
	var texture := ImageTexture.new()
	texture.create_from_image(image, TEXTURE_FLAGS[layer.filter])
	return texture


func load_image(path: String) -> Image:
	var image := Image.new()
	image.load(pack.plus_file("frames").plus_file(path))
	image.convert(Image.FORMAT_RGBA8)
	return image


func read_json(path: String) -> Dictionary:
	var file := File.new()
	file.open(pack.plus_file(path), File.READ)
	return parse_json(file.get_as_text())


func unlit(rgba: Array, double_sided: bool) -> SpatialMaterial:
	var material := SpatialMaterial.new()
	material.flags_unshaded = true
	material.albedo_color = color(rgba)
	material.params_cull_mode = SpatialMaterial.CULL_DISABLED if double_sided else SpatialMaterial.CULL_BACK
	return material


func add(parent: Node, child: Node) -> Node:
	parent.add_child(child)
	return child


func vector(xyz: Array) -> Vector3:
	return Vector3(xyz[0], xyz[1], xyz[2])


func color(rgba: Array) -> Color:
	return Color(rgba[0], rgba[1], rgba[2], rgba[3]) / 255
