#pragma once

#include <functional>

#include "toolkit/toolkit.hpp"

/// How another toolkit gets in through search paths and flags, and how to take it out.
namespace condacuda {

using FolderTest = std::function<bool(const std::string&)>;

/// Holds CUDA headers or libraries that are not this toolkit's. System folders never count:
/// they come last in every search, and much else lives in them.
bool is_foreign_folder(const std::string& folder, const Toolkit& toolkit);

/// Each returns its input untouched if nothing goes, and adds what went to `dropped`.
std::string filter_path_list(const std::string& list, const FolderTest& unwanted, Strings& dropped);
std::string filter_flags(const std::string& flags, const FolderTest& unwanted, Strings& dropped);

/// Takes every -ccbin out of nvcc's flags, and returns the one that would have won.
std::string take_host_option(std::string& flags);

/// Search paths that the compiler reads from the environment at build time.
const Strings& include_path_variables();
/// Flags that nvcc reads from the environment at build time.
const Strings& nvcc_flag_variables();

}  // namespace condacuda
