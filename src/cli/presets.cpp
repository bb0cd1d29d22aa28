#include "actions/presets.hpp"

#include <iostream>

#include "cli/commands.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda {
namespace {

AddedPresets add_presets_to(const std::string& project, Arguments arguments) {
  if (!arguments.has("cuda")) {
    const Request request = arguments.request();
    return add_local_presets(project, request.toolkit, request.where);
  }
  if (arguments.has("env"))
    throw UsageError("portable presets hold no path, so --cuda does not go with --env");
  std::vector<Version> releases;
  for (const auto& typed : split(arguments.value("cuda"), ",; ")) {
    arguments.options["cuda"] = typed;
    releases.push_back(arguments.request().toolkit.release);
  }
  if (releases.empty()) throw UsageError("--cuda needs releases, such as 12.4,13.0");
  return add_portable_presets(project, releases);
}

int run_presets(const Arguments& arguments) {
  const std::string project = os::absolute(arguments.value("project"), os::working_folder(),
                                           value_of(arguments.environment, "HOME"));
  if (!os::exists(project + "/CMakeLists.txt"))
    throw UsageError(
        project +
        " has no CMakeLists.txt; run this in the project's top folder, or give --project");
  const auto [file, merged, need_toolchain_file] = add_presets_to(project, arguments);
  if (!merged.kept.empty())
    std::cout << "Already there, and left as they are: " << join(merged.kept, ", ") << "\n";
  if (merged.added.empty()) return 0;
  std::cout << "Added to " << file << ": " << join(merged.added, ", ")
            << "\nTry: cmake --workflow --preset " << merged.added.front() << "\n";
  if (need_toolchain_file) {
    std::cout << "Unless the project calls find_package(CondaCUDA), they also need: export "
                 "CMAKE_TOOLCHAIN_FILE=\"$(condacuda toolchain)\"\n";
  }
  return 0;
}

}  // namespace

CommandSpec presets_command() {
  return {"presets",
          "Write CMake presets named cuda-12.4 and so on",
          "",
          {{"cuda", "RELEASES", "Write portable presets for these releases, to CMakePresets.json"},
           {"env", "NAME_OR_PATH", "Write presets for this toolkit only"},
           {"project", "FOLDER", "The project's top folder; by default this one"}},
          {"condacuda presets                    # the toolkits here, in CMakeUserPresets.json",
           "condacuda presets --cuda 12.4,13.0   # to commit"},
          run_presets};
}

}  // namespace condacuda
