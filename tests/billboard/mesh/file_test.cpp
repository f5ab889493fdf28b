#include <nlohmann/json.hpp>

#include "billboard/vectors.h"
#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

using nlohmann::json;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

class MeshFile : public testing::Test {
 protected:
  MeshFile() {
    folder.write("the data.bin", buffer);
    save_image(painted(1, 2, [](int /*x*/, int y) { return y == 0 ? kRed : kClear; }), folder / "leaf.png");
  }

  /// Loads the glTF file with a JSON patch applied.
  TriangleMesh load_gltf(std::string_view patch = "[]") {
    folder.write("mesh.gltf", gltf.patch(json::parse(patch)).dump());
    return load_mesh(folder / "mesh.gltf");
  }
  TriangleMesh load_obj(std::string_view text) {
    folder.write("mesh.obj", text);
    return load_mesh(folder / "mesh.obj", &notices);
  }

  Folder folder;
  Notices notices;
  const std::string buffer = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
                             bytes_of<std::uint8_t>({0, 1, 2, 9}) +
                             bytes_of<std::uint16_t>({0, 0, 65535, 0, 0, 65535, 0, 0});
  json gltf = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [10, 0, 0], "rotation": [0, 0.7071067811865476, 0, 0.7071067811865476], "children": [1]}, {"scale": [2, 3, 1], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
    "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0, 0.2], "baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "leaf.png"}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 52, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{"uri": "the%20data.bin", "byteLength": 68}]})");
};

TEST_F(MeshFile, GltfNodesAndMaterialsAreApplied) {
  const MeshPart part = load_gltf().parts.at(0);
  EXPECT_EQ(part.indices, (std::vector<std::uint32_t>{0, 1, 2}));
  EXPECT_LT(length(part.vertices[1].position - Vec3{10, 0, -2}), 1e-12);
  EXPECT_LT(length(part.vertices[2].position - Vec3{10, 3, 0}), 1e-12);
  EXPECT_EQ(part.vertices[1].uv, (std::array{1.0F, 1.0F}));
  EXPECT_EQ(part.vertices[2].uv, (std::array{0.0F, 0.0F}));
  EXPECT_EQ(part.color, (Color{188, 255, 0, 51}));
  EXPECT_EQ(part.alpha, MeshAlpha::kMask);
  EXPECT_EQ(part.cutoff, 0.25);
  EXPECT_EQ(part.wrap, (std::array{Wrap::kClamp, Wrap::kMirror}));
  EXPECT_FALSE(part.double_sided);
  EXPECT_EQ(part.texture->at(0, 0), kRed);
}

TEST_F(MeshFile, GltfHasStripsMirrorsColoursSparseDataAndTextureTransforms) {
  EXPECT_EQ(
      load_gltf(
          R"([{"op": "remove", "path": "/meshes/0/primitives/0/indices"}, {"op": "add", "path": "/meshes/0/primitives/0/mode", "value": 5}])")
          .parts[0]
          .indices,
      (std::vector<std::uint32_t>{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(load_gltf(R"([{"op": "replace", "path": "/nodes/1/scale/0", "value": -1}])").parts[0].indices,
            (std::vector<std::uint32_t>{0, 2, 1}));
  EXPECT_EQ(load_gltf(R"([{"op": "add", "path": "/meshes/0/primitives/0/attributes/COLOR_0", "value": 0}])")
                .parts[0]
                .vertices[2]
                .color,
            kGreen);
  const TriangleMesh sparse = load_gltf(R"([{"op": "add", "path": "/accessors/0/sparse", "value": {"count": 1,
      "indices": {"bufferView": 0, "byteOffset": 48, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 24}}}])");
  EXPECT_EQ(sparse.parts[0].vertices[0].position, sparse.parts[0].vertices[2].position);
  const TriangleMesh shifted =
      load_gltf(R"([{"op": "add", "path": "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
      "value": {"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 1]}}}])");
  EXPECT_EQ(shifted.parts[0].vertices[1].uv, (std::array{2.5F, 0.75F}));
}

TEST_F(MeshFile, AGlbHoldsItsOwnData) {
  const Vec3 expected = load_gltf().parts[0].vertices.at(2).position;
  gltf["buffers"][0].erase("uri");
  std::string text = gltf.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::string glb = "glTF" + bytes_of<std::uint32_t>({2, size + 96, size}) + "JSON" + text +
                          bytes_of<std::uint32_t>({68, 0x4e4942}) + buffer;
  folder.write("MESH.GLB", glb);
  EXPECT_EQ(load_mesh(folder / "MESH.GLB").parts[0].vertices.at(2).position, expected);
  folder.write("cut.glb", glb.substr(0, glb.size() - 9));
  EXPECT_TRUE(mentions(refusal([&] { load_mesh(folder / "cut.glb"); }), {"cut.glb", "truncated"}));
}

TEST_F(MeshFile, MalformedGltfIsRefusedWithTheCause) {
  for (const auto& [path, value, cause] : std::vector<std::array<std::string, 3>>{
           {"/accessors/1/byteOffset", "49",
            "meshes[0].primitives[0]: index 2 is 9, out of range for 4 vertices"},
           {"/accessors/0/count", "400",
            "accessors[0]: has 400 elements, which run past the end of bufferViews[0]"},
           {"/accessors/0/type", R"("VEC2")", "where 3 are needed"},
           {"/accessors/2/count", "3", "TEXCOORD_0: has 3 elements, but POSITION has 4"},
           {"/bufferViews/0/byteLength", "6800", "past the end of its buffer"},
           {"/buffers/0/uri", R"("gone.bin")", "gone.bin: cannot be read"},
           {"/images/0/uri", R"("gone.png")", R"(images[0]: the file "gone.png" is missing)"},
           {"/nodes/1/children", "[0]", "nodes[0]: is reached twice: the nodes form a cycle"},
           {"/nodes/1/children", "[7]", "refers to nodes[7]"},
           {"/nodes/1/scale", "[1, 2]", "scale: has 2 numbers"},
           {"/meshes/0/primitives/0/material", "3", "refers to materials[3]"},
           {"/meshes/0/primitives/0/mode", "1", "has no triangles"},
           {"/asset/version", R"("1.0")", "not glTF 2.0"},
           {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])",
            "export the mesh again without compression"},
           {"/extensionsRequired", R"(["EXT_meshopt_compression"])", "EXT_meshopt_compression"}}) {
    const json patch{{{"op", "add"}, {"path", path}, {"value", json::parse(value)}}};
    EXPECT_TRUE(mentions(refusal([&] { load_gltf(patch.dump()); }), {"mesh.gltf: ", cause}));
  }
}

TEST_F(MeshFile, ObjIsReadAsExportersWriteIt) {
  folder.write("my tree.mtl",
               "newmtl bark\r\n  Kd 1 0.2 0\r\n  d 0.6\r\nnewmtl leaf\r\nKd 0.8 0.8 0.8\r\nmap_kd "
               "C:\\art\\leaf.png\r\nnewmtl plain\r\n");
  const TriangleMesh mesh = load_obj(
      "\xef\xbb\xbfmtllib my tree.mtl\r\nv 0 0 0 1 0 0\r\nv\t5000000.25 0 0\r\nv 1 1 0 # top\r\nv 0 1 "
      "0\r\nvt 0.5 0.25\r\nvn 0 0 2\r\n\r\n"
      "usemtl bark\r\nf 1 2 3 4\r\nusemtl leaf\r\nf -4/1/1 -3/1/1 -2/1/1\r\nusemtl plain\r\nf 1 2 3");
  ASSERT_EQ(mesh.parts.size(), 3U);
  EXPECT_EQ(mesh.parts[0].indices.size(), 6U);
  EXPECT_EQ(mesh.parts[0].color, (Color{255, 51, 0, 153}));
  EXPECT_EQ(mesh.parts[0].alpha, MeshAlpha::kBlend);
  const MeshPart& leaf = mesh.parts[1];
  EXPECT_EQ(leaf.color, kWhite);
  EXPECT_EQ(leaf.alpha, MeshAlpha::kMask);
  EXPECT_EQ(leaf.vertices[0].color, kRed);
  EXPECT_EQ(leaf.vertices[0].uv, (std::array{0.5F, 0.25F}));
  EXPECT_EQ(leaf.vertices[1].position.x, 5000000.25);
  EXPECT_EQ(mesh.parts[2].color, kWhite);
  EXPECT_TRUE(notices.empty());

  EXPECT_EQ(load_obj("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl x\nf 1 2 3\n").parts[0].color,
            kWhite);
  EXPECT_TRUE(mentions(notices.at(0), {"gone.mtl", "missing"}));
}

TEST_F(MeshFile, MalformedObjIsRefusedWithTheCause) {
  folder.write("lost.mtl", "newmtl a\nmap_Kd gone.png\n");
  for (const auto& [lines, cause] :
       std::vector<std::array<std::string, 2>>{{"f 1 2 4", "out of range"},
                                               {"f 1 2 -9", "out of range"},
                                               {"f 1 2 3 9", "out of range"},
                                               {"f 1 2 3 1 2 77", "out of range"},
                                               {"f 0 1 2", "out of range"},
                                               {"f 1/5 2/5 3/5", "`vt`"},
                                               {"f 1 2", "line 4"},
                                               {"v 1,5 2 3", "line 4"},
                                               {"v nan 0 0", "finite"},
                                               {"l 1 2", "no triangles"},
                                               {"mtllib lost.mtl\nusemtl a\nf 1 2 3", "gone.png"}}) {
    EXPECT_TRUE(mentions(refusal([&, lines = lines] { load_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + lines); }),
                         {"mesh.obj: ", cause}))
        << lines;
  }
}

TEST_F(MeshFile, AScenesKeysReachTheRenderer) {
  load_obj("v 100 0 0\nv 102 0 0\nv 100 1 0\nf 1 2 3\n");
  folder.write(
      "scene.json",
      R"({"size": [8, 8], "background": "#102030", "handedness": "left", "camera": {"eye": [0, 0, 5], "target": [0, 0, 0]},
      "light": {"from": [1, 2, 3], "intensity": 2}, "fog": {"end": 50}, "srgb": true, "supersample": 2,
      "layers": [{"mesh": "mesh.obj", "instances": [], "lit": false},
                 {"mesh": "mesh.obj", "asset": "leaf.png", "mesh_within": 9, "cross_fade": true, "fogged": false, "instances": []}]})");
  const Scene scene = load_scene(folder / "scene.json", &notices);
  EXPECT_EQ(scene.light->from, (Vec3{1, 2, -3}));
  EXPECT_EQ(scene.fog->color, (Color{16, 32, 48, 255}));
  EXPECT_TRUE(scene.srgb && scene.supersample == 2 && !scene.layers[0].lit && scene.layers[1].cross_fade &&
              !scene.layers[1].fogged);
  EXPECT_EQ(scene.layers[1].mesh_within, 9);
  EXPECT_EQ(scene.layers[0].mesh->parts[0].vertices[0].position.x, 100);
  EXPECT_EQ(scene.layers[1].mesh->parts[0].vertices[0].position.x, -1);
  EXPECT_TRUE(mentions(notices.at(0), {"centred"}));
}

TEST_F(MeshFile, ObjMaterialsMayHaveSpacesAndNumbersInTheirNames) {
  folder.write("m.mtl",
               "newmtl Material #1\nKd 1 0 0 #1st\nnewmtl Material #2\nKd 0 1 0\nnewmtl Oak leaves # "
               "late\nKd 0 0 1\n");
  const TriangleMesh mesh = load_obj(
      "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0 #3\nusemtl Material #2\nf 1 2 3\nusemtl Oak leaves\nf 1 2 "
      "3\nusemtl Material #1\nf 1 2 3\n");
  ASSERT_EQ(mesh.parts.size(), 3U);
  EXPECT_EQ((std::array{mesh.parts[0].color, mesh.parts[1].color, mesh.parts[2].color}),
            (std::array{kGreen, kBlue, kRed}));
  EXPECT_TRUE(notices.empty());
}

TEST_F(MeshFile, AGltfPrimitiveTakesOnlyTheVerticesThatItUses) {
  EXPECT_EQ(load_gltf().parts.at(0).vertices.size(), 3U);
}

}  // namespace
}  // namespace placard::test
