#pragma once

// Penalties and early stopping leave a network's logits too timid. One factor, learned on held-out rows, mends that.

#include <vector>

#include "core/loss.h"
#include "core/network.h"

namespace tfgatenet {

// From 1/2 to 2, and drawn towards 1 where the rows are few.
float best_logit_scale(const Loss& loss, const std::vector<int>& rows, const HeadValues& logits);

// Multiplies every logit of the network by `factor`.
void scale_heads(const Network& network, float factor, std::vector<float>& parameters);

}  // namespace tfgatenet
