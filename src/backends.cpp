// The backends that R can name.

#include "backends.h"

#include <Rcpp/Lightest>
#include <stdexcept>
#include <vector>

#include "cpu/engines.h"

using namespace tfgatenet;

namespace {

Offer libtorch;

std::vector<std::string> names_of(const std::vector<Backend>& backends) {
  std::vector<std::string> names(backends.size());
  std::transform(backends.begin(), backends.end(), names.begin(), [](const Backend& it) { return it.name; });
  return names;
}

}  // namespace

Backend tfgatenet::backend_named(const std::string& name) {
  for (const std::vector<Backend>& backends : {cpu_backends(), libtorch.backends}) {
    for (const Backend& backend : backends) {
      if (backend.name == name) {
        return backend;
      }
    }
  }
  throw std::invalid_argument("This machine has no instruction set or engine named '" + name + "'.");
}

const Offer& tfgatenet::libtorch_offer() {
  if (libtorch.backends.empty()) {
    throw std::logic_error("The LibTorch library is not loaded.");
  }
  return libtorch;
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> instruction_sets() { return names_of(cpu_backends()); }

// `entry` is the address of tfgatenet_offer() in the loaded library.
// [[Rcpp::export(rng = false)]]
Rcpp::List take_offer(SEXP entry) {
  using Untyped = void (*)();
  reinterpret_cast<decltype(&tfgatenet_offer)>(reinterpret_cast<Untyped>(R_ExternalPtrAddrFn(entry)))(&libtorch);
  return Rcpp::List::create(Rcpp::Named("backends") = names_of(libtorch.backends),
                            Rcpp::Named("version") = libtorch.version,
                            Rcpp::Named("why_not_cuda") = libtorch.why_not_cuda);
}

// [[Rcpp::export(rng = false)]]
std::string self_check(const std::string& name) {
  return libtorch_offer().reason_to_refuse(backend_named(name), cpu_backends()[0]);
}
