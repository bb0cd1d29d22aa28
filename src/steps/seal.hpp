#pragma once

#include "checks/audit.hpp"
#include "steps/compilers.hpp"

namespace condacuda {

/// Keeps other toolkits out of the user's own build.
struct Seal {
  /// Empty if the user means to mix. It holds:
  ///   root/    the default header folders, with another toolkit's files replaced or left out
  ///   lib/     the toolkit's libraries, and for each that it lacks a file that stops the linker
  ///   compile, lacks, try_compile.cmake    see seal/scripts.hpp
  std::string folder;
  /// Files and folders that a project's own searches must pass over.
  Strings foreign;
  /// The default folders of which root/ has a copy, which goes stale when they change.
  Strings mirrored;
};

/// The folder is made under `homes`, and named after its contents.
Seal plan_seal(const AuditScope& scope, const Compilers& compilers, const Surroundings& where,
               const std::string& homes);

}  // namespace condacuda
