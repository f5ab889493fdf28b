#include <fmt/core.h>

#include "placard/cutout.h"
#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

constexpr std::string_view kBillboard = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!1 &100 stripped
GameObject:
  m_Name: unrelated
--- !u!226 &22600000
BillboardAsset:
  height: 7.5
  width: 3
  bottom: -.125
  imageTexCoords:
  - {x: 0, y: 0, z: 0.5, w: 1}
  - {x: 1, y: 0, z: 0.5, w: -1}
  vertices:
  - {x: 0, y: 0}
  - {x: 1.0000001, y: 0}
  - {x: 0.5, y: 1}
  indices: 020000000100
  material: {fileID: 2100000, guid: 00000000000000000000000000000001, type: 2}
)";

constexpr std::string_view kColorMap =
    "{m_Texture: {fileID: 2800000, guid: 0000000000000000000000000000000a, type: 3}}";
constexpr std::string_view kNormalMap =
    "{m_Texture: {fileID: 2800000, guid: 0000000000000000000000000000000b, type: 3}}";

class UnityProject : public testing::Test {
 protected:
  UnityProject() {
    folder.write(kPath, kBillboard);
    for (const auto& [name, guid] :
         {std::pair("Looks/pine.mat", 1), {"Art [new]/pine.png", 10}, {"Art [new]/pine n.png", 11}})
      folder.write(fmt::format("Assets/{}.meta", name),
                   fmt::format("fileFormatVersion: 2\r\nguid: {:032x}\r\n", guid));
    save_image(painted(8, 4, [](int x, int y) { return x % 4 == 1 && y > 1 ? kGreen : kClear; }),
               folder / "Assets/Art [new]/pine.png");
    save_image(Image(8, 4, kBlue), folder / "Assets/Art [new]/pine n.png");
    write_material("m_ValidKeywords: [EFFECT_BUMP, EFFECT_HUE_VARIATION]", "    - {}: {}\n");
  }

  void write_material(std::string_view keywords, std::string_view layout) {
    const auto entry = [&](std::string_view name, std::string_view value) {
      return fmt::format(fmt::runtime(layout), name, value);
    };
    folder.write(
        "Assets/Looks/pine.mat",
        fmt::format("%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  {}\n  m_SavedProperties:\n    "
                    "m_TexEnvs:\n{}{}{}    m_Floats:\n{}    m_Colors:\n{}{}",
                    keywords, entry("_Detail", "{m_Texture: {fileID: 28, guid: gone}}"),
                    entry("_BumpMap", kNormalMap), entry("_MainTex", kColorMap), entry("_Cutoff", "0.33"),
                    entry("_Color", "{r: 0.9, g: 1, b: 0.7843137, a: 0.95}"),
                    entry("_HueVariation", "{r: 1, g: 0.5, b: 0, a: 0.1}")));
  }

  static void expect_pine(const Asset& asset) {
    const auto singles = [](const std::array<double, 4>& v) {
      return std::vector<float>(v.begin(), v.end());
    };
    EXPECT_EQ(std::tuple(asset.width, asset.height, asset.bottom, asset.cutoff),
              std::tuple(3, 7.5, -0.125, 0.33));
    ASSERT_EQ(asset.images.size(), 2U);
    EXPECT_EQ(std::tie(asset.images[1].x, asset.images[1].z, asset.images[1].w), std::tuple(1, 0.5, -1));
    EXPECT_EQ(asset.mesh_of(0), (CutoutMesh{{{0, 0}, {1, 0}, {0.5, 1}}, {2, 0, 1}}));
    EXPECT_EQ(singles(asset.color), (std::vector{0.9F, 1.0F, 0.7843137F, 0.95F}));
    EXPECT_EQ(singles(asset.hue_variation.value()), (std::vector{1.0F, 0.5F, 0.0F, 0.1F}));
    EXPECT_EQ(drawn_count(*asset.texture), 4);
    EXPECT_EQ(*asset.normal_texture, Image(8, 4, kBlue));
  }

  std::string refusal_after(std::string_view file, std::string_view bytes) {
    const std::string kept = folder.read(file);
    folder.write(file, bytes);
    std::string message = refusal([&] { load_asset(folder / kPath); });
    folder.write(file, kept);
    return message;
  }

  static std::string billboard_with(std::string_view old_text, std::string_view new_text) {
    return std::string(kBillboard).replace(kBillboard.find(old_text), old_text.size(), new_text);
  }

  static constexpr const char* kPath = "Assets/Trees/Far/pine.asset";
  Folder folder;
};

TEST_F(UnityProject, EveryLayoutOfAMaterialReadsAlike) {
  for (const char* layout : {"    - {}: {}\n", "      {}: {}\n",
                             "      data:\n        first:\n          name: {}\n        second: {}\n",
                             "    - first:\n        name: {}\n      second: {}\n"}) {
    write_material("m_ShaderKeywords: EFFECT_BUMP EFFECT_HUE_VARIATION", layout);
    expect_pine(load_asset(folder / kPath));
  }
  folder.write(kPath, billboard_with("020000000100", "[2, 0, 1]"));
  expect_pine(load_asset(folder / kPath));
  write_material("m_ShaderKeywords: ", "    - {}: {}\n");
  EXPECT_FALSE(load_asset(folder / kPath).hue_variation);
}

TEST_F(UnityProject, ARoundTripKeepsEveryFieldAndGuid) {
  const Folder out;
  save_asset(load_asset(folder / kPath), out / "ours.json");
  const Notices notices = save_asset(load_asset(out / "ours.json"), out / "a: b.asset");
  expect_pine(load_asset(out / "a: b.asset"));
  EXPECT_TRUE(mentions(notices.at(0), {"cuts off"}));
  const std::string first = out.read("a: b.asset") + out.read("a: b.asset.meta");
  save_asset(load_asset(out / "a: b.asset"), out / "a: b.asset");
  EXPECT_EQ(out.read("a: b.asset") + out.read("a: b.asset.meta"), first);
}

TEST_F(UnityProject, TheGridCanBeOverridden) {
  folder.write("pine.json", fmt::format(R"({{"from": "{}", "grid": [4, 2], "cutoff": 0.5}})", kPath));
  const Asset asset = load_asset(folder / "pine.json");
  EXPECT_EQ(std::tuple(asset.images.size(), asset.cutoff, asset.height), std::tuple(8U, 0.5, 7.5));
}

TEST_F(UnityProject, WhatIsBrokenIsNamedWithTheWayOut) {
  EXPECT_TRUE(
      mentions(refusal_after("Assets/Art [new]/pine.png", "version https://git-lfs.github.com/spec/v1\n"),
               {"pine.png", "git lfs pull"}));
  EXPECT_TRUE(mentions(refusal_after("Assets/Looks/pine.mat.meta", ""),
                       {"pine.asset: line 19", "material is missing", "0001", "Restore"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, std::string("\0\0\1", 3)), {"binary", "Force Text"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  a: 1\n"),
                       {"holds no BillboardAsset"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, billboard_with("7.5", "tall")), {"line 8", "not a number"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, billboard_with("w: 1}", "w: 1")), {"pine.asset: line 1"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, billboard_with("020000000100", "02000000010")),
                       {"line 18", "hexadecimal"}));
  EXPECT_TRUE(mentions(refusal_after(kPath, billboard_with("020000000100", "000100000100")),
                       {"is 256, out of range"}));
}

TEST(UnityExport, SaysFromWhatSizeItsCutoutIsLossless) {
  const Folder folder;
  Asset asset = asset_of(painted(64, 64, [](int x, int) { return x < 16 ? kWhite : kClear; }), 1, 1);
  asset.cutoff = 0.01;
  asset.vertices = {{0, 0}, {19.0 / 64, 0}, {19.0 / 64, 1}, {0, 1}};
  asset.indices = {0, 1, 2, 0, 2, 3};
  // Level 2, which is 16 texels tall, blurs the edge to 18 of level 0's texels, and level 3 to 20.
  EXPECT_TRUE(mentions(save_asset(asset, folder / "a.asset").at(0), {"at least 16 pixels tall"}));
}

TEST(UnityExport, RefusesByNameWhatUnityCannotHold) {
  const Folder folder;
  Asset asset = asset_of(Image(34, 2, kRed), 1, 1);
  asset.images = atlas_grid(17, 1);
  EXPECT_TRUE(mentions(refusal([&] { save_asset(asset, folder / "a.asset"); }), {"more than 16 images"}));
  asset.images = atlas_grid(2, 1);
  EXPECT_TRUE(mentions(
      refusal([&] { save_asset(make_cutout(asset, {.per_image = true}).asset, folder / "a.asset"); }),
      {"a mesh for each image"}));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(UnityProject, TheMaterialSuitsTheProjectsRenderPipeline) {
  const Asset pine = load_asset(folder / kPath);
  const auto material_with = [&](std::string_view package) {
    folder.write("Packages/manifest.json",
                 fmt::format(R"({{"dependencies": {{"com.unity.{}": "17.0.3"}}}})", package));
    save_asset(pine, folder / "Assets/Out.asset");
    return folder.read("Assets/Out_placard.mat");
  };
  EXPECT_TRUE(mentions(material_with("timeline"), {"guid: 0000000000000000f000000000000000"}));
  EXPECT_TRUE(mentions(material_with("render-pipelines.universal"), {"m_Shader: {fileID: 4800000"}));
  expect_pine(load_asset(folder / "Assets/Out.asset"));
  EXPECT_TRUE(mentions(refusal([&] { material_with("render-pipelines.high-definition"); }), {"HDRP"}));
}

}  // namespace
}  // namespace placard::test
