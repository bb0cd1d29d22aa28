#pragma once

#include "request/request.hpp"
#include "request/settings.hpp"

namespace condacuda {

CMakeRun read_cmake(const Settings& settings, Caller caller);

}  // namespace condacuda
