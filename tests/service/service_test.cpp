// What a long-lived process needs. ThreadSanitizer runs this file too.

#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <latch>
#include <thread>

#include "base/workers.h"
#include "placard/files.h"
#include "placard/scatter.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

TEST(Service, RenderersRunSideBySideOnSharedAssets) {
  std::vector<Scene> scenes;
  std::vector<std::string> expected;
  for (int seed = 0; seed < scaled(8); ++seed) {
    Dice dice(seed);
    scenes.push_back(with_meshes(with_shading(random_scene(seed), dice), dice));
  }
  const auto draw_all = [&] {
    std::vector<std::string> pictures;
    for (const Scene& scene : scenes) {
      Renderer renderer(scene, {.threads = 3});
      renderer.set_instances(0, scene.layers[0].instances);
      Image frame(scene.width, scene.height);
      renderer.render(scene.cameras[0], frame.view());
      pictures.push_back(encode_png(frame.view()));
    }
    return pictures;
  };
  std::array<std::future<std::vector<std::string>>, 4> clients;
  for (auto& client : clients) client = std::async(std::launch::async, draw_all);
  expected.reserve(scenes.size());
  for (const Scene& scene : scenes) expected.push_back(encode_png(render(scene, {.threads = 1}).view()));
  for (auto& client : clients) EXPECT_TRUE(client.get() == expected);
}

TEST(Service, ACancelledRendererDrawsItsNextFrameRight) {
  // Faint added light hides nothing, so this frame would take minutes.
  Layer glow = layer_of(asset_of(Image(1, 1, {9, 9, 9, 1}), 512, 512),
                        scatter({.count = 300'000, .min = {256, 0, 0}, .max = {256, 0, 1}}));
  glow.alpha = AlphaMode::kAdd;
  Scene scene = pixel_scene(
      512, 512,
      {layer_of(asset_of(Image(1, 1, kRed), 2, 2), scatter({.count = 999, .max = {512, 512, 0}})), glow});
  Renderer renderer(scene, {.threads = 2});
  Image frame(512, 512);
  std::stop_source stop;
  renderer.set_stop_token(stop.get_token());
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    stop.request_stop();
  });
  EXPECT_THROW(renderer.render(scene.cameras[0], frame.view()), Cancelled);
  EXPECT_THROW(Renderer(scene, {.stop = stop.get_token()}), Cancelled);

  scene.layers[1].instances.resize(3);
  renderer.set_instances(1, scene.layers[1].instances);
  renderer.set_stop_token({});
  renderer.render(scene.cameras[0], frame.view());
  EXPECT_TRUE(same_pixels(frame, render(scene)));
}

/// Returns only if three calls run at once.
void meet_on_three_threads() {
  std::latch all(3);
  base::Workers(3).for_each(3, [&](std::size_t /*item*/, int /*worker*/) { all.arrive_and_wait(); });
}

TEST(Fork, AChildDrawsOnAllItsThreadsWithItsParentsRenderer) {
  const Scene scene = random_scene(3);
  const Image expected = render(scene);
  Renderer renderer(scene, {.threads = 3});
  meet_on_three_threads();
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    meet_on_three_threads();
    Image frame(scene.width, scene.height);
    renderer.render(scene.cameras[0], frame.view());
    _exit(frame == expected ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(Service, WorkersWithAffinityDoEachItemOnceAndNeverShareANumber) {
  for (const int threads : {1, 2, 7}) {
    for (const std::size_t items : {0, 1, 5, 1000}) {
      std::vector<std::atomic<int>> visits(items);
      std::vector<std::atomic<int>> busy(threads);
      base::Workers(threads).for_each_with_affinity(items, [&](std::size_t item, int worker) {
        EXPECT_EQ(busy[worker]++, 0);
        ++visits[item];
        std::this_thread::yield();
        --busy[worker];
      });
      for (const auto& count : visits) EXPECT_EQ(count, 1);
    }
  }
}

TEST(Service, AJobsExceptionReachesTheCaller) {
  const auto job = [](std::size_t item, int /*worker*/) {
    if (item == 50) throw InputError("fifty");
  };
  EXPECT_EQ(refusal([&] { base::Workers(4).for_each(99, job); }), "fifty");
}

TEST(Service, TheTightestQuotaOfAnyLevelCounts) {
  const Folder two;
  two.write("proc/self/cgroup", "0::/pods/a:b/app\n");
  two.write("sys/fs/cgroup/pods/a:b/app/cpu.max", "max 100000\n");
  EXPECT_EQ(base::cpu_quota(two.path()), std::nullopt);
  two.write("sys/fs/cgroup/pods/a:b/cpu.max", "250000 100000\n");
  two.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(base::cpu_quota(two.path()), 3);

  const Folder one;
  one.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  one.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  one.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(base::cpu_quota(one.path()), std::nullopt);
  one.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(base::cpu_quota(one.path()), 1);
}

}  // namespace
}  // namespace placard::test
