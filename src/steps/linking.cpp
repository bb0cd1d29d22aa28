#include "steps/linking.hpp"

#include "host/binary.hpp"
#include "os/files.hpp"
#include "text/quoting.hpp"
#include "toolkit/cuda_home.hpp"
#include "toolkit/origin.hpp"

namespace condacuda {
namespace {

/// The libstdc++ beside a component's library, if the component needs it and the compiler's will
/// not do.
std::string runtime_for(const Component& component, const SymbolVersions& linked) {
  const std::string folder = os::parent(component.libraries.at(0));
  std::string runtime = os::find_in({folder}, "libstdc++.so.6");
  // cuDNN loads its other libraries later, when the program's libstdc++ is already in place.
  for (const auto& path :
       runtime.empty() ? Strings() : os::paths_in(folder, "lib" + component.name)) {
    if (ends_with(path, ".so") && !unmet_versions(read_binary(path).needs, linked).empty())
      return runtime;
  }
  return {};
}

/// The chosen compilers, and those that Makefiles call by name.
std::map<std::string, Strings> wrapped_compilers(const Compilers& compilers) {
  const Variables& environment = compilers.cuda.environment;
  std::map<std::string, Strings> commands;
  for (const char* name : {"cc", "gcc", "c++", "g++"}) {
    if (const std::string path = os::find_program(name, environment); !path.empty())
      commands[name] = {path};
  }
  // A compiler that the user named keeps its launcher and options.
  const auto add = [&](const std::string& name, const std::string& named, const std::string& ours) {
    Strings words = os::is_program(named) ? Strings{named} : shell_split(named);
    if (!ours.empty()) words = {ours};
    for (auto& word : words) {
      if (const std::string path = os::find_program(word, environment); !path.empty()) word = path;
    }
    if (!words.empty()) commands[name] = words;
  };
  add("chosen/c++", value_of(environment, "CXX"), compilers.chose_cxx ? compilers.cxx.path : "");
  add("chosen/cc", value_of(environment, "CC"), compilers.c_compiler());
  // An MPI wrapper that was told to call itself would never end.
  const std::string behind = compiler_behind(compilers.cxx.path, environment);
  add("for-mpi/c++", "", behind);
  add("for-mpi/cc", "", c_compiler_beside(behind));
  return commands;
}

Strings toolkit_run_path(const Toolkit& toolkit, const std::string& cxx_runtime) {
  Strings folders = toolkit.borrowed_dirs;
  append(folders, toolkit.library_dirs);
  if (!toolkit.target.is_cross()) folders.push_back(os::parent(cxx_runtime));
  Strings run_path;
  for (const auto& folder : folders) {
    if (!is_system_folder(folder)) add_unique(run_path, folder);
  }
  return run_path;
}

}  // namespace

Strings Linking::libraries_of(const Component& component) const {
  Strings libraries = component.libraries;
  add_unique(libraries, value_of(component_runtimes, component.name));
  return libraries;
}

Linking plan_linking(const LinkQuery& query, const Toolkit& toolkit, const Components& components,
                     const Compilers& compilers, const Seal& seal, const Workspace& work) {
  const Compiler& host = compilers.cuda.host;
  Linking linking;

  // A program gets one libstdc++, so it must be the newest that any of its parts needs.
  std::string runtime = compilers.cxx.libstdcxx;
  if (host.libstdcxx != runtime &&
      !unmet_versions(read_binary(host.libstdcxx).provides, read_binary(runtime).provides)
           .empty()) {
    runtime = linking.cxx_runtime = host.libstdcxx;
  }
  linking.run_path = toolkit_run_path(toolkit, runtime);

  linking.required_run_path = linking.full_run_path = linking.run_path;
  HomeRecipe home{toolkit, host.path, {}, linking.cxx_runtime, {}};
  for (const auto& component : components.found()) {
    for (const auto& folder : component.run_path) {
      add_unique(linking.full_run_path, folder);
      if (component.required) add_unique(linking.required_run_path, folder);
    }
    if (component.name == "mpi") home.mpi_programs = os::parent(components.mpi_wrapper);
    if (!is_companion(component.name)) continue;
    const std::string needed = runtime_for(component, read_binary(runtime).provides);
    if (!needed.empty())
      (component.required ? home.cxx_runtime : home.companion_runtime) =
          linking.component_runtimes[component.name] = needed;
    home.companions.push_back(component);
  }
  if (query.run_path != RunPath::off) {
    home.run_path = linking.required_run_path;
    if (linking.full_run_path != home.run_path) home.companion_run_path = linking.full_run_path;
  }
  home.nvcc_flags = compilers.intrinsics_cure;
  home.seal = seal.folder;
  if (query.wraps_compilers) home.compilers = wrapped_compilers(compilers);
  if (query.needs_home && !toolkit.nvcc.empty())
    linking.cuda_home = make_cuda_home(home, work.homes());
  return linking;
}

Strings runtime_libraries(const Toolkit& toolkit, Runtime kind) {
  const std::string archive = locate_library(toolkit, component_kind("cudart_static"));
  if (kind == Runtime::archive && !archive.empty()) return {archive, "-ldl", "-lrt", "-lpthread"};
  return {locate_library(toolkit, component_kind("cudart"))};
}

}  // namespace condacuda
