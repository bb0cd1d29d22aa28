#include "toolkit/cuda_home.hpp"

#include "host/loader.hpp"
#include "os/files.hpp"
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

std::string nvcc_script(const HomeRecipe& recipe, const std::string& home) {
  Strings flags = recipe.nvcc_flags;
  // nvcc hands these to a shell as they are.
  for (const auto& flag : run_path_flags(recipe.run_path))
    flags.push_back(shell_quote(flag) == flag ? flag : '"' + flag + '"');
  flags.push_back("-L" + home + "/lib64");
  if (!recipe.companions.empty()) append(flags, {"-isystem", home + "/include"});
  const std::string nvcc = "exec " + shell_quote(recipe.toolkit.nvcc) + " ";
  const std::string rest = "\"$@\" " + shell_join(flags) + "\n";
  return "#!/bin/sh\nfor word; do\n  case $word in -ccbin* | --compiler-bindir*)\n    " + nvcc +
         rest + "  esac\ndone\n" + nvcc + "-ccbin " + shell_quote(recipe.host_compiler) + " " +
         rest;
}

}  // namespace

std::string make_cuda_home(const HomeRecipe& recipe, const std::string& homes) {
  const Variables links = home_links(recipe);
  std::string contents = nvcc_script(recipe, "");
  for (const auto& [name, target] : links) contents += name + "\n" + target + "\n";
  std::string home =
      homes + "/cuda-" + recipe.toolkit.version.release().str() + "-" + digest(contents);
  // Every step may be repeated, so concurrent and interrupted runs all end at the same folder.
  for (const auto& [name, target] : links) os::make_link(home + "/" + name, target);
  os::make_folder(home + "/lib64/stubs");
  const std::string script = nvcc_script(recipe, home);
  if (os::read_if_present(home + "/bin/nvcc") != script)
    os::write_file(home + "/bin/nvcc", script, os::Access::program);
  return home;
}

}  // namespace condacuda
