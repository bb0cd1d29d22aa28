#pragma once

#include "python/environment.hpp"
#include "text/strings.hpp"

namespace condacuda {

/// A .pth file, which Python runs as it starts, so that builds inside any Python of an environment
/// get these variables.

std::string python_hook_path(const PythonEnvironment& python);
std::string python_hook(const Variables& variables);
/// Whether we wrote this text.
bool is_python_hook(const std::string& text);

}  // namespace condacuda
