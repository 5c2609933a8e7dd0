#pragma once

// Moving data to and from a LibTorch device.

#include <ATen/ATen.h>
#include <c10/core/AutogradState.h>

#include <new>
#include <stdexcept>
#include <vector>

#include "cuda/launch.h"

namespace tfgatenet::libtorch {

using cuda::Index;

struct Device {
  at::Device place;
  cuda::Launcher launch;  // Runs kernels on the memory of that place.
  bool fused;             // Whether the layers that have kernels use them, and not autograd.

  at::Tensor empty(at::IntArrayRef shape, at::ScalarType type = at::kFloat) const {
    return at::empty(shape, at::TensorOptions(place).dtype(type));
  }
  at::Tensor zeros(at::IntArrayRef shape) const { return empty(shape).zero_(); }
  at::Tensor count_to(Index end) const { return at::arange(end, at::TensorOptions(place).dtype(at::kLong)); }

  // Flat. A struct travels as its members, which are all of the type `Member`.
  template <class T, class Member = T>
  at::Tensor upload(const std::vector<T>& values) const {
    const auto count = static_cast<Index>(values.size() * sizeof(T) / sizeof(Member));
    const at::ScalarType type = c10::CppTypeToScalarType<Member>::value;
    return empty({count}, type).copy_(at::from_blob(const_cast<T*>(values.data()), {count}, type));
  }

  at::Tensor upload_indices(const std::vector<int>& values) const { return upload(values).to(at::kLong); }
};

template <class T = float>
std::vector<T> download(const at::Tensor& tensor) {
  const at::Tensor here = tensor.to(at::kCPU, c10::CppTypeToScalarType<T>::value).contiguous();
  return {here.data_ptr<T>(), here.data_ptr<T>() + here.numel()};
}

// For a kernel. Null if there is no tensor.
template <class T = float>
T* address(const at::Tensor& tensor) {
  TORCH_CHECK(!tensor.defined() || tensor.is_contiguous(), "A kernel was handed a tensor with gaps.");
  return tensor.defined() ? static_cast<T*>(tensor.data_ptr()) : nullptr;
}

inline cuda::Values values_of(const at::Tensor& tensor) {
  if (!tensor.defined()) {
    return {};
  }
  return {address(tensor), static_cast<int>(tensor.size(1)), static_cast<int>(tensor.size(2))};
}

// While it lasts, this thread's products keep single precision even where TF32 is on, as it is in NVIDIA's containers.
// Autograd stays on the thread, or else its own would not know.
class FullPrecision {
 public:
  FullPrecision() { state().set_multithreading_enabled(false); }
  ~FullPrecision() { state().set_multithreading_enabled(was_threaded_); }

 private:
  static c10::AutogradState& state() { return c10::AutogradState::get_tls_state(); }

  at::NoTF32Guard no_tf32_;
  bool was_threaded_ = state().get_multithreading_enabled();
};

// Calls `work` at full precision, and throws LibTorch's errors as the core expects them.
template <class Work>
auto guarded(const Work& work) {
  const FullPrecision precision;
  try {
    return work();
  } catch (const c10::OutOfMemoryError&) {
    throw std::bad_alloc();
  } catch (const c10::Error& error) {
    throw std::runtime_error(error.what_without_backtrace());
  }
}

}  // namespace tfgatenet::libtorch
