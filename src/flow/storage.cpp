#include "flow/storage.hpp"

#include "device/json.hpp"
#include "os/files.hpp"
#include "report/json.hpp"

namespace condacuda {

CONDACUDA_JSON_FIELDS(EarlierChoice, root, reason, binding, active_root, shell_hint)
CONDACUDA_JSON_FIELDS(BuildState, choice, versions, host, cxx, native, own_include_path)
CONDACUDA_JSON_FIELDS(Toolkit, root, target_dir, nvcc, version, layout, prefixes, include_dirs,
                      library_dirs, stub_dirs, companion_dirs)
CONDACUDA_JSON_FIELDS(Compiler, path, id, version, string_abi, libstdcxx, libc)
CONDACUDA_JSON_FIELDS(Component, name, required, found, header, libraries, include_dirs, run_path,
                      version)
CONDACUDA_JSON_FIELDS(Plan, toolkit, passed_over, state, supported, tools, host, cxx, host_reason,
                      chose_cxx, architectures, architecture_reason, native, native_asked,
                      components, mpi_wrapper, run_environment, run_path, cxx_runtime, cuda_home,
                      flags, environment_changes, dropped, survey, targets, survey_reused,
                      trial_built, device_validated, findings)

std::string state_to_text(const BuildState& state) { return dump_json(state); }

BuildState state_from_text(const std::string& text) {
  if (text.empty()) return {};
  try {
    return parse_json(text).get<BuildState>();
  } catch (const std::exception&) {
    return {};
  }
}

void save_plan(const Plan& plan, const std::string& work_folder) {
  os::write_file(work_folder + "/plan.json", dump_json(plan));
}

Plan load_plan(const std::string& work_folder) {
  return parse_json(os::read_file(work_folder + "/plan.json")).get<Plan>();
}

std::string survey_to_text(const Survey& survey) { return dump_json(survey); }

Survey survey_from_text(const std::string& text) { return parse_json(text).get<Survey>(); }

}  // namespace condacuda
