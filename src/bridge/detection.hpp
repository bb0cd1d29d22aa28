#pragma once

#include "bridge/script.hpp"
#include "flow/job.hpp"

/// CMake's own detection of nvcc, in enable_language(CUDA).
namespace condacuda {

/// What CMake must change while it detects, and put back afterwards.
void shelter_detection(const Job& job, const Plan& plan, Script& script);

// Detection is most of a fresh configure, so its result is cached. This leans on CMake's internal
// layout, and is therefore done only for the versions that the tests cover.

/// Puts a saved result into a build folder that has none. If there is none to put, gives the key
/// under which remember_detection should save it.
std::string restore_detection(const Job& job, const Plan& plan);
void remember_detection(const Job& job, const std::string& key);

/// The nvcc that CMake really uses in this build folder, in whichever directory it was enabled.
std::string detected_nvcc(const Request& request);

}  // namespace condacuda
