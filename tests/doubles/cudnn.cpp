// A cuDNN that only tells its version.

#include <cstddef>

// NOLINTNEXTLINE(readability-identifier-naming): it is cuDNN's name.
extern "C" std::size_t cudnnGetVersion() { return 90102; }
