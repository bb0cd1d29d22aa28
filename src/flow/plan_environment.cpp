#include "conda/environments.hpp"
#include "flow/resolve.hpp"
#include "toolkit/cuda_home.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {
namespace {

/// CMake's flags variables, and the environment variables that they start from.
const Variables& flag_sources() {
  static const Variables sources{{"CMAKE_C_FLAGS", "CFLAGS"},
                                 {"CMAKE_CXX_FLAGS", "CXXFLAGS"},
                                 {"CMAKE_CUDA_FLAGS", "CUDAFLAGS"},
                                 {"CMAKE_EXE_LINKER_FLAGS", "LDFLAGS"}};
  return sources;
}

/// Takes other toolkits, and any -ccbin, out of the flags and the environment.
class Cleaner {
 public:
  Cleaner(const Request& request, Plan& plan) : request_(request), plan_(plan) {
    // Before project(), all of another CUDA environment's activation can go, its compilers too.
    const auto active = active_toolkit(request.where);
    const bool compilers_are_ours = request.variable("CMAKE_CXX_COMPILER_LOADED").empty() &&
                                    request.earlier.choice.root.empty();
    if (compilers_are_ours && active && active->toolkit.has_headers() &&
        !is_one_of(active->toolkit.root, plan.toolkit.prefixes) && active->toolkit.is_conda())
      other_environment_ = active->toolkit.root;
  }

  NamedHost clean() {
    for (const auto& [name, value] : request_.variables) {
      if (starts_with(name, "CMAKE_") && contains(name, "_FLAGS"))
        plan_.flags[name] = clean_flags(name, value);
    }
    if (!request_.variable("CMAKE_CUDA_HOST_COMPILER").empty())
      named_ = {"CMAKE_CUDA_HOST_COMPILER", request_.variable("CMAKE_CUDA_HOST_COMPILER"), ""};
    offer_host("CUDAHOSTCXX", request_.from_environment("CUDAHOSTCXX"));
    for (const char* name : {"NVCC_APPEND_FLAGS", "CUDAFLAGS", "NVCC_PREPEND_FLAGS", "INCLUDES",
                             "LIBRARIES", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"})
      change(name, clean_flags(name, request_.from_environment(name)));
    offer_host("NVCC_CCBIN", request_.from_environment("NVCC_CCBIN"));
    for (const char* name : {"CUDAHOSTCXX", "NVCC_CCBIN"}) change(name, "");
    for (const char* name : {"CC", "CXX"}) {
      const std::string compiler = request_.from_environment(name);
      if (!compiler.empty() && os::is_under(os::real_path(compiler), other_environment_))
        change(name, "");
    }
    for (const char* name :
         {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH"})
      clean_path_list(name);
    for (const auto& [name, source] : flag_sources()) {
      if (plan_.flags.count(name) == 0)
        plan_.flags[name] = trim(current(source) + " " + value_of(plan_.flags, name + "_INIT"));
    }
    keep_own_include_path();
    return named_;
  }

 private:
  bool is_unwanted(const std::string& folder) const {
    const bool of_other_environment = !other_environment_.empty() &&
                                      os::is_under(os::real_path(folder), other_environment_) &&
                                      !os::is_under(plan_.toolkit.root, other_environment_);
    return of_other_environment || is_foreign_folder(folder, plan_.toolkit);
  }

  std::string current(const std::string& name) const {
    const auto changed = plan_.environment_changes.find(name);
    return changed == plan_.environment_changes.end() ? request_.from_environment(name)
                                                      : changed->second;
  }

  void change(const std::string& name, const std::string& value) {
    if (value != current(name)) plan_.environment_changes[name] = value;
  }

  // Like CMake, a build folder takes its compiler from the environment only once.
  void offer_host(const std::string& setting, const std::string& value) {
    if (value.empty() || (!starts_with(setting, "CMAKE_") && !request_.earlier.host.empty()))
      return;
    if (setting == "NVCC_PREPEND_FLAGS" &&
        is_activation_compiler(value, request_.where.environment)) {
      named_.from_activation = value;
    } else if (named_.value.empty()) {
      named_.setting = setting;
      named_.value = value;
    }
  }

  std::string clean_flags(const std::string& name, std::string flags) {
    offer_host(name, take_host_option(flags));
    Strings dropped;
    flags = filter_flags(
        flags, [this](const std::string& folder) { return is_unwanted(folder); }, dropped);
    if (!dropped.empty()) add_unique(plan_.dropped, name);
    return flags;
  }

  void clean_path_list(const std::string& name) {
    Strings dropped;
    change(name, filter_path_list(
                     current(name),
                     [this](const std::string& folder) { return is_unwanted(folder); }, dropped));
    if (!dropped.empty()) add_unique(plan_.dropped, name);
  }

  void keep_own_include_path() {
    Strings present;
    for (const auto& name : include_path_variables()) append(present, split(current(name), ":"));
    Strings& own = plan_.state.own_include_path = request_.earlier.own_include_path;
    for (const auto& folder : own) {
      if (!is_one_of(folder, present))
        change("CPATH", join(split(current("CPATH") + ":" + folder, ":"), ":"));
    }
    for (const auto& folder : present) {
      if (plan_.toolkit.owns(folder)) add_unique(own, folder);
    }
  }

  const Request& request_;
  Plan& plan_;
  std::string other_environment_;
  NamedHost named_;
};

// The wheels' nvcc.profile names a lib64 that they lack, and they have no libcudart.so.
void complete_wheels(const Job& job, Plan& plan) {
  const std::string option =
      "-L" + make_cuda_home({plan.toolkit, "", {}, "", {}}, job.cache.folder() + "/homes") +
      "/lib64";
  const std::string present =
      value_of(plan.changed_environment(job.request.where.environment), "LIBRARIES");
  if (!contains(present, option))
    plan.environment_changes["LIBRARIES"] = trim("\"" + option + "\" " + present);
}

}  // namespace

bool is_activation_compiler(const std::string& value, const Variables& environment) {
  if (!contains(os::file_name(value), "-conda")) return false;
  const std::string prefix =
      os::real_path(os::parent(os::parent(os::find_program(value, environment))));
  return !prefix.empty() &&
         is_one_of(prefix, {active_environment(environment),
                            os::real_path(value_of(environment, "BUILD_PREFIX"))});
}

NamedHost plan_environment(const Job& job, Plan& plan) {
  NamedHost named = Cleaner(job.request, plan).clean();
  if (plan.toolkit.layout == "pip") complete_wheels(job, plan);
  return named;
}

}  // namespace condacuda
