#include "flow/plan.hpp"

#include "toolkit/leaks.hpp"

namespace condacuda {

Architectures Plan::parsed_architectures() const {
  return architectures == Strings{"OFF"} ? Architectures()
                                         : parse_architectures(join(architectures, ";"), supported);
}

Variables Plan::changed_environment(Variables environment) const {
  return with_changes(std::move(environment), environment_changes);
}

Strings Plan::full_run_path() const {
  Strings folders = run_path;
  for (const auto& component : components) {
    for (const auto& folder : component.found ? component.run_path : Strings())
      add_unique(folders, folder);
  }
  return folders;
}

Job::Job(Request asked, const std::string& work_folder)
    : request(std::move(asked)),
      cache(request.cache_dir, work_folder.empty() ? "" : work_folder + "/cache",
            request.cache_limit),
      folder(work_folder) {
  // In the cache rather than /tmp, which a launcher's nodes would not see.
  if (folder.empty()) folder = scratch_.emplace(cache.folder() + "/work").path();
}

bool Job::record(Plan& plan, Findings findings) const {
  demote(findings, request.ignore);
  append(plan.findings, findings);
  return plan.ok();
}

std::string Job::keep_log(const std::string& name, const std::string& text) const {
  std::string path = scratch_ ? cache.folder() + "/results/" + name + "-" + digest(text) + ".log"
                              : folder + "/" + name + ".log";
  os::write_file(path, text);
  return path;
}

Strings Job::environment_key(const Variables& environment, const Plan& plan) {
  Strings names{"PATH",          "LD_LIBRARY_PATH", "LD_RUN_PATH",     "LIBRARY_PATH",
                "COMPILER_PATH", "GCC_EXEC_PREFIX", "SYSTEM_INCLUDES", "CUDAFE_FLAGS",
                "PTXAS_FLAGS"};
  append(names, include_path_variables());
  append(names, nvcc_flag_variables());
  Strings key{plan.tools};
  Strings watched{plan.toolkit.nvcc, os::parent(plan.toolkit.nvcc) + "/nvcc.profile",
                  plan.host.path, plan.cxx.path};
  for (const auto& name : names) key.push_back(value_of(environment, name));
  // A file that appears in a folder of a search path may hide the one that was used.
  for (const auto& name : include_path_variables())
    append(watched, split(value_of(environment, name), ":"));
  Strings unused;
  const auto watch = [&](const std::string& folder) {
    add_unique(watched, folder);
    return false;
  };
  for (const auto& [name, flags] : plan.flags) filter_flags(flags, watch, unused);
  for (const auto& path : watched) key.push_back(path + os::stamp(path));
  for (const auto& [name, version] : plan.state.versions) {
    // The compilers' entries come and go while one is being chosen.
    if (!ends_with(name, " compiler")) key.push_back(name + version);
  }
  return key;
}

}  // namespace condacuda
