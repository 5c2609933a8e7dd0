// configure links this to a LibTorch and loads it in R. That fails for a LibTorch with another C++ ABI, whose functions
// on strings have other names, and for one that needs a newer C++ library than R has loaded.

#include <c10/core/Device.h>

extern "C" bool tfgatenet_probe() { return c10::Device("cpu").str() == "cpu"; }
