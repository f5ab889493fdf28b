#include "billboard/formats/table/csv_rows.h"
#include "billboard/formats/table/instance_table.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

std::vector<Instance> read(std::string_view text, Notices* notices = nullptr,
                           std::size_t limit = kMaxInstances) {
  const Folder folder;
  folder.write("trees.csv", text);
  Notices unread;
  Asset asset;
  asset.images = atlas_grid(4, 1);
  return io::read_instance_table(folder / "trees.csv", {{{io::FrameIndex(asset)}}}, limit,
                                 notices != nullptr ? *notices : unread)[0]
      .instances;
}

std::string refused(std::string_view text) {
  return refusal([&] { read(text); });
}

TEST(Csv, ReadsEveryColumn) {
  EXPECT_EQ(read("a,b,g,r,image,scale_y,scale,roll,yaw,z,y,x\n4,3,2,1,2,7,6,5,-4,3,2,4194304.125\n"),
            (std::vector<Instance>{{{4194304.125, 2, 3}, -4, 5, 6, 7, 2, {1, 2, 3, 4}}}));
  EXPECT_EQ(read("x,y,z,yaw,image\n1,2,3,,\n"), (std::vector<Instance>{{{1, 2, 3}}}));
}

TEST(Csv, FilesAsPeopleSaveThemReadLikeTheCleanOne) {
  const std::vector<Instance> clean{{{1.5, 0, -1234.25}, 90}, {{2, 0.5, 3}, 45}};
  for (const std::string_view text : {
           "x,y,z,yaw\n1.5,0,-1234.25,90\n2,0.5,3,45\n",
           "\xef\xbb\xbfx,y,z,yaw\r\n1.5,0,-1234.25,90\r\n2,0.5,3,45",
           "x,y,z,yaw\r1.5,0,-1234.25,90\r2,0.5,3,45\r",
           "X;Y;Z;Yaw\n1,5;0;-1234,25;90\n2;0,5;3;45\n",
           "sep=;\nx;y;z;yaw\n1,5;0;-1.234,25;90\n2;0,5;3;45\n",
           "x\ty\tz\tyaw\n1,5\t0\t-1 234,25\t90\n2\t0,5\t3\t45\n",
           "x;y;z;yaw\n1,5;0;\u22121\u00a0234,25;90\n2;0,5;3;45\n",
           "x;y;z;yaw\n1.5;0;-1234.25;90\n2;0.5;3;45\n",
           "x|y|z|yaw\n1.5|0|-1234.25|90\n2|.5|3.|4.5E+01\n",
           "\"x\",\"y\",\"z\",\"yaw\"\n\"1.5\",\"0\",\"-1,234.25\",\"90\"\n\"2\",\"0.5\",\"3\",\"45\"\n",
           "x,y,z,yaw\n\"1,5\",0,\"-1234,25\",90\n2,\"0,5\",3,45\n",
           "Trees; north \"plot, by x\n\n,,,\nx,y,z,yaw\n\n1.5,0,-1234.25,90\n,,,\n  \n2,0.5,3,45\n\n",
           "# x, y , z,yaw,\n +1.5, 0 , -1234.25,90,\n2,0.5,3,45,,\n",
           ",x,y,z,note,yaw\n0,1.5,0,-1234.25,\"two\nlines, \"\"quoted\"\"\",90\n1,2,0.5,3,5\" pipe,45\n",
       }) {
    EXPECT_EQ(read(text), clean) << text;
  }
}

TEST(Csv, RowsAcrossReadingBuffersAreWhole) {
  std::string text = "x,y,z\r\n";
  for (int k = 0; k < 150000; ++k) text += std::to_string(k) + ",0,1\r\n";
  const auto instances = read(text);
  ASSERT_EQ(instances.size(), 150000U);
  for (int k = 0; k < 150000; ++k) ASSERT_EQ(instances[k].position, (Vec3{1.0 * k, 0, 1}));
  EXPECT_TRUE(mentions(refused(text + "oops,0,0\r\n"), {"line 150002"}));
}

TEST(Csv, OtherColumnsArePassedOverWithANotice) {
  Notices notices;
  EXPECT_EQ(read("x,y,z,species,r,a\n1,2,3,oak,0.4,9\n", &notices),
            (std::vector<Instance>{{.position = {1, 2, 3}, .tint = {255, 255, 255, 9}}}));
  ASSERT_EQ(notices.size(), 1U);
  read("x,y,z,H\xf6he\n1,2,3,4\n", &notices);
  EXPECT_TRUE(mentions(notices.at(1), {"H\ufffdhe"}));
  EXPECT_TRUE(mentions(notices[0], {"trees.csv", "\"species\"", "\"r\" (a tint needs r, g and b"}));
}

TEST(Csv, ErrorsNameTheFileLineAndCause) {
  EXPECT_TRUE(mentions(refused("x,y,z\n1,2,3\n\n1,NaN,3\n"), {"trees.csv", "line 4", "y", "NaN"}));
  EXPECT_TRUE(mentions(refused("x,y,z\n1,inf,3\n"), {"line 2", "y: is inf"}));
  EXPECT_TRUE(mentions(refused("x,y,z\n1,2,3m\n"), {"line 2", "\"3m\" is not a number"}));

  EXPECT_TRUE(mentions(refused("x,y,z,yaw\n1,2,3\n"), {"line 2", "yaw: is missing"}));
  EXPECT_TRUE(mentions(refused("x,y,z\n1,5,2,5,3,5\n"), {"line 2", "6 fields", "decimal commas"}));
  EXPECT_TRUE(mentions(refused("x,y,z,image\n1,2,3,4\n"), {"line 2", "image", "0 to 3"}));
  EXPECT_TRUE(mentions(refused("x,y,z,a\n1,2,3,0.5\n"), {"line 2", "whole number"}));
  EXPECT_TRUE(mentions(refused("x,y,z,note\n1,2,3,\"open\n4,5,6,\n"), {"line 2", "never closed"}));
  EXPECT_TRUE(mentions(refused("x,y,z,x\n"), {"line 1", "twice"}));
  EXPECT_TRUE(mentions(refused("x,y\n1,2\n"), {"line 1", "no column z"}));
  EXPECT_TRUE(mentions(refused("1,2,3\n"), {"no header"}));
  EXPECT_TRUE(mentions(refused(""), {"no header"}));
  EXPECT_TRUE(mentions(refused(std::string(2 << 20, 'x')), {"line 1", "limit"}));
  EXPECT_TRUE(mentions(refusal([] { read("x,y,z\n1,2,3\n4,5,6", nullptr, 1); }), {"limit"}));
}

TEST(Csv, ALastRowOfTotalsIsNoInstance) {
  Notices notices;
  EXPECT_EQ(read("name,x,y,z\na,1.5,0,2\nb,4,0,1\nTotal,5.5,0,3\n", &notices).size(), 2U);
  EXPECT_TRUE(mentions(notices.back(), {"totals"}));
  EXPECT_EQ(read("name,x,y,z\na,1.5,0,2\nb,4,0,1\nTotal,7,0,3\n").size(), 3U);
}

TEST(Csv, AmbiguousMarksAreNotGuessed) {
  EXPECT_TRUE(mentions(refused("x,y,z\n\"1,234\",0,5\n"), {"line 2", "decimals or thousands"}));
  EXPECT_TRUE(mentions(refused("x;y;z\n1.234;0;5\n2,5;0;5\n"), {"line 3", "line 2", "one decimal mark"}));
  EXPECT_TRUE(mentions(refused("x;y;z\n1.234;0;5\n"), {"line 2", "decimals or thousands"}));
  EXPECT_TRUE(
      mentions(refused("x\ty\tz\n1.500\t0\t5\n1.234.567\t0\t5\n"), {"line 2", "line 3", "thousands"}));
  EXPECT_TRUE(mentions(refused("x;y;z\n1,234,567;0;5\n1,500;0;5\n"), {"line 3", "line 2", "thousands"}));
  EXPECT_EQ(read("x;y;z\n1,234;0;5\n").at(0).position.x, 1.234);
}

TEST(FieldSplitter, ReadsBackWhateverWasQuoted) {
  for (int seed = 0; seed < scaled(500); ++seed) {
    Dice dice(seed);
    const char separator = dice.pick({',', ';', '\t'});
    std::vector<std::string> cells(dice.whole(1, 5));
    std::string row;
    for (std::string& cell : cells) {
      for (int k = dice.whole(0, 12); k > 0; --k) cell += dice.pick({'a', 'b', '"', ',', ';', '\n'});
      const bool is_plain = cell.find_first_of("\",;\n") == std::string::npos && dice.one_in(2);
      row += (is_plain ? cell : " \"" + io::replaced(cell, "\"", "\"\"") + "\" ") + separator;
    }
    row.back() = '\n';
    io::FieldSplitter splitter(separator);
    for (std::size_t start = 0; start < row.size(); start = row.find('\n', start) + 1) {
      const std::size_t end = row.find('\n', start);
      ASSERT_EQ(splitter.feed(std::string_view(row).substr(start, end - start)), end + 1 == row.size())
          << row;
    }
    EXPECT_EQ(std::vector<std::string>(splitter.begin(), splitter.end()), cells) << row;
  }
}

}  // namespace
}  // namespace placard::test
