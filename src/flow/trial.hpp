#pragma once

#include "flow/job.hpp"
#include "trial/kernel.hpp"
#include "trial/trace.hpp"

namespace condacuda {

/// The deviceQuery program: built by CMake or by us, or taken from the cache.
class Trial {
 public:
  Trial(const Job& job, const Plan& plan);

  const TrialFiles& files() const { return files_; }
  /// With no GPU to run it on, one architecture shows as much as all.
  Strings architectures() const;
  /// Puts the program and its log in place if the cache has them.
  bool restore() const;
  void write_sources() const;
  bool build() const;
  void remember(const BuildTrace& trace) const;

 private:
  const Job& job_;
  const Plan& plan_;
  TrialFiles files_;
  Strings key_;
};

/// nvcc as this plan's builds call it.
NvccCall nvcc_call(const Job& job, const Plan& plan);
/// For compiles whose code is never run. It does not depend on the GPUs, so neither does the cache.
std::string detection_architecture(const Plan& plan);
/// The toolkit's runtime library of this kind, "Static" or "Shared", and what it needs.
Strings runtime_libraries(const Plan& plan, const std::string& kind);

}  // namespace condacuda
