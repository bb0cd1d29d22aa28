#include "flow/resolve.hpp"
#include "host/binary.hpp"
#include "toolkit/cuda_home.hpp"

namespace condacuda {
namespace {

/// The libstdc++ beside a component's library, if the component needs it and the compiler's will
/// not do.
std::string runtime_for(const Component& component, const Binutils& tools,
                        const SymbolVersions& linked) {
  if (!is_companion(component.name)) return {};
  const std::string folder = os::parent(component.libraries.at(0));
  std::string runtime = os::find_in({folder}, "libstdc++.so.6");
  // cuDNN loads its other libraries later, when the program's libstdc++ is already in place.
  for (const auto& path :
       runtime.empty() ? Strings() : os::paths_in(folder, "lib" + component.name)) {
    if (ends_with(path, ".so") && !unmet_versions(tools.describe(path).needs, linked).empty())
      return runtime;
  }
  return {};
}

}  // namespace

void plan_linking(const Job& job, Plan& plan) {
  const Binutils tools(job.request.where.environment, plan.cxx.path, job.cache);
  const auto add_to_run_path = [&](const std::string& folder) {
    if (!is_system_folder(folder)) add_unique(plan.run_path, folder);
  };
  for (const auto& folder : plan.toolkit.library_dirs) add_to_run_path(folder);

  // A program gets one libstdc++, so it must be the newest that any of its parts needs.
  std::string runtime = plan.cxx.libstdcxx;
  if (plan.host.libstdcxx != runtime &&
      !unmet_versions(tools.describe(plan.host.libstdcxx).provides,
                      tools.describe(runtime).provides)
           .empty()) {
    runtime = plan.cxx_runtime = plan.host.libstdcxx;
  }
  if (!job.request.cross_compiling()) add_to_run_path(os::parent(runtime));

  HomeRecipe home{plan.toolkit, plan.host.path, {}, plan.cxx_runtime, {}};
  for (auto& component : plan.components) {
    if (component.found && component.name == "mpi")
      home.mpi_programs = os::parent(plan.mpi_wrapper);
    if (!component.found || !is_companion(component.name)) continue;
    const std::string needed = runtime_for(component, tools, tools.describe(runtime).provides);
    add_unique(component.libraries, needed);
    if (!needed.empty()) home.cxx_runtime = needed;
    home.companions.push_back(component);
  }
  if (!job.request.for_foreign_build || plan.toolkit.nvcc.empty()) return;
  if (job.request.run_path != RunPath::off) home.run_path = plan.full_run_path();
  plan.cuda_home = make_cuda_home(home, job.cache.folder() + "/homes");
}

}  // namespace condacuda
