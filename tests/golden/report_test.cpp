#include "placard/report.h"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "golden/backends/webgl/browser.h"
#include "placard/error.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

const std::string kAwkward = R"(</script><img src=x onerror="document.title='run'"> & ]]> "é")";

/// One scene that passes, one that is drawn flipped, and one with no picture.
Results mixed_results() {
  Suite suite = load_suite(installed_suite(), {"add_saturates", "texture_upright", "views_yaw"});
  suite.scenes[1].rule = kAwkward;
  return conform(suite, kAwkward + "\x01\xff", [](const SuiteScene& entry) {
    if (entry.name == "views_yaw") throw InputError("no picture");
    const Image ours = render(entry.scene);
    return entry.name == "add_saturates"
               ? ours
               : painted(160, 120, [&](int x, int y) { return ours.at(x, 119 - y); });
  });
}

TEST(Report, JUnitHasEachOutcome) {
  pugi::xml_document document;
  const std::string text = junit_text(mixed_results());
  ASSERT_TRUE(document.load_string(text.c_str()));
  EXPECT_EQ(text.find_first_of("\x01\xff"), std::string::npos);
  const auto value = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(document); };
  EXPECT_EQ(value("concat(//@tests, //@failures, //@errors, //@skipped, count(//testcase))"), "31103");
  EXPECT_TRUE(value("//testsuite/@name").starts_with(kAwkward));
  EXPECT_TRUE(mentions(value("//testcase[@name='texture_upright']/failure/@message"), {"flipped"}));
  EXPECT_TRUE(mentions(value("//failure"), {kAwkward, "layers[0].instances[0]"}));
  EXPECT_TRUE(mentions(value("//testcase[@name='views_yaw']/error/@message"), {"no picture"}));
}

TEST(Report, ThePageZoomsAndFlipsInChromium) {
  const Folder folder;
  folder.write("page.html", html_text(mixed_results()) + R"(<pre id="results"></pre><script>
      document.querySelectorAll("nav button")[1].click();
      onload = () => {
        const width = () => element("first").getBoundingClientRect().width;
        const seen = {order: [...document.querySelectorAll("nav button")].map(button => button.textContent).join(),
                      rule: encodeURIComponent(element("rule").textContent), title: document.title,
                      groups: [...document.querySelectorAll("nav h2")].map(heading => heading.textContent).join(),
                      sizes: [...document.images].map(image => image.naturalWidth), before: width()};
        element("zoom-in").click();
        seen.zoomed = width();
        element("go-to-worst").click();
        const box = element("first").getBoundingClientRect();
        panes[0].firstChild.dispatchEvent(new MouseEvent("mousemove", {clientX: box.left + 16 * 25.5, clientY: box.top + 16 * 12.5}));
        seen.readout = element("readout").textContent;
        seen.scrolled = panes.every(pane => pane.scrollTop === panes[0].scrollTop) && width();
        const actual = element("second").src;
        dispatchEvent(new KeyboardEvent("keydown", {key: "f"}));
        seen.flipped = element("first").src === actual && element("first-title").textContent;
        seen.rule_is_text = decodeURIComponent(seen.rule) === data.scenes[1].rule && seen.rule.includes("script");
        element("results").textContent = JSON.stringify(seen);
      };</script>)");
  const auto seen = nlohmann::json::parse(golden::results_of_page(folder / "page.html"));
  EXPECT_EQ(seen["order"], "views_yawerror,texture_uprightfailed,add_saturatespassed");
  EXPECT_EQ(seen["groups"],
            "Problems (1),The picture is flipped: its rows are stored from the bottom (1),Passed (1)");
  EXPECT_EQ(seen["title"], "Placard report");
  EXPECT_EQ(seen["rule_is_text"], true);
  EXPECT_EQ(seen["sizes"], (std::vector{160, 160, 160, 160}));
  EXPECT_NEAR(seen["zoomed"], 2 * seen["before"].get<double>(), 0.1);
  EXPECT_EQ(seen["scrolled"], 16 * 160);
  EXPECT_EQ(seen["flipped"], "Actual");
  // The card covers rows 10 to 89, so flipped it leaves row 12 bare.
  EXPECT_TRUE(mentions(seen["readout"], {"(25, 12) Expected [", "Actual [40, 60, 80, 255]"}));
}

}  // namespace
}  // namespace placard::test
