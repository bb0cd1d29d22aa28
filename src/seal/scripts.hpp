#pragma once

#include "text/strings.hpp"

namespace condacuda {

/// The small programs that a sealed build runs. They are shell scripts, so that no build needs the
/// probe, which may live in the cache.

/// A component that the toolkit lacks.
struct Lack {
  /// Shell patterns for its headers.
  Strings headers;
  std::string library;
  /// The finding, as it is printed.
  std::string message;
};

/// `lacks NAME` prints the message for a header or a library's file, if there is one.
std::string lacks_script(const std::vector<Lack>& lacks);

/// Stands where a library is lacking. The linker reads it as a script, and stops with its message.
std::string lacking_library(const Lack& lack);

/// `compile COMMAND...` runs a compiler, perhaps behind a launcher, and explains a missing header.
/// `flags` are added for the compilers that match each shell pattern. `mirrored` folders are
/// replaced by their mirrors under `folder`/root.
std::string compile_script(const std::string& folder,
                           const std::vector<std::pair<std::string, std::string>>& flags,
                           const Strings& mirrored);

/// For CMake's try_compile, so that a project's checks see what its targets will.
std::string try_compile_script(const std::string& folder);

}  // namespace condacuda
