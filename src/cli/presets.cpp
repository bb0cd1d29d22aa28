#include "handoff/presets.hpp"

#include <iostream>

#include "cli/commands.hpp"

namespace condacuda {
namespace {

std::vector<Preset> portable_presets(Arguments arguments) {
  std::vector<Preset> presets;
  for (const auto& typed : split(arguments.value("cuda"), ",; ")) {
    arguments.options["cuda"] = typed;
    const std::string release = arguments.request().wish.release.str();
    presets.push_back(
        {"cuda-" + release, "CUDA " + release, "", {{"CondaCUDA_USE_VERSION", release}}});
  }
  if (presets.empty()) throw UsageError("--cuda needs releases, such as 12.4,13.0");
  return presets;
}

std::vector<Preset> local_presets(const Request& request) {
  std::vector<Candidate> toolkits = all_toolkits(request.where);
  if (!request.wish.bindings.empty())
    toolkits = {{select_toolkit(request.wish, request.where).toolkit, ""}};
  std::vector<Preset> presets;
  for (const auto& candidate : toolkits) {
    const Toolkit& toolkit = candidate.toolkit;
    if (toolkit.nvcc.empty() || !toolkit.version.known()) continue;
    const std::string release = toolkit.version.release().str();
    std::string name = "cuda-" + release;
    while (any_in(presets, [&](const Preset& preset) { return preset.name == name; }))
      name += "-" + os::file_name(toolkit.root);
    presets.push_back({name,
                       "CUDA " + release + ", " + toolkit.title(),
                       toolchain_file(),
                       {{"CondaCUDA_ENV", toolkit.root}, {"CondaCUDA_USE_VERSION", release}}});
  }
  // With nothing found, this says where we looked.
  if (presets.empty()) select_toolkit(request.wish, request.where);
  return presets;
}

int run_presets(const Arguments& arguments) {
  const bool portable = arguments.has("cuda");
  if (portable && arguments.has("env"))
    throw UsageError("portable presets hold no path, so --cuda does not go with --env");
  const auto presets = portable ? portable_presets(arguments) : local_presets(arguments.request());
  const std::string project = os::absolute(arguments.value("project"), os::working_folder(),
                                           value_of(arguments.environment, "HOME"));
  if (!os::exists(project + "/CMakeLists.txt"))
    throw UsageError(
        project +
        " has no CMakeLists.txt; run this in the project's top folder, or give --project");
  const std::string shared = project + "/CMakePresets.json";
  const std::string personal = project + "/CMakeUserPresets.json";
  const std::string& file = portable ? shared : personal;
  Strings taken;
  try {
    taken = preset_names(shared);
    append(taken, preset_names(personal));
  } catch (const std::runtime_error& error) {
    throw Stop(Code::file_unreadable, std::string(error.what()) + "\nnothing was changed",
               {"correct the file, then run this again", {}});
  }
  const MergedPresets merged = merge_presets(os::read_if_present(file), presets, taken);
  if (!merged.kept.empty())
    std::cout << "Already there, and left as they are: " << join(merged.kept, ", ") << "\n";
  if (merged.added.empty()) return 0;
  os::extend_users_file(file, merged.text);
  std::cout << "Added to " << file << ": " << join(merged.added, ", ")
            << "\nTry: cmake --workflow --preset " << merged.added.front() << "\n";
  if (portable && !contains(os::read_if_present(project + "/CMakeLists.txt"), "CondaCUDA")) {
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
