// The constants are those that each curve's authors publish.

#include "golden/judge/diagnosis/tone_curves.h"

#include <numbers>

namespace placard::diagnosis {
namespace {

using Rgb = Eigen::Array3f;

Rgb times(const Eigen::Matrix3f& matrix, const Rgb& color) { return matrix * color.matrix(); }

Rgb reinhard(const Rgb& light) { return light / (1 + light); }

/// Stephen Hill's fit.
Rgb aces(const Rgb& light) {
  const Eigen::Matrix3f into{
      {0.59719F, 0.35458F, 0.04823F}, {0.07600F, 0.90834F, 0.01566F}, {0.02840F, 0.13383F, 0.83777F}};
  const Eigen::Matrix3f back{
      {1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F}};
  const Rgb x = times(into, light);
  return times(back, (x * (x + 0.0245786F) - 0.000090537F) / (x * (0.983729F * x + 0.4329510F) + 0.238081F));
}

/// Krzysztof Narkowicz's fit.
Rgb aces_per_channel(const Rgb& x) { return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F); }

/// Jim Hejl and Richard Burgess-Dawson's curve, with its own gamma undone.
Rgb cineon(const Rgb& light) {
  const Rgb x = (light - 0.004F).max(0);
  return (x * (6.2F * x + 0.5F) / (x * (6.2F * x + 1.7F) + 0.06F)).pow(2.2F);
}

Rgb khronos_neutral(const Rgb& light) {
  constexpr float kKnee = 0.76F;
  const float darkest = light.minCoeff();
  Rgb color = light - (darkest < 0.08F ? darkest - 6.25F * darkest * darkest : 0.04F);
  const float peak = color.maxCoeff();
  if (peak < kKnee) return color;
  const float compressed = 1 - (1 - kKnee) * (1 - kKnee) / (peak + 1 - 2 * kKnee);
  const float kept = 1 / (0.15F * (peak - compressed) + 1);
  return color * (compressed / peak * kept) + compressed * (1 - kept);
}

Rgb exponential(const Rgb& light) { return 1 - (light * (-1.590579F * std::numbers::ln2_v<float>)).exp(); }

const Choices<ToneCurve> kToneCurves{{"Reinhard's", reinhard},
                                     {"ACES", aces},
                                     {"ACES", aces_per_channel},
                                     {"Cineon", cineon},
                                     {"Khronos PBR Neutral", khronos_neutral},
                                     {"an exponential", exponential}};

}  // namespace

Choices<ToneCurve> tone_curves() { return kToneCurves; }

}  // namespace placard::diagnosis
