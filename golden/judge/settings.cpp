#include "golden/judge/settings.h"

#include <fmt/core.h>
#include <algorithm>

#include <bit>

namespace placard::golden {
namespace {

enum class Effect { kChanges, kWidens };

template <auto kMember>
auto& member_of(auto& profile) {
  if constexpr (requires { profile.pipeline.*kMember; }) {
    return profile.pipeline.*kMember;
  } else {
    return profile.conventions.*kMember;
  }
}

template <auto kMember>
Setting setting(std::string_view key, Effect effect, std::vector<Setting::Value> values) {
  return {key,
          !std::is_invocable_v<decltype(kMember), Pipeline>,
          effect == Effect::kWidens,
          std::move(values),
          [](const Profile& profile) { return static_cast<int>(member_of<kMember>(profile)); },
          [](Profile& profile, int number) {
            auto& member = member_of<kMember>(profile);
            member = static_cast<std::remove_reference_t<decltype(member)>>(number);
          }};
}

std::vector<Setting::Value> flag(std::string_view if_false, std::string_view if_true) {
  return {{0, "false", if_false}, {1, "true", if_true}};
}

std::vector<Setting::Value> space(std::string_view if_encoded, std::string_view if_linear) {
  return {{0, R"("encoded")", if_encoded}, {1, R"("linear")", if_linear}};
}

std::vector<Setting::Value> anisotropies() {
  static constexpr std::array<std::string_view, 15> kRatios{"2",  "3",  "4",  "5",  "6",  "7",  "8", "9",
                                                            "10", "11", "12", "13", "14", "15", "16"};
  std::vector<Setting::Value> values{{1, "1", "filtering is isotropic"}};
  for (const std::string_view ratio : kRatios) {
    const int number = values.back().number + 1;
    values.push_back(
        {number, ratio, "filtering is anisotropic", std::has_single_bit(static_cast<unsigned>(number))});
  }
  return values;
}

}  // namespace

const Setting::Value& Setting::value(int number) const {
  return values.at(
      std::find_if(values.begin(), values.end(), [&](const Value& each) { return each.number == number; }) -
      values.begin());
}

std::string Setting::entry(int number) const { return fmt::format(R"("{}": {})", key, value(number).json); }

const std::vector<Setting>& settings() {
  using enum Effect;
  static const std::vector<Setting> all{
      setting<&Pipeline::samples>("samples", kChanges,
                                  {{1, "1", "multisampling is off"},
                                   {2, "2", "multisampling is on, with 2 samples"},
                                   {4, "4", "multisampling is on, with 4 samples"},
                                   {8, "8", "multisampling is on, with 8 samples"}}),
      setting<&Pipeline::filter_space>("filter_space", kChanges,
                                       space("texels are filtered as they are stored",
                                             "texels are decoded from sRGB and filtered as linear light")),
      setting<&Pipeline::blend_space>(
          "blend_space", kChanges,
          space("colours are blended as they are stored", "colours are blended as linear light")),
      setting<&Pipeline::tested_also_blends>(
          "tested_also_blends", kChanges,
          flag("alpha-tested billboards are opaque", "alpha-tested billboards are sorted and blended too")),
      setting<&Pipeline::premultiplied_textures>(
          "premultiplied_textures", kChanges,
          flag("textures have straight alpha", "textures are premultiplied by their alpha before filtering")),
      setting<&Pipeline::sort>(
          "sort", kChanges,
          {{0, R"("depth")", "blended billboards are sorted by view depth"},
           {1, R"("distance")", "blended billboards are sorted by distance from the eye"},
           {2, R"("none")", "blended billboards are not sorted, but drawn in the file's order"}}),
      setting<&Pipeline::sort_point>("sort_point", kChanges,
                                     {{0, R"("position")", "billboards are sorted by their positions"},
                                      {1, R"("centre")", "billboards are sorted by their centres"}}),
      setting<&Pipeline::blended_writes_depth>(
          "blended_writes_depth", kChanges,
          flag("blended billboards write no depth", "blended billboards write depth")),
      setting<&Conventions::later_wins_ties>(
          "later_wins_ties", kChanges,
          flag("at equal depth the earlier billboard wins", "at equal depth the later billboard wins")),
      setting<&Conventions::ignore_alpha>(
          "ignore_alpha", kWidens,
          flag("the picture's alpha is coverage", "the picture's alpha is not coverage")),
      setting<&Pipeline::mips>("mips", kWidens,
                               {{0, R"("given")", "the mip levels are those given"},
                                {1, R"("generated")", "the engine generates its own mip levels"}}),
      setting<&Pipeline::alpha_to_coverage>("alpha_to_coverage", kChanges,
                                            flag("alpha-to-coverage is off", "alpha-to-coverage is on")),
      setting<&Pipeline::anisotropy>("anisotropy", kWidens, anisotropies()),
      setting<&Pipeline::dither>("dither", kWidens,
                                 flag("colours are not dithered", "colours are dithered"))};
  return all;
}

const Setting& setting_named(std::string_view key) {
  return settings().at(std::find_if(settings().begin(), settings().end(),
                                    [&](const Setting& each) { return each.key == key; }) -
                       settings().begin());
}

}  // namespace placard::golden
