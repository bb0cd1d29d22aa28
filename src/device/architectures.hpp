#pragma once

#include <cstdint>

#include "text/strings.hpp"

namespace condacuda {

struct Architecture {
  /// 90 for compute capability 9.0.
  int number = 0;
  /// "a" for that exact GPU, "f" for its family, or nothing.
  std::string suffix;
  bool real = true;
  bool ptx = true;

  /// "90a".
  std::string target() const { return std::to_string(number) + suffix; }
  /// As CMake spells it: "90a-real".
  std::string str() const;
};

using Architectures = std::vector<Architecture>;

/// Adds it, or its machine code or PTX to the entry that has its target.
void merge_into(Architectures& list, const Architecture& added);

/// Takes "90", "9.0", "sm_90" and the like; nothing for other text.
std::optional<int> parse_capability(const std::string& text);
/// "9.0".
std::string capability_text(int number);

/// CMake's list, and the spellings of nvcc and PyTorch. `supported` is nvcc's own list, from which
/// `all` and `all-major` are made. Throws Stop on a word that it does not know.
Architectures parse_architectures(const std::string& text, const Strings& supported);
/// What -gencode, -arch and -code ask for, as such a list.
std::string architectures_in_flags(const std::string& flags);
Strings architecture_names(const Architectures& architectures);

/// Real code for the first GPU of each major version, and PTX for those to come.
Architectures portable_architectures(const Strings& supported);
/// The best code for each of these GPUs. One that is older than nvcc gets none.
Architectures architectures_for(std::vector<int> capabilities, const Strings& supported);

enum class Fit : std::uint8_t { none, ptx, real };
/// The best that a GPU can run out of this list.
Fit fit_of(const Architectures& architectures, int capability);

Strings gencode_flags(const Architectures& architectures);
/// For TORCH_CUDA_ARCH_LIST: "8.0;9.0+PTX".
std::string torch_list(const Architectures& architectures);
/// The other way, as CMake's list.
std::string from_torch_list(const std::string& list);
/// "CUDA 12.8 and later", to word a message; nothing for a target that is new to us.
std::string releases_with(const Architecture& architecture);

}  // namespace condacuda
