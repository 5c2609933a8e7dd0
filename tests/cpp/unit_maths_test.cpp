#include <gtest/gtest.h>

#include <bitset>
#include <cmath>

#define TFGATENET_ISA maths_test
#define TFGATENET_LANES 4
#include "cpu/tile.h"

namespace tfgatenet::maths_test {

TEST(UnitMaths, TanhAndSigmoidAreAccurateOverTheirRange) {
  for (int i = -3000; i <= 3000; ++i) {
    const float x = std::copysign(1e-6F * std::pow(1.0058F, static_cast<float>(std::abs(i))), static_cast<float>(i));
    EXPECT_NEAR(unit::tanh(splat(x)).data()[0] / std::tanh(static_cast<double>(x)), 1, 6e-7) << x;
    EXPECT_NEAR(unit::sigmoid(splat(x)).data()[0] * (1 + std::exp(-static_cast<double>(x))), 1, 4e-6) << x;
  }
}

TEST(UnitMaths, ExtremesSaturateAndNanSurvives) {
  EXPECT_NEAR(unit::tanh(splat(-INFINITY)).data()[0], -1, 1e-6);
  EXPECT_EQ(unit::sigmoid(splat(1e30F)).data()[0], 1);
  EXPECT_NEAR(unit::sigmoid(splat(-1e30F)).data()[0], 0, 1e-17);
  EXPECT_TRUE(std::isnan(unit::tanh(splat(NAN)).data()[0]));
  EXPECT_TRUE(std::isnan(unit::sigmoid(splat(NAN)).data()[0]));
}

TEST(Dropout, KeepsTheAskedShareIndependently) {
  constexpr std::uint32_t kUnits = 100000;
  for (const float rate : {0.1F, 0.5F, 0.75F}) {
    const unit::Dropout dropout(1, keep_threshold(rate));
    const unit::Dropout other(2, keep_threshold(rate));
    const auto share = [](const auto& bits_of) {
      double set = 0;
      for (std::uint32_t u = 0; u < kUnits; ++u) {
        set += static_cast<double>(std::bitset<32>(bits_of(u)).count());
      }
      return set / (32.0 * kUnits);
    };
    const double keep = 1 - rate;
    EXPECT_NEAR(share([&](std::uint32_t u) { return dropout.bits(u); }), keep, 0.001);
    EXPECT_NEAR(share([&](std::uint32_t u) { return dropout.bits(u) & dropout.bits(u + 1); }), keep * keep, 0.001);
    EXPECT_NEAR(share([&](std::uint32_t u) { return dropout.bits(u) & other.bits(u); }), keep * keep, 0.001);
    EXPECT_NEAR(share([&](std::uint32_t u) { return dropout.bits(u) & (dropout.bits(u) << 16U); }), keep * keep / 2,
                0.001);
  }
}

}  // namespace tfgatenet::maths_test
