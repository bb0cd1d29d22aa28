#pragma once

#include "device/gpu_code.hpp"
#include "device/machine.hpp"
#include "report/finding.hpp"
#include "toolkit/toolkit.hpp"

namespace condacuda {

/// A kind of GPU to judge against.
struct GpuKind {
  int capability = 0;
  /// The driver's CUDA release; unknown if only the GPU was named.
  Version driver;

  /// "sm_90 (driver 13.0)".
  std::string title() const;
};

/// Each kind in these machines, once.
std::vector<GpuKind> gpu_kinds(const Machines& machines);

struct Verdict {
  /// The best first.
  enum class Kind : std::uint8_t { runs, compiles_ptx, partly_fails, fails };
  Kind kind = Kind::runs;
  std::string reason;
  /// The CUDA release that the driver must have, where it is the driver that fails.
  Version driver_needed;
  /// Machine code would do on the present driver.
  bool only_ptx_is_too_new = false;

  bool fails() const { return kind >= Kind::partly_fails; }
  /// "runs", "ptx", "partly" or "fails".
  std::string word() const;
};

/// With `chooses`, the file is known to choose among its containers at run time, as NVIDIA's
/// libraries and the frameworks do.
Verdict judge_code(const GpuCode& code, const GpuKind& gpu, bool chooses);

/// For a verdict that fails. `is_own` is false for a file that the user installed and did not
/// build.
Finding verdict_finding(const std::string& subject, const GpuKind& gpu, const Verdict& verdict,
                        bool gpu_is_named, bool is_own);

/// A prebuilt archive or object takes the runtime of whatever program it goes into.
Findings check_code_release(const std::string& path, const GpuCode& code, const Toolkit& toolkit);

}  // namespace condacuda
