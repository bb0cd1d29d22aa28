#pragma once

#include "text/strings.hpp"
#include "text/version.hpp"

/// NVIDIA's pip wheels, which unpack into site-packages/nvidia/.
namespace condacuda {

bool is_in_wheel(const std::string& path);
/// The release of the wheel that a file or folder lies in. For cuDNN and NCCL it is only the major.
Version wheel_release(const std::string& path);

}  // namespace condacuda
