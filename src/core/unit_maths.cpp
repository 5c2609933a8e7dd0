#include "core/unit_maths.h"

namespace tfgatenet::unit {

AdamStep adam_step(float rate, int step) {
  const double second_correction = std::sqrt(1 - std::pow(kAdamSecondDecay, step));
  return {static_cast<float>(rate * second_correction / (1 - std::pow(kAdamFirstDecay, step))),
          static_cast<float>(kAdamEpsilon * second_correction), static_cast<float>(rate * second_correction)};
}

}  // namespace tfgatenet::unit
