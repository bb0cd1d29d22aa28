#include "toolkit/cuda_home.hpp"

#include "host/loader.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

void link_libraries(Variables& links, const std::string& into, const std::string& folder,
                    bool cuda_only) {
  for (const auto& name : os::names_in(folder)) {
    const std::string path = folder + "/" + name;
    const bool is_cuda = is_cuda_library(name) || starts_with(name, "libnv");
    if (!os::is_file(path) || (cuda_only && !is_cuda)) continue;
    links.emplace(into + name, path);
    if (contains(name, ".so.")) links.emplace(into + before(name, ".so.") + ".so", path);
  }
}

Variables home_links(const HomeRecipe& recipe) {
  const Toolkit& toolkit = recipe.toolkit;
  Variables links{{"lib", "lib64"}};
  for (const auto& folder : toolkit.include_dirs) {
    for (const auto& name : os::names_in(folder))
      links.emplace("include/" + name, folder + "/" + name);
  }
  // A flat layout shares its folder with everything else that is installed there.
  const bool shared_folder = is_in(
      toolkit.layout, {Layout::conda_flat, Layout::cudatoolkit, Layout::debian, Layout::fedora});
  for (const auto& folder : toolkit.library_dirs)
    link_libraries(links, "lib64/", folder, shared_folder);
  for (const auto& folder : toolkit.stub_dirs) link_libraries(links, "lib64/stubs/", folder, false);
  for (const auto& companion : recipe.companions) {
    for (const auto& path : os::paths_in(os::parent(companion.header), companion.name))
      links.emplace("include/" + os::file_name(path), path);
    for (const auto& path :
         os::paths_in(os::parent(companion.libraries.at(0)), "lib" + companion.name)) {
      links.emplace("lib64/" + os::file_name(path), path);
    }
    links.emplace("lib64/lib" + companion.name + ".so", companion.libraries.at(0));
  }
  if (!recipe.cxx_runtime.empty()) links.emplace("lib64/libstdc++.so", recipe.cxx_runtime);
  for (const auto& path : os::paths_in(recipe.mpi_programs, "mpi"))
    links.emplace("bin/" + os::file_name(path), path);
  const std::string tools = os::parent(toolkit.nvcc);
  for (const char* name : {"bin2c", "compute-sanitizer", "crt", "cu++filt", "cuda-gdb", "cudafe++",
                           "cuobjdump", "fatbinary", "nvdisasm", "nvlink", "nvprune", "ptxas"}) {
    if (os::exists(tools + "/" + name))
      links.emplace(std::string("bin/") + name, tools + "/" + name);
  }
  if (const auto nvvm = os::find_in({os::parent(tools), toolkit.root + "/lib/cuda"}, "nvvm");
      !nvvm.empty())
    links.emplace("nvvm", nvvm);
  return links;
}

/// Shell code that adds the link's flags to the script's arguments. `quote` is for nvcc, which
/// hands them to a shell as they are.
std::string adding_link_flags(const HomeRecipe& recipe, bool quote) {
  const auto adding = [&](Strings flags) {
    for (auto& flag : flags) {
      if (quote && shell_quote(flag) != flag && !starts_with(flag, "-L")) flag = '"' + flag + '"';
    }
    return "set -- \"$@\" " + shell_join(flags) + "\n";
  };
  Strings flags = run_path_flags(recipe.run_path);
  if (!recipe.seal.empty()) flags.push_back("-L" + recipe.seal + "/lib");
  Strings more = run_path_flags(recipe.companion_run_path);
  if (!recipe.companion_runtime.empty()) append(more, {"-Xlinker", recipe.companion_runtime});
  return adding(flags) +
         "case $* in *-lcudnn* | *libcudnn* | *-lnccl* | *libnccl* | *-lmpi* | *libmpi*)\n  " +
         adding(more) + "esac\n";
}

std::string running(const HomeRecipe& recipe, Strings command) {
  if (!recipe.seal.empty()) command.insert(command.begin(), recipe.seal + "/compile");
  return "exec " + shell_join(command) + " \"$@\"\n";
}

std::string nvcc_script(const HomeRecipe& recipe, const std::string& home) {
  Strings flags = recipe.nvcc_flags;
  flags.push_back("-L" + home + "/lib64");
  if (!recipe.companions.empty() || !recipe.toolkit.borrowed_dirs.empty())
    append(flags, {"-isystem", home + "/include"});
  return "#!/bin/sh\nset -- \"$@\" " + shell_join(flags) + "\n" + adding_link_flags(recipe, true) +
         "for word; do\n  case $word in -ccbin* | --compiler-bindir*)\n    " +
         running(recipe, {recipe.toolkit.nvcc}) + "  esac\ndone\n" +
         running(recipe, {recipe.toolkit.nvcc, "-ccbin", recipe.host_compiler});
}

std::string compiler_script(const HomeRecipe& recipe, const Strings& command) {
  return "#!/bin/sh\ncase \" $* \" in\n*\" -\"[cESMr]\" \"* | *\" -MM \"* | *\" -fsyntax-only \"*) "
         ";;\n*\" -o\"* | *\" -l\"*)\n" +
         adding_link_flags(recipe, false) + "esac\n" + running(recipe, command);
}

}  // namespace

std::string make_cuda_home(const HomeRecipe& recipe, const std::string& homes) {
  std::string home =
      os::make_link_folder(homes + "/cuda-" + recipe.toolkit.version.release().str() + "-",
                           home_links(recipe), [&](const std::string& folder) {
                             Variables scripts{{"bin/nvcc", nvcc_script(recipe, folder)}};
                             for (const auto& [name, command] : recipe.compilers)
                               scripts["compilers/" + name] = compiler_script(recipe, command);
                             return scripts;
                           });
  os::make_folder(home + "/lib64/stubs");
  return home;
}

}  // namespace condacuda
