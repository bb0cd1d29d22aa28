#include "steps/seal.hpp"

#include "checks/components.hpp"
#include "os/files.hpp"
#include "report/report.hpp"
#include "seal/scripts.hpp"
#include "seal/strangers.hpp"
#include "text/quoting.hpp"
#include "toolkit/origin.hpp"

namespace condacuda {

namespace {

std::string replacement_for(const std::string& name, const AuditScope& scope) {
  Strings folders = scope.toolkit.include_dirs;
  for (const auto& component : scope.components) {
    if (component.found && is_companion(component.name) && contains(name, component.name))
      folders.push_back(os::parent(component.header));
  }
  return os::find_in(folders, name);
}

/// Links to all that is in `folder`, but for the strangers and for the way down to other mirrors.
void mirror(const std::string& folder, const std::string& top, const Strings& strangers,
            const Strings& mirrored, const AuditScope& scope, Variables& links) {
  const std::set<std::string> hidden(strangers.begin(), strangers.end());
  for (const auto& path : os::paths_in(folder)) {
    const std::string target =
        hidden.count(path) != 0 ? replacement_for(os::file_name(path), scope) : path;
    if (!target.empty() && !is_one_of(path, mirrored))
      links["root" + path.substr(top.size())] = target;
  }
}

/// Fills `links` with root/, and gives what it hides.
Seal mirror_headers(const AuditScope& scope, const Surroundings& where, bool for_clang,
                    Variables& links) {
  const std::string& top = where.system_root;
  const Strings folders = default_header_folders(top, where.target);
  Seal seal;
  for (const auto& folder : folders) {
    const Strings strangers = strangers_in(folder, scope);
    append(seal.foreign, strangers);
    if (!strangers.empty() || any_in(seal.mirrored, [&](const std::string& inner) {
          return os::is_under(inner, folder);
        }))
      seal.mirrored.push_back(folder);
  }
  if (seal.mirrored.empty()) return seal;
  for (const auto& folder : seal.mirrored)
    mirror(folder, top, seal.foreign, seal.mirrored, scope, links);
  Strings whole{"/usr/include", "/usr/local/include"};
  // Clang has one root for headers and libraries, and finds its GCC there.
  if (for_clang) append(whole, {"/usr/lib", "/usr/lib64", "/lib", "/lib64"});
  for (const auto& path : whole) {
    if (!is_one_of(top + path, seal.mirrored) && os::exists(top + path))
      links["root" + path] = top + path;
  }
  return seal;
}

/// The flag that makes it take its default headers from `root`; none if it has a sysroot of its
/// own.
std::string root_flag(const Compiler& compiler, const std::string& root) {
  if (!compiler.libc.empty() && !is_system_folder(os::parent(compiler.libc))) return {};
  return value_of({{"GNU", "-isysroot" + root}, {"Clang", "--sysroot=" + root}}, compiler.id);
}

std::vector<std::pair<std::string, std::string>> root_flags(const Compilers& compilers,
                                                            const std::string& root) {
  const std::string host = root_flag(compilers.cuda.host, root);
  const std::string cxx = root_flag(compilers.cxx, root);
  Strings own{shell_quote(compilers.cxx.path)};
  if (const std::string cc = c_compiler_beside(compilers.cxx.path); !cc.empty())
    own.push_back(shell_quote(cc));
  // nvcc hands its flag to a shell as it is.
  return {
      {"*/nvcc",
       host.empty() ? "" : "-Xcompiler=" + (shell_quote(host) == host ? host : '"' + host + '"')},
      {join(own, " | "), cxx},
      {"/usr/bin/c[c+]* | /usr/bin/gcc* | /usr/bin/g++*", "-isysroot" + root}};
}

const Component* chosen(const ComponentKind& kind, const AuditScope& scope) {
  for (const auto& component : scope.components) {
    if (component.name == kind.name && component.found) return &component;
  }
  return nullptr;
}

/// Fills `links` with the libraries of lib/, and gives the components that are not there.
std::vector<Lack> link_libraries(const AuditScope& scope, const Strings& elsewhere,
                                 Variables& links) {
  const Toolkit& toolkit = scope.toolkit;
  std::vector<Lack> lacks;
  for (const auto& kind : component_kinds()) {
    if (is_one_of(kind.name, {"OpenCL", "mpi", "bin2c", "torch"})) continue;
    const Component* named = chosen(kind, scope);
    const Component component = named != nullptr ? *named : locate_component(toolkit, kind, {});
    if (!component.libraries.empty() &&
        starts_with(os::file_name(component.libraries[0]), kind.library))
      links["lib/" + kind.library] = component.libraries[0];
    if (component.found) continue;
    Lack lack{header_patterns(kind), kind.library,
              render_findings({component_missing({kind.name}, toolkit, scope.manager)})};
    // The driver's own libraries, and a cuDNN or NCCL that the user has put in reach, may serve.
    const bool may_be_elsewhere = !is_cuda_library(kind.library) || is_companion(kind.name);
    const std::string other = may_be_elsewhere ? os::find_in(elsewhere, kind.library) : "";
    if (links.count("lib/" + kind.library) != 0 || !other.empty()) lack.library.clear();
    if (!lack.headers.empty() || !lack.library.empty()) lacks.push_back(lack);
  }
  links.erase("lib/");
  links.emplace("lib/libcudadevrt.a", os::find_in(toolkit.library_dirs, "libcudadevrt.a"));
  if (links["lib/libcudadevrt.a"].empty()) links.erase("lib/libcudadevrt.a");
  return lacks;
}

}  // namespace

Seal plan_seal(const AuditScope& scope, const Compilers& compilers, const Surroundings& where,
               const std::string& homes) {
  Variables links;
  Seal seal = mirror_headers(
      scope, where, compilers.cxx.id == "Clang" || compilers.cuda.host.id == "Clang", links);
  Strings in_reach = split(value_of(compilers.cuda.environment, "LIBRARY_PATH"), ":");
  for (const auto& folder : default_library_folders(where.system_root, where.target)) {
    const Strings strangers = strangers_in(folder, scope);
    append(seal.foreign, strangers);
    if (!any_in(strangers,
                [](const std::string& path) { return is_of_companion(os::file_name(path)); }))
      in_reach.push_back(folder);
  }
  // Projects look in the usual places by name.
  for (const auto& other : system_toolkits(where)) {
    for (const auto* folders : {&other.toolkit.include_dirs, &other.toolkit.library_dirs}) {
      for (const auto& folder : *folders) {
        if (is_foreign_folder(folder, scope.toolkit)) add_unique(seal.foreign, folder);
      }
    }
  }
  const std::vector<Lack> lacks = link_libraries(scope, in_reach, links);
  seal.folder = os::make_link_folder(homes + "/seal-", links, [&](const std::string& folder) {
    Variables files{{"lacks", lacks_script(lacks)},
                    {"try_compile.cmake", try_compile_script(folder)}};
    files["compile"] =
        seal.mirrored.empty()
            ? compile_script(folder, {}, {})
            : compile_script(folder, root_flags(compilers, folder + "/root"), seal.mirrored);
    for (const auto& lack : lacks) {
      if (!lack.library.empty()) files["lib/" + lack.library] = lacking_library(lack);
    }
    return files;
  });
  return seal;
}

}  // namespace condacuda
