#include <nlohmann/json.hpp>

#include "base/vectors.h"
#include "fmt/core.h"
#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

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

TEST_F(MeshFile, ObjCornersShareAVertexOnlyIfAllTheirIndicesAgree) {
  const MeshPart part = load_obj(
                            "v 0 0 0\rv 1 0 0\nv 0 1 0\r\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 "
                            "\\\r\n2/1 3/3 # a\nf 1/2 2/2 3/1")
                            .parts.at(0);
  EXPECT_EQ(part.indices, (std::vector<std::uint32_t>{0, 1, 2, 3, 1, 4, 3, 5, 2}));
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

TEST_F(MeshFile, AConcaveFaceKeepsItsAreaHoweverItIsWritten) {
  for (int seed = 0; seed < scaled(200); ++seed) {
    Dice dice(seed);
    // A skyline of columns, whose area is the sum of their heights.
    const int columns = dice.whole(2, 9);
    std::vector<std::array<int, 2>> outline{{0, 0}, {columns, 0}};
    double area = 0;
    for (int x = columns; x > 0; --x) {
      const int height = dice.whole(1, 5);
      outline.insert(outline.end(), {{x, height}, {x - 1, height}});
      area += height;
    }
    std::rotate(outline.begin(), outline.begin() + dice.whole(0, 2 * columns), outline.end());
    const bool reversed = dice.one_in(2);
    if (reversed) std::reverse(outline.begin(), outline.end());
    const Vec3 origin = dice.point(1000);
    const Vec3 across = dice.pick({Vec3{1, 0, 0}, Vec3{0, 0, -1}, Vec3{0.5, 0.25, 1}});
    const Vec3 along = dice.pick({Vec3{0, 1, 0}, Vec3{-1, 1, 0}, Vec3{1, 0, 1}});
    std::string text;
    std::string face = "f";
    for (std::size_t k = 0; k < outline.size(); ++k) {
      const auto [x, y, z] = origin + across * outline[k][0] + along * outline[k][1];
      text += fmt::format("v {} {} {}\n", x, y, z);
      face += fmt::format(" {}", k + 1);
    }
    const MeshPart part = load_obj(text + face).parts.at(0);
    const Vec3 normal = cross(across, along) * (reversed ? -1 : 1);
    double covered = 0;
    for (std::size_t k = 0; k < part.indices.size(); k += 3) {
      const auto corner = [&](int n) { return part.vertices[part.indices[k + n]].position; };
      const double twice =
          dot(cross(corner(1) - corner(0), corner(2) - corner(0)), normal) / dot(normal, normal);
      EXPECT_GT(twice, -1e-6) << seed;
      covered += std::abs(twice) / 2;
    }
    EXPECT_NEAR(covered, area, 1e-6) << seed;
  }
}

TEST_F(MeshFile, MtlOptionsAndTransparencyAreHonoured) {
  const auto part = [&](const std::string& material) {
    folder.write("m.mtl", "newmtl a\n" + material);
    return load_obj(
               "mtllib /on/another/machine/m.mtl\nusemtl a\nv 0 0 \\\n 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nf "
               "1/1 \\\r\n2/1 3/1\n")
        .parts.at(0);
  };
  const MeshPart scaled_map = part("map_Kd -s 2 3 -o 0.25 -clamp on /home/artist/leaf.png");
  EXPECT_EQ(scaled_map.texture->at(0, 0), kRed);
  EXPECT_EQ(scaled_map.vertices[0].uv, (std::array{1.25F, 0.75F}));
  EXPECT_EQ(scaled_map.wrap[0], Wrap::kClamp);
  EXPECT_EQ(part("Kd 0.2").color, grey(51));
  for (const auto& [lines, alpha] :
       {std::pair("Tr 0.8", 51), {"d 0.6\nTr 0.8", 153}, {"Tr 0.8\nd 0.6", 153}, {"Tr 1", 255}})
    EXPECT_EQ(part(lines).color.a, alpha) << lines;
}

TEST_F(MeshFile, ObjFacesInOneSmoothingGroupShareTheirNormals) {
  const auto normal_on_ridge = [&](const std::string& first, const std::string& second) {
    const MeshPart roof =
        load_obj("v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns " + first + "\nf 1 2 3\ns " + second + "\nf 2 1 4\n")
            .parts.at(0);
    const auto [x, y, z] = roof.vertices[roof.indices[0]].normal;
    return Vec3{x, y, z};
  };
  EXPECT_LT(length(unit(normal_on_ridge("1", "1")) - Vec3{0, 1, 0}), 1e-6);
  EXPECT_LT(length(unit(normal_on_ridge("1", "2")) - unit(Vec3{1, 1, 0})), 1e-6);
  EXPECT_EQ(normal_on_ridge("off", "0"), Vec3{});
}

TEST_F(MeshFile, AMeshMayHaveZUp) {
  const TriangleMesh mesh = stood_upright(load_obj("v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3\n"), UpAxis::kZ);
  EXPECT_EQ(mesh.parts[0].vertices[0].position, (Vec3{1, 3, -2}));
  folder.write(
      "scene.json",
      R"({"size": [8, 8], "camera": {"fit": {}}, "layers": [{"mesh": "mesh.obj", "instances": [{"position": [0, 0, 0]}]},
                                                                             {"mesh": "mesh.obj", "mesh_up": "z", "instances": []}]})");
  const Scene scene = load_scene(folder / "scene.json");
  EXPECT_EQ(scene.layers[0].mesh->parts[0].vertices[0].position, (Vec3{1, 2, 3}));
  EXPECT_EQ(scene.layers[1].mesh->parts[0].vertices[0].position, (Vec3{1, 3, -2}));
}

TEST_F(MeshFile, AGltfSkinAndDefaultWeightsPoseTheMesh) {
  folder.write("pose.bin", bytes_of<float>({2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}) +
                               std::string(16, 0) + bytes_of<std::uint32_t>({255, 255, 255, 255}));
  gltf["buffers"].push_back({{"uri", "pose.bin"}, {"byteLength", 96}});
  gltf["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 96}});
  for (
      const char* accessor :
      {R"({"bufferView": 1, "componentType": 5126, "count": 1, "type": "MAT4"})",
       R"({"bufferView": 1, "byteOffset": 64, "componentType": 5121, "count": 4, "type": "VEC4"})",
       R"({"bufferView": 1, "byteOffset": 80, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"})"})
    gltf["accessors"].push_back(json::parse(accessor));
  gltf["scenes"][0]["nodes"].push_back(2);
  gltf["nodes"].push_back({{"translation", {0, 0, 7}}});
  gltf["nodes"][1]["skin"] = 0;
  gltf["skins"] = json::parse(R"([{"joints": [2], "inverseBindMatrices": 3}])");
  json& primitive = gltf["meshes"][0]["primitives"][0];
  primitive["attributes"].update({{"JOINTS_0", 4}, {"WEIGHTS_0", 5}});
  // The transforms of the mesh's own node do not count.
  EXPECT_EQ(load_gltf().parts[0].vertices[1].position, (Vec3{2, 0, 7}));
  primitive["targets"] = json::parse(R"([{"POSITION": 0}])");
  gltf["meshes"][0]["weights"] = {0.5};
  EXPECT_EQ(load_gltf().parts[0].vertices[1].position, (Vec3{3, 0, 7}));
  gltf["nodes"][1]["weights"] = {1.0};
  EXPECT_EQ(load_gltf().parts[0].vertices[1].position, (Vec3{4, 0, 7}));
}

TEST_F(MeshFile, GltfMaterialsGlowAndCutAsSpecified) {
  gltf["nodes"] = json::parse(R"([{"mesh": 0}])");
  gltf["meshes"][0]["primitives"].push_back(json::parse(R"({"attributes": {"TEXCOORD_0": 2}})"));
  const auto pixel = [&](std::string_view material, std::string_view layer = "") {
    gltf["materials"][0] = json::parse(material);
    load_gltf();
    folder.write(
        "scene.json",
        fmt::format(
            R"({{"size": [8, 8], "camera": {{"eye": [0.2, 0.2, 5], "target": [0.2, 0.2, 0], "ortho_height": 0.2}},
        "light": {{"from": [0, 0, -1], "ambient": "#000000"}}, "layers": [{{"mesh": "mesh.gltf", {} "instances": [{{"position": [0, 0, 0]}}]}}]}})",
            layer));
    return render_everywhere(load_scene(folder / "scene.json")).at(4, 4);
  };
  EXPECT_EQ(pixel("{}"), kBlack);
  EXPECT_EQ(pixel(R"({"extensions": {"KHR_materials_unlit": {}}})"), kWhite);
  EXPECT_EQ(pixel(R"({"emissiveFactor": [0, 1, 0]})"), kGreen);
  EXPECT_EQ(pixel(R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}})").g, 0);
  EXPECT_EQ(pixel(R"({"alphaMode": "MASK", "alphaCutoff": 1.1})"), kClear);
  constexpr std::string_view kGlass =
      R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.6]}})";
  EXPECT_EQ(pixel(kGlass).a, 153);
  EXPECT_EQ(pixel(kGlass, R"("alpha": "test",)").a, 255);
}

TEST_F(MeshFile, APlusInAGltfUriIsAPlus) {
  folder.write("a+b.bin", buffer);
  EXPECT_EQ(load_gltf(R"([{"op": "replace", "path": "/buffers/0/uri", "value": "a+b.bin"}])").parts.size(),
            1U);
}

}  // namespace
}  // namespace placard::test
