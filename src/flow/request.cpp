#include "flow/request.hpp"

#include "flow/storage.hpp"
#include "os/cache.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "text/quoting.hpp"
#include "toolkit/components.hpp"

namespace condacuda {
namespace {

/// Reads settings as people type them.
class SettingReader {
 public:
  explicit SettingReader(const Request& request) : request_(request) {}

  std::string text(const std::string& name) const { return trim(request_.variable(name)); }

  std::string label(const std::string& name) const {
    const std::string option = option_for_setting(name);
    return request_.caller == Caller::command_line && !option.empty() ? option : name;
  }

  /// The place of the value among `choices`; the first is the default.
  std::size_t choice(const std::string& name, const Strings& choices) const {
    const std::string value = upper(text(name));
    const auto found = std::find(choices.begin(), choices.end(), means_off(value) ? "OFF" : value);
    if (value.empty()) return 0;
    if (found == choices.end())
      throw invalid_setting(label(name), text(name), "one of " + join(choices, ", "));
    return static_cast<std::size_t>(found - choices.begin());
  }

  template <typename Parser>
  auto parsed(const std::string& name, Parser parse, const std::string& valid) const {
    const auto value = parse(text(name));
    if (!value && !text(name).empty()) throw invalid_setting(label(name), text(name), valid);
    return value.value_or(typename decltype(value)::value_type{});
  }

 private:
  const Request& request_;
};

std::optional<Version> parse_release(const std::string& text) {
  std::string digits = lower(text);
  for (const std::string_view prefix : {"cuda", "-", "v"}) {
    if (starts_with(digits, prefix)) digits.erase(0, prefix.size());
  }
  if (ends_with(digits, ".*") || ends_with(digits, ".x")) digits.resize(digits.size() - 2);
  const Version version = Version::parse(trim(digits)).release();
  return version.known() && version.major() < 100 ? std::optional(version) : std::nullopt;
}

void read_bindings(Request& request, const SettingReader& settings) {
  ToolkitWish& wish = request.wish;
  wish.env_setting = settings.label("CondaCUDA_ENV");
  const auto add = [&](const Binding& binding) {
    if (!binding.value.empty() && !ends_with(binding.value, "NOTFOUND"))
      wish.bindings.push_back(binding);
  };
  const std::string env = settings.text("CondaCUDA_ENV");
  const bool seeded = env == settings.text("_CondaCUDA_SEED_ENV");
  add({seeded ? "CONDACUDA_ENV" : wish.env_setting, env, seeded, true});
  if (request.variable("CMAKE_CUDA_COMPILER_LOADED").empty()) {
    add({"CMAKE_CUDA_COMPILER", before(settings.text("CMAKE_CUDA_COMPILER"), ";")});
  } else {
    wish.enabled_nvcc = request.variable("CMAKE_CUDA_COMPILER");
    wish.enabled_by_name = request.variable("_CondaCUDA_COMPILER_SEARCHED") != "TRUE";
  }
  add({"CUDAToolkit_ROOT", settings.text("CUDAToolkit_ROOT")});
  // CMake, too, reads these only while a build folder has no compiler.
  if (!request.earlier.choice.root.empty() || !wish.enabled_nvcc.empty()) return;
  // The old FindCUDA's setting, which many projects' instructions still give.
  add({"CUDA_TOOLKIT_ROOT_DIR", settings.text("CUDA_TOOLKIT_ROOT_DIR")});
  add({"CUDAToolkit_ROOT", trim(request.from_environment("CUDAToolkit_ROOT")), true});
  const std::string compiler = trim(request.from_environment("CUDACXX"));
  add({"CUDACXX", before(compiler, " -"), true});
}

void read_device_settings(Request& request, const SettingReader& settings) {
  request.device_check = static_cast<DeviceCheck>(
      settings.choice("CondaCUDA_DEVICE_CHECK", {"AUTO", "REQUIRED", "OFF"}));
  request.needs.gpus = settings.parsed("CondaCUDA_MIN_GPUS", parse_int, "a whole number");
  request.needs.capability = settings.parsed("CondaCUDA_MIN_COMPUTE_CAPABILITY", parse_capability,
                                             "a compute capability such as 8.0, 80 or sm_80");
  request.needs.memory =
      settings.parsed("CondaCUDA_MIN_MEMORY", parse_memory, "a size such as 16G or 16000M");
  const std::string launcher = settings.text("CondaCUDA_LAUNCHER");
  const bool is_list =
      contains(launcher, ";") && launcher.find(';') < launcher.find_first_of("'\"");
  request.launcher = is_list ? split(launcher, ";") : shell_split(launcher);
  for (const auto& file : split(settings.text("CondaCUDA_TARGET_MACHINES"), ";")) {
    const std::string in_project = os::absolute(file, request.where.project, "");
    const std::string path = request.where.path(file);
    const bool is_list_of_files = !os::exists(path) && contains(file, ",");
    for (const auto& part :
         is_list_of_files
             ? split(file, ",")
             : Strings{!os::exists(path) && os::exists(in_project) ? in_project : path})
      request.target_machines.push_back(request.where.path(part));
  }
}

void read_cache_settings(Request& request, const SettingReader& settings) {
  const std::string xdg = request.from_environment("XDG_CACHE_HOME");
  const std::string home = request.from_environment("HOME");
  if (os::is_folder(home)) request.cache_dir = home + "/.cache/condacuda";
  if (starts_with(xdg, "/")) request.cache_dir = xdg + "/condacuda";
  if (const auto named = settings.text("CondaCUDA_CACHE_DIR"); !named.empty())
    request.cache_dir = means_off(named) ? "" : request.where.path(named);
  const std::string limit = request.from_environment("CONDACUDA_CACHE_LIMIT");
  if (!limit.empty() && !parse_memory(limit))
    throw invalid_setting("CONDACUDA_CACHE_LIMIT", limit, "a size such as 500M");
  request.cache_limit = parse_memory(limit).value_or(os::Cache::default_limit);
}

Strings component_names(const std::string& list, Variables& spellings) {
  Strings names;
  for (const auto& typed : split(list, ";, ")) {
    const std::string& name = component_kind(typed).name;
    add_unique(names, name);
    if (typed != name) spellings[typed] = name;
  }
  return names;
}

}  // namespace

std::string Request::cxx_command() const {
  return trim(replace_all(variable("CMAKE_CXX_COMPILER"), ";", " ") + " " +
              variable("CMAKE_CXX_COMPILER_ARG1"));
}

std::string Request::directory_options() const {
  return replace_all(variable("_CondaCUDA_DIRECTORY_OPTIONS"), ";", " ");
}

bool Request::cross_compiling() const { return where.processor != os::processor(); }

std::string option_for_setting(const std::string& setting) {
  static const Variables options{{"CondaCUDA_ENV", "--env"},
                                 {"CondaCUDA_USE_VERSION", "--cuda"},
                                 {"CondaCUDA_DEVICE_CHECK", "--device-check"},
                                 {"CondaCUDA_LAUNCHER", "--launcher"},
                                 {"CondaCUDA_TARGET_MACHINES", "--target-machines"},
                                 {"CondaCUDA_IGNORE", "--ignore"},
                                 {"CondaCUDA_MIN_GPUS", "--min-gpus"},
                                 {"CondaCUDA_MIN_COMPUTE_CAPABILITY", "--min-compute-capability"},
                                 {"CondaCUDA_MIN_MEMORY", "--min-memory"}};
  return value_of(options, setting);
}

bool means_off(const std::string& text) {
  return is_one_of(upper(text), {"OFF", "FALSE", "NO", "N", "0"});
}

std::optional<std::uint64_t> parse_memory(const std::string& text) {
  const std::string typed = lower(replace_all(text, " ", ""));
  const auto digits = std::min(typed.find_first_not_of("0123456789."), typed.size());
  const std::string unit = typed.substr(digits);
  const Version number = Version::parse(typed.substr(0, digits));
  if (!number.known() || number.parts.size() > 2) return std::nullopt;
  const std::map<std::string, double> units{{"", 0x1p30}, {"g", 0x1p30}, {"gib", 0x1p30},
                                            {"gb", 1e9},  {"m", 0x1p20}, {"mib", 0x1p20},
                                            {"mb", 1e6}};
  if (units.count(unit) == 0) return std::nullopt;
  return static_cast<std::uint64_t>(std::stod(typed.substr(0, digits)) * units.at(unit));
}

Request make_request(Caller caller, Variables variables, Variables environment) {
  Request request;
  request.caller = caller;
  request.variables = std::move(variables);
  request.where.environment = std::move(environment);
  const SettingReader settings(request);
  // CMake runs us in the build folder, but paths were typed in the shell's.
  const std::string shell_folder = request.from_environment("PWD");
  request.where.working_folder = caller != Caller::command_line && os::is_folder(shell_folder)
                                     ? shell_folder
                                     : os::working_folder();
  request.where.project = caller == Caller::command_line ? request.where.working_folder
                                                         : request.variable("CMAKE_SOURCE_DIR");
  const std::string processor = replace_all(
      replace_all(lower(request.variable("CMAKE_SYSTEM_PROCESSOR")), "arm64", "aarch64"), "amd64",
      "x86_64");
  request.where.processor = processor.empty() ? os::processor() : processor;
  request.for_foreign_build = caller == Caller::toolchain;
  request.earlier = state_from_text(request.variable("_CondaCUDA_STATE"));

  read_bindings(request, settings);
  request.wish.earlier = request.earlier.choice;
  request.wish.release =
      settings.parsed("CondaCUDA_USE_VERSION", parse_release, "a CUDA release such as 12.4");
  request.wish.range = ReleaseRange::parse(request.variable("CondaCUDA_FIND_VERSION_COMPLETE"),
                                           request.variable("CondaCUDA_FIND_VERSION_EXACT") == "1");
  request.components =
      component_names(request.variable("_CondaCUDA_REQUIRED_COMPONENTS"), request.spellings);
  request.optional_components =
      component_names(request.variable("_CondaCUDA_OPTIONAL_COMPONENTS"), request.spellings);
  read_device_settings(request, settings);
  read_cache_settings(request, settings);
  request.run_path =
      static_cast<RunPath>(settings.choice("CondaCUDA_RPATH", {"INSTALL", "BUILD", "OFF"}));
  if (!is_one_of(upper(settings.text("CondaCUDA_ENABLE_LANGUAGE")), {"TRUE", "YES", "Y", "1"})) {
    request.enable_language = settings.choice("CondaCUDA_ENABLE_LANGUAGE", {"ON", "OFF"}) == 0;
  }
  request.wish.needs_nvcc = request.builds_kernel();
  for (const auto& typed : split(settings.text("CondaCUDA_IGNORE"), ";, ")) {
    const std::string code = replace_all(lower(typed), "_", "-");
    if (!is_one_of(code, code_names()))
      throw invalid_setting(settings.label("CondaCUDA_IGNORE"), typed,
                            "any of " + join(code_names(), ", "));
    request.ignore.push_back(code);
  }
  return request;
}

}  // namespace condacuda
