#pragma once

#include "conda/packages.hpp"

/// Which CUDA release a conda package belongs to.
namespace condacuda {

/// The compiler, the runtime and their headers: every CUDA build uses these.
bool is_core_package(const std::string& name);
/// The core, and the libraries that ship with each release. Not cuDNN or NCCL.
bool is_toolkit_package(const std::string& name);
/// "libcublas" for libcublas-dev and libcublas-static; "cuda-cudart" for cuda-cudart-dev_linux-64.
std::string package_family(const std::string& name);

/// The releases that shipped this version; none if that is not known.
std::vector<Version> releases_of(const PackageRecord& record);
/// The spec that asks for this package as `release` shipped it.
std::string spec_for_release(const std::string& name, const Version& release, bool pinned);

}  // namespace condacuda
