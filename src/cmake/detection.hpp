#pragma once

#include "cmake/script.hpp"
#include "plan/plan.hpp"

/// CMake's own detection of nvcc, in enable_language(CUDA).
namespace condacuda {

/// What CMake must change while it detects, and put back afterwards.
void shelter_detection(const Plan& plan, const Workspace& work, Script& script);

// Detection is most of a fresh configure, so its result is cached. This leans on CMake's internal
// layout, and is therefore done only for the versions that the tests cover.

/// Puts a saved result into a build folder that has none. If there is none to put, gives the key
/// under which remember_detection should save it.
std::string restore_detection(const Request& request, const Plan& plan, const os::Cache& cache);
void remember_detection(const Request& request, const std::string& key, const os::Cache& cache);

/// The nvcc that CMake really uses in this build folder, in whichever directory it was enabled.
std::string detected_nvcc(const Request& request);

}  // namespace condacuda
