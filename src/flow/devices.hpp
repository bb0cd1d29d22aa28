#pragma once

#include "device/local.hpp"
#include "flow/job.hpp"

namespace condacuda {

/// Starts on this machine's driver at once, so that other work can go on meanwhile.
class DeviceListing {
 public:
  explicit DeviceListing(const Job& job);
  /// Reads the target machines, and lists the GPUs here or behind the launcher.
  void add_to(Plan& plan);

 private:
  const Job& job_;
  std::optional<DriverQuestion> question_;
};
/// Runs the kernel's program on every GPU that was listed.
void run_on_devices(const Job& job, Plan& plan, const std::string& program,
                    const Variables& environment);
/// Records what is wrong with the machines, and closes the REQUIRED gate. True if there is no
/// error.
bool judge_devices(const Job& job, Plan& plan);

DeviceExpectation device_expectation(const Request& request, const Plan& plan);

}  // namespace condacuda
