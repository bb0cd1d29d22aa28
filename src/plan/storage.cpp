#include "plan/storage.hpp"

#include "device/json.hpp"
#include "os/files.hpp"
#include "report/json.hpp"
#include "steps/json.hpp"

namespace condacuda {

CONDACUDA_JSON_FIELDS(Target, processor, system)
CONDACUDA_JSON_FIELDS(Toolkit, root, target_dir, nvcc, version, architectures, layout, target,
                      prefixes, include_dirs, library_dirs, stub_dirs, companion_dirs,
                      borrowed_dirs)
CONDACUDA_JSON_FIELDS(PackageManager, kind, program, prefix, channel, pinned, workspace, name)
CONDACUDA_JSON_FIELDS(Packages, manager, versions)
CONDACUDA_JSON_FIELDS(BuildShell, changes, flags, from_cmake, dropped, own_include_path)
CONDACUDA_JSON_FIELDS(Component, name, required, found, header, libraries, include_dirs, run_path,
                      version)
CONDACUDA_JSON_FIELDS(Components, all, mpi_wrapper, run_environment)
CONDACUDA_JSON_FIELDS(Compiler, path, id, version, string_abi, libstdcxx, libc)
CONDACUDA_JSON_FIELDS(CudaCompiler, nvcc, architectures, host, parts)
CONDACUDA_JSON_FIELDS(Compilers, cxx, chose_cxx, cuda, host_reason, intrinsics_cure)
CONDACUDA_JSON_FIELDS(Gpus, present, targets, reused, early, early_key)
CONDACUDA_JSON_FIELDS(Architecture, number, suffix, real, ptx)
CONDACUDA_JSON_FIELDS(DeviceCode, architectures, own_flags, reason, native, native_asked,
                      native_to_remember)
CONDACUDA_JSON_FIELDS(Linking, run_path, full_run_path, required_run_path, cxx_runtime,
                      component_runtimes, cuda_home)
CONDACUDA_JSON_FIELDS(Seal, folder, foreign, mirrored)
CONDACUDA_JSON_FIELDS(BuiltCode, architectures, by_project, by_nvcc)
CONDACUDA_JSON_FIELDS(HostGate, newest_gcc, newest_clang)
CONDACUDA_JSON_FIELDS(Torch, folder, unfit, version, cuda, string_abi, gate, library_dir, wheels)
CONDACUDA_JSON_FIELDS(Framework, name, version, cuda)
CONDACUDA_JSON_FIELDS(FrameworkFacts, framework, details)
CONDACUDA_JSON_FIELDS(Plan, torch, frameworks, toolkit, choice, passed_over, packages, shell,
                      components, compilers, gpus, code, seal, linking, built, trial_built,
                      findings)

void save_plan(const Plan& plan, const std::string& work_folder) {
  os::write_file(work_folder + "/plan.json", dump_json(plan));
}

Plan load_plan(const Request& request, const std::string& work_folder) {
  Plan plan = parse_json(os::read_file(work_folder + "/plan.json")).get<Plan>();
  for (auto& [name, value] : plan.shell.flags) {
    if (request.shell.flags.count(name) != 0) value = request.shell.flags.at(name);
  }
  plan.shell.environment = with_changes(request.where.environment, plan.shell.changes);
  plan.compilers.cuda.flags = plan.shell.flags;
  plan.compilers.cuda.environment = plan.shell.environment;
  return plan;
}

}  // namespace condacuda
