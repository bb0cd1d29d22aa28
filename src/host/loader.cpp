#include "host/loader.hpp"

#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda {

LoadResult parse_loader_trace(std::string_view output) {
  LoadResult result;
  for (const auto& line : lines_of(output)) {
    if (const auto version = line.find(": version `"); version != std::string::npos) {
      const std::string user = after(line, "(required by ");
      result.version_faults.push_back({after(line.substr(0, version), ": "),
                                       before(after(line, "`"), "'"),
                                       os::file_name(user.substr(0, user.rfind(')')))});
    } else if (contains(line, " => ")) {
      const std::string target = after(line, " => ");
      result.libraries[before(line, " => ")] =
          target == "not found" ? "" : target.substr(0, target.rfind(" (0x"));
    } else if (starts_with(line, "/") && contains(line, " (0x")) {
      const std::string path = line.substr(0, line.rfind(" (0x"));
      result.libraries[os::file_name(path)] = path;
    }
  }
  return result;
}

LoadResult trace_loading(const Binary& binary, Variables environment) {
  // Given a static program, the loader would run it.
  if (binary.needed.empty() || binary.has_audit) return {};
  environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  const os::Outcome outcome = os::run_tool({os::loader(), binary.path}, environment);
  LoadResult result = parse_loader_trace(outcome.output);
  if (outcome.ok()) return result;
  result.failure = before(after(outcome.output, "error while loading shared libraries: "), "\n");
  if (result.failure.empty()) result.failure = "the loader " + outcome.describe();
  return result;
}

Strings run_path_flags(const Strings& run_path) {
  Strings flags;
  for (const auto& folder : run_path) append(flags, {"-Xlinker", "-rpath=" + folder});
  if (!flags.empty()) append(flags, {"-Xlinker", "--disable-new-dtags"});
  return flags;
}

bool is_driver_library(const std::string& name) {
  return is_one_of(name, {"libcuda.so.1", "libnvidia-ml.so.1"});
}

}  // namespace condacuda
