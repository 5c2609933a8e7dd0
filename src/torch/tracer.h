#pragma once

#include "torch/pass.h"

namespace tfgatenet::libtorch {

// The operations through which a block's forward maths also yields its gradients and its attributions. In an
// attribution pass each nonlinear step keeps its value but takes DeepLIFT's multiplier as its derivative, so that
// autograd propagates multipliers.
class Tracer {
 public:
  Tracer(Pass& pass, int block) : pass(pass), record(pass.records[block]), block_(block) {}

  // Members by `size` by 1.
  at::Tensor parameters(std::size_t offset, Index size) {
    at::Tensor slice = pass.parameters.narrow(1, static_cast<Index>(offset), size).variable_data();
    if (pass.purpose == Purpose::gradient) {
      record.probes.push_back({slice.requires_grad_(), static_cast<Index>(offset), {}, {}});
    }
    return slice.unsqueeze(2);
  }

  // Returns `x`, and credits the span with what passes through the result.
  at::Tensor credited(const at::Tensor& x, Span span, const at::Tensor& places = {}) {
    const at::Tensor explained = span.size > 0 ? counterpart(x) : at::Tensor();
    if (!explained.defined()) {
      return x;
    }
    at::Tensor probed = x.requires_grad() ? x.alias() : x.detach().requires_grad_();
    record.probes.push_back({probed, static_cast<Index>(span.offset), explained - x.detach(), places});
    return probed;
  }

  at::Tensor activate(Activation kind, const at::Tensor& x) {
    const at::Tensor explained = kind == Activation::identity ? at::Tensor() : counterpart(x);
    if (!explained.defined()) {
      return apply(kind, x);
    }
    return apply(kind, x.detach()) + wobble(x) * secant(kind, explained, x.detach());
  }

  // It changes by exactly each factor's change times the other's midpoint.
  at::Tensor product(const at::Tensor& x, const at::Tensor& y) {
    const at::Tensor explained_x = counterpart(x);
    const at::Tensor explained_y = counterpart(y);
    if (!explained_x.defined()) {
      return x * y;
    }
    return x.detach() * y.detach() + wobble(x) * unit::midpoint(explained_y, y.detach()) +
           wobble(y) * unit::midpoint(explained_x, x.detach());
  }

  Pass& pass;
  Record& record;

 private:
  // 0, with a derivative of 1.
  static at::Tensor wobble(const at::Tensor& x) { return x - x.detach(); }

  static at::Tensor apply(Activation kind, const at::Tensor& x) {
    switch (kind) {
      case Activation::tanh:
        return x.tanh();
      case Activation::sigmoid:
        return x.sigmoid();
      case Activation::relu:
        return x.relu();
      default:
        return x;
    }
  }

  // The rescale rule by its definition, which needs double precision. Points that nearly meet are moved apart.
  static at::Tensor secant(Activation kind, const at::Tensor& a, const at::Tensor& b) {
    const at::Tensor half_gap = (a.to(at::kDouble) - b) / 2;
    const at::Tensor middle = half_gap + b;
    const at::Tensor reach = half_gap.abs().clamp_min(1e-7);
    return ((apply(kind, middle + reach) - apply(kind, middle - reach)) / (2 * reach)).to(at::kFloat);
  }

  // In an attribution pass, what `x` was for the explained samples. Otherwise undefined.
  at::Tensor counterpart(const at::Tensor& x) {
    if (pass.purpose == Purpose::twin) {
      record.tape.push_back(x);
    }
    return pass.twin != nullptr ? pass.of_explained(pass.twin->records[block_].tape.at(played_++)) : at::Tensor();
  }

  int block_;
  std::size_t played_ = 0;
};

}  // namespace tfgatenet::libtorch
