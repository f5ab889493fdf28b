#include <map>

#include "placard/files.h"
#include "placard/outputs.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

class OutputFiles : public ProgramTest {
 protected:
  OutputFiles() {
    Dice dice(1);
    save_image(random_texture(dice, 32, 32), folder / "leaf.png");
    folder.write("areas.csv", "x,y,z\n0,0,0\n");
    write_scene("scene.json", "leaf.png");
    folder.write("base.json", R"({"texture": "leaf.png"})");
    folder.write("tall.json", R"({"from": "base.json", "height": 3})");
    folder.write("tree.obj",
                 "mtllib tree.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n");
    folder.write("tree.mtl", "newmtl a\n");
  }

  void write_scene(std::string_view name, std::string_view asset) {
    folder.write(
        name,
        fmt::format(
            R"({{"size": [30, 30], "camera": {{"fit": {{}}}}, "layers": [{{"asset": "{}", "instances": "areas.csv"}}]}})",
            asset));
  }

  std::map<std::string, std::string> files() {
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      const std::string name = entry.path().lexically_relative(folder.path()).string();
      if (name != ".out" && name != ".err") all[name] = entry.is_regular_file() ? folder.read(name) : "";
    }
    return all;
  }

  /// Holds if the command fails with this cause, and leaves every file as it was.
  testing::AssertionResult changes_nothing(std::string_view command, const std::string& cause,
                                           std::string_view shell = "") {
    const auto before = files();
    if (run(command, shell) == 0) return testing::AssertionFailure() << command << " succeeded";
    if (files() != before) return testing::AssertionFailure() << command << " changed files";
    return mentions(err, {cause}) << " from " << command;
  }
};

TEST_F(OutputFiles, NoCommandReplacesWhatItReads) {
  write_scene("results.json", "leaf.png");
  ASSERT_EQ(run("render scene.json -o picture.png"), 0) << err;
  ASSERT_EQ(run("convert leaf.png V.asset"), 0) << err;
  write_scene("unity.json", "V.asset");
  folder.write("t_placard_0.png", folder.read("leaf.png"));
  folder.write("tree.mtl", "newmtl a\nmap_Kd t_placard_0.png\n");
  std::filesystem::create_symlink("leaf.png", folder / "link.png");
  for (const char* command :
       {"savings scene.json --report .", "compare results.json picture.png --report .",
        "cutout tall.json -o base.json", "bake tree.obj --size 16 -o t.json",
        "render unity.json -o new.png --stats V_placard.mat", "render scene.json -o link.png"})
    EXPECT_TRUE(changes_nothing(command, "job's own files"));
  EXPECT_TRUE(
      changes_nothing("bake tree.obj --size 16 -o W.asset --sheet W_placard_color.png", "two outputs"));
}

TEST_F(OutputFiles, NoCommandReplacesAFileOfAnotherKind) {
  for (const char* command :
       {"cutout leaf.png -o scene.json", "convert leaf.png scene.json", "bake tree.obj -o scene.json"})
    EXPECT_TRUE(changes_nothing(command, "is a scene"));
  EXPECT_TRUE(changes_nothing("render scene.json -o new.png --stats base.json", "is an asset"));
}

TEST_F(OutputFiles, ACommandReplacesItsOwnEarlierOutput) {
  for (const char* command :
       {"render scene.json -o a.png --stats s.json --depth d.npy", "cutout leaf.png -o c.json",
        "cutout c.json -o c.json", "bake tree.obj --size 16 -o b.json", "bake tree.obj --size 16 -o B.asset",
        "compare scene.json a.png --report r"}) {
    for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(run(command), 0) << command << err;
  }
}

TEST_F(OutputFiles, FilesThatBelongTogetherChangeTogetherOrNotAtAll) {
  ASSERT_EQ(run("bake tree.obj --size 16 --views 4 -o b.json"), 0) << err;
  // The limit lets the first atlas through, and stops a later file.
  EXPECT_TRUE(changes_nothing("bake tree.obj --size 16 --views 64 -o b.json", "too large",
                              "trap '' XFSZ; ulimit -f 4;"));

  save_image(Image(1, 1), folder / "old.png");
  EXPECT_TRUE(changes_nothing("render scene.json -o old.png --stats nowhere/s.json", "nowhere"));
  std::filesystem::permissions(folder / "old.png", std::filesystem::perms::owner_read);
  EXPECT_TRUE(changes_nothing("render scene.json -o old.png", "read-only"));
}

TEST_F(OutputFiles, ADraftHasNoNameForAKilledRunToLeave) {
  const auto before = files();
  Outputs outputs;
  outputs.write(folder / "new.txt", any_kind(), "whole");
  EXPECT_EQ(files(), before);
  outputs.commit();
  EXPECT_EQ(folder.read("new.txt"), "whole");
}

}  // namespace
}  // namespace placard::test
