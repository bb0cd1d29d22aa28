#include "checks/gpu_code.hpp"

#include <set>

#include "os/files.hpp"

namespace condacuda {

namespace {

using VerdictKind = Verdict::Kind;

Verdict judge_container(const Container& container, const GpuKind& gpu) {
  if (fit_of(container.architectures, gpu.capability) == Fit::real) return {};
  // The driver takes the PTX that is nearest to the GPU.
  const Architecture* best = nullptr;
  for (const auto& code : container.architectures) {
    if (code.ptx && fit_of({code}, gpu.capability) != Fit::none &&
        (best == nullptr || best->number < code.number))
      best = &code;
  }
  if (best == nullptr) {
    const bool waits = any_in(container.link_time, [&](const std::string& target) {
      return Version::parse_prefix(target).major() <= gpu.capability;
    });
    return waits && container.architectures.empty()
               ? Verdict{VerdictKind::runs, "once it is linked for this GPU"}
               : Verdict{VerdictKind::fails};
  }
  const Version& ptx = container.ptx_versions.at(best->target());
  if (!gpu.driver.known() || !(newest_ptx(gpu.driver) < ptx))
    return {VerdictKind::compiles_ptx, "after compiling PTX at start-up"};
  return {VerdictKind::fails,
          "the driver cannot compile its PTX " + ptx.str() + " (error 222, unsupported toolchain)",
          release_for_ptx(ptx), true};
}

/// Code for one GPU alone, or for one family, is only of use to a program that chooses.
bool is_specific(const Container& container) {
  return !container.architectures.empty() &&
         !any_in(container.architectures,
                 [](const Architecture& code) { return code.suffix.empty(); });
}

/// A program that was linked with NVIDIA's archives has their many containers for single GPUs.
bool has_many_variants(const GpuCode& code) {
  std::set<int> singles;
  for (const auto& container : code.containers) {
    if (container.architectures.size() == 1) singles.insert(container.architectures[0].number);
  }
  return singles.size() >= 3;
}

std::size_t most_for_one_gpu(const GpuCode& code) {
  std::map<int, std::size_t> counts;
  std::size_t most = 0;
  for (const auto& container : code.containers) {
    for (const auto& architecture : container.architectures)
      most = std::max(most, ++counts[architecture.number]);
  }
  return most;
}

/// A device link leaves only machine code, but the driver can link its parts' PTX again.
Verdict judge_linked(const Container& container, const GpuCode& code, const GpuKind& gpu) {
  Verdict own = judge_container(container, gpu);
  if (!own.fails() || !container.ptx_versions.empty() || code.linked_from.empty()) return own;
  Verdict worst{VerdictKind::compiles_ptx, "after compiling and linking PTX at start-up"};
  for (const auto& part : code.linked_from) {
    if (const Verdict verdict = judge_container(part, gpu); verdict.fails()) worst = verdict;
  }
  const bool uses_ptx = any_in(code.linked_from, [&](const Container& part) {
    return judge_container(part, gpu).kind != VerdictKind::runs;
  });
  return uses_ptx ? worst : own;
}

}  // namespace

std::string GpuKind::title() const {
  return "sm_" + std::to_string(capability) +
         (driver.known() ? " (driver " + driver.str() + ")" : "");
}

std::vector<GpuKind> gpu_kinds(const Machines& machines) {
  std::vector<GpuKind> kinds;
  for (const auto& group : machines.groups) {
    for (const auto& device : group.machine.devices) {
      const GpuKind kind{device.capability, group.machine.cuda_version};
      if (!any_in(kinds, [&](const GpuKind& known) { return known.title() == kind.title(); }))
        kinds.push_back(kind);
    }
  }
  return kinds;
}

std::string Verdict::word() const {
  return Strings{"runs", "ptx", "partly", "fails"}.at(static_cast<std::size_t>(kind));
}

Verdict judge_code(const GpuCode& code, const GpuKind& gpu, bool chooses) {
  if (gpu.driver.known() && gpu.driver.major() < code.cuda_major) {
    return {VerdictKind::fails,
            "it was built with CUDA " + std::to_string(code.cuda_major) +
                ", and a driver runs no later major (error 35)",
            {{code.cuda_major, 0}}};
  }
  const bool has_general =
      any_in(code.containers, [](const Container& container) { return !is_specific(container); });
  std::map<VerdictKind, std::size_t> counts;
  Verdict worst;
  for (const auto& container : code.containers) {
    const Verdict verdict = judge_linked(container, code, gpu);
    if (verdict.fails() && has_general && is_specific(container)) continue;
    ++counts[verdict.kind];
    if (verdict.kind > worst.kind || (verdict.kind == worst.kind && worst.reason.empty()))
      worst = verdict;
  }
  const std::size_t working = counts[VerdictKind::runs] + counts[VerdictKind::compiles_ptx];
  if (chooses || has_many_variants(code)) {
    // A stray container for an old GPU does not make a framework run on it.
    const std::size_t enough = std::max<std::size_t>(most_for_one_gpu(code) / 20, 1);
    if (counts[VerdictKind::runs] >= enough) return {};
    if (working >= enough) return {VerdictKind::compiles_ptx, "after compiling PTX at start-up"};
    if (working > 0)
      return {VerdictKind::fails, "only " + std::to_string(working) + " of its " +
                                      count_of(code.containers.size(), "source file") +
                                      " can run there (error 209, no kernel image)"};
  } else if (worst.fails() && working > 0) {
    worst.kind = VerdictKind::partly_fails;
    if (worst.reason.empty())
      worst.reason = std::to_string(counts[VerdictKind::fails]) + " of its " +
                     count_of(working + counts[VerdictKind::fails], "source file") +
                     " has no code for it, and fails when one of its kernels is launched";
  }
  if (worst.fails() && worst.reason.empty())
    worst.reason = "nothing in " + join(architecture_names(code.architectures()), ";") +
                   " fits it (error 209, no kernel image)";
  return worst;
}

Finding verdict_finding(const std::string& subject, const GpuKind& gpu, const Verdict& verdict,
                        bool gpu_is_named, bool is_own) {
  const std::string number = std::to_string(gpu.capability);
  Strings cures;
  if (!verdict.driver_needed.known() || verdict.only_ptx_is_too_new) {
    cures.push_back(is_own ? "build every source file with " + number +
                                 "-real among CMAKE_CUDA_ARCHITECTURES or CUDAARCHS (nvcc: "
                                 "-gencode arch=compute_" +
                                 number + ",code=sm_" + number + ")"
                           : "install a build of it that has sm_" + number);
  } else {
    cures.push_back((is_own ? "build it with CUDA " : "install its build for CUDA ") +
                    std::to_string(gpu.driver.major()));
  }
  if (verdict.driver_needed.known())
    cures.push_back("update the driver to one for CUDA " + verdict.driver_needed.str());
  return {verdict.driver_needed.known() ? Code::driver_too_old : Code::arch_not_runnable,
          gpu_is_named || verdict.kind == VerdictKind::fails ? Severity::error : Severity::warning,
          subject + " will not run on " + gpu.title() + "\n" + verdict.reason,
          {join(cures, ", or "), {}}};
}

Findings check_code_release(const std::string& path, const GpuCode& code, const Toolkit& toolkit) {
  if (!code.major_is_exact || code.cuda_major == toolkit.version.major()) return {};
  const std::string major = std::to_string(code.cuda_major);
  return {{Code::mixed_toolkits,
           Severity::error,
           os::file_name(path) + " was compiled with CUDA " + major +
               ", and would get the runtime of " + toolkit.version.release().str() + "\n" + path,
           {"build with a toolkit of CUDA " + major + ", or get that library built with this one",
            {}}}};
}

}  // namespace condacuda
