#include "flow/trial.hpp"

#include "host/loader.hpp"
#include "text/quoting.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {
namespace {

/// Stands for all that the environment can change about a compiler's work.
Strings environment_key(const Variables& environment, const Plan& plan) {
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

std::string runtime_kind(const Request& request, const Plan& plan) {
  const std::string flags = replace_all(value_of(plan.flags, "CMAKE_CUDA_FLAGS"), "=", " ");
  const bool shared = lower(request.variable("CMAKE_CUDA_RUNTIME_LIBRARY")) == "shared" ||
                      contains(flags, "-cudart shared");
  return shared ? "Shared" : "Static";
}

TrialRecipe direct_recipe(const Job& job, const Plan& plan, const Strings& architectures) {
  TrialRecipe recipe{nvcc_call(job, plan), plan.cxx.path,
                     shell_split(value_of(plan.flags, "CMAKE_CXX_FLAGS")),
                     shell_split(value_of(plan.flags, "CMAKE_EXE_LINKER_FLAGS"))};
  if (!job.request.builds_kernel()) recipe.cuda.nvcc.clear();
  if (architectures != Strings{"OFF"})
    append(recipe.cuda.flags,
           gencode_flags(parse_architectures(join(architectures, ";"), plan.supported)));
  Strings include_dirs = plan.toolkit.include_dirs;
  for (const auto& component : plan.components) {
    if (!component.found) continue;
    append(include_dirs, component.include_dirs);
    append(recipe.link_flags, component.libraries);
  }
  for (const auto& folder : include_dirs) {
    if (!is_system_folder(folder)) append(recipe.cxx_flags, {"-isystem", folder});
  }
  append(recipe.link_flags, runtime_libraries(plan, runtime_kind(job.request, plan)));
  // nvcc and CMake link this by name, so the trial must show where that leads.
  for (const auto& folder : plan.toolkit.library_dirs) recipe.link_flags.push_back("-L" + folder);
  if (job.request.builds_kernel()) recipe.link_flags.emplace_back("-lcudadevrt");
  add_unique(recipe.link_flags, plan.cxx_runtime);
  append(recipe.link_flags, run_path_flags(plan.full_run_path()));
  return recipe;
}

}  // namespace

std::string detection_architecture(const Plan& plan) {
  return portable_architectures(plan.supported).back().target();
}

Strings runtime_libraries(const Plan& plan, const std::string& kind) {
  const std::string archive = locate_library(plan.toolkit, component_kind("cudart_static"));
  if (kind == "Static" && !archive.empty()) return {archive, "-ldl", "-lrt", "-lpthread"};
  return {locate_library(plan.toolkit, component_kind("cudart"))};
}

NvccCall nvcc_call(const Job& job, const Plan& plan) {
  Variables environment = plan.changed_environment(job.request.where.environment);
  environment["LC_ALL"] = "C";
  return {plan.toolkit.nvcc, plan.host.path, shell_split(value_of(plan.flags, "CMAKE_CUDA_FLAGS")),
          environment, environment_key(environment, plan)};
}

Trial::Trial(const Job& job, const Plan& plan)
    : job_(job), plan_(plan), files_{job.folder + "/trial"} {
  const TrialRecipe recipe = direct_recipe(job, plan, architectures());
  key_ = recipe.cuda.command({"trial", recipe.cxx});
  for (const auto* part : {&recipe.cuda.key, &recipe.cxx_flags, &recipe.link_flags})
    append(key_, *part);
  for (const auto& component : plan.components)
    key_.push_back(component.found ? component.header : "");
  for (const auto& [name, value] : job.request.variables) {
    if ((starts_with(name, "CMAKE_") && !ends_with(name, "_DIR")) || name == "CondaCUDA_RPATH")
      key_.push_back(name + "=" + value);
  }
}

Strings Trial::architectures() const {
  if (plan_.architectures.empty() || !plan_.survey.capabilities().empty())
    return plan_.architectures;
  return {plan_.architectures.back()};
}

bool Trial::restore() const {
  const auto entry = job_.cache.load(key_);
  if (!entry) return false;
  const auto end_of_log = entry->find('\0');
  const std::string_view program = std::string_view(*entry).substr(end_of_log + 1);
  os::write_file(files_.log(), std::string_view(*entry).substr(0, end_of_log));
  if (os::read_if_present(files_.program()) != program)
    os::write_file(files_.program(), program, os::Access::program);
  return true;
}

void Trial::write_sources() const {
  Strings headers;
  for (const auto& component : plan_.components) {
    if (component.found) add_unique(headers, component_kind(component.name).header);
  }
  os::remove_file(files_.program());
  files_.write_sources(headers);
}

bool Trial::build() const {
  write_sources();
  return build_trial(direct_recipe(job_, plan_, architectures()), files_);
}

void Trial::remember(const BuildTrace& trace) const {
  const std::string program = os::read_if_present(files_.program());
  if (program.empty()) return;
  job_.cache.store(
      key_, replace_all(os::read_file(files_.log()), std::string(1, '\0'), "") + '\0' + program,
      trace.inputs(job_.folder));
}

}  // namespace condacuda
