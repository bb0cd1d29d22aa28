#include "flow/verify.hpp"

#include "checks/abi.hpp"
#include "checks/trial.hpp"
#include "flow/devices.hpp"
#include "text/quoting.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {
namespace {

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

/// Without our run path in it, the program is run as its user will have to run it.
Variables program_environment(const Request& request, const Plan& plan) {
  Variables environment = request.where.environment;
  if (request.run_path != RunPath::install) {
    Strings folders = plan.full_run_path();
    append(folders, split(request.from_environment("LD_LIBRARY_PATH"), ":"));
    environment["LD_LIBRARY_PATH"] = join(folders, ":");
  }
  return environment;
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
          environment, Job::environment_key(environment, plan)};
}

AuditScope audit_scope(const Job& job, const Plan& plan) {
  AuditScope scope{plan.toolkit, plan.components, {}};
  const Variables environment = plan.changed_environment(job.request.where.environment);
  Strings names{"LD_PRELOAD", "LD_LIBRARY_PATH", "LIBRARY_PATH", "SYSTEM_INCLUDES"};
  append(names, include_path_variables());
  append(names, nvcc_flag_variables());
  if (job.request.caller == Caller::command_line) {
    append(names, {"CXXFLAGS", "CUDAFLAGS", "LDFLAGS"});
  } else {
    scope.carriers = plan.flags;
  }
  for (const auto& name : names) scope.carriers[name] = value_of(environment, name);
  return scope;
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
  os::remove_tree(files_.program());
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

void verify(const Job& job, Plan& plan, const Trial& trial, TrialOrigin origin,
            std::vector<Resolved> resolved) {
  const std::string log = os::read_file(trial.files().log());
  const BuildTrace trace = BuildTrace::parse(log);
  append(resolved, cuda_files_in(trace));
  const std::string program = trial.files().program();
  const Variables environment = program_environment(job.request, plan);
  Findings loading;
  if (origin != TrialOrigin::failed && !job.request.cross_compiling()) {
    Binary binary = Binutils(environment, plan.cxx.path, job.cache).describe(program);
    if (!binary.unreadable.empty() && !job.record(plan, {unreadable_binary(binary)})) return;
    const LoadResult load = trace_loading(binary, environment);
    append(resolved, cuda_files_in(load));
    binary.path = "a program built here";
    loading = check_loading(binary, load);
    append(loading, check_run_path(binary));
  }
  if (!job.record(plan, audit(resolved, audit_scope(job, plan)))) return;
  if (origin == TrialOrigin::failed) {
    job.record(plan, {explain_failure(trace, job.keep_log("trial", log))});
  } else {
    plan.trial_built = job.record(plan, loading);
  }
  if (!plan.ok()) return;
  if (origin == TrialOrigin::built) trial.remember(trace);
  if (plan.survey.capabilities().empty()) return;
  if (plan.trial_built && job.request.builds_kernel())
    run_on_devices(job, plan, program, environment);
  judge_devices(job, plan);
}

void build_and_verify(const Job& job, Plan& plan, const std::vector<Resolved>& resolved) {
  const Trial trial(job, plan);
  TrialOrigin origin = TrialOrigin::cache;
  if (!trial.restore()) origin = trial.build() ? TrialOrigin::built : TrialOrigin::failed;
  verify(job, plan, trial, origin, resolved);
}

}  // namespace condacuda
