#include "flow/libraries.hpp"

#include "checks/abi.hpp"
#include "flow/verify.hpp"

namespace condacuda {
namespace {

LinkTarget link_target(const Plan& plan, const Binutils& tools) {
  LinkTarget target{plan.cxx, {}, {}};
  if (!plan.cxx_runtime.empty()) target.compiler.libstdcxx = plan.cxx_runtime;
  target.provides = tools.describe(target.compiler.libstdcxx).provides;
  // Conda's activation passes this flag, which leaves glibc to the loader.
  if (!contains(value_of(plan.flags, "CMAKE_EXE_LINKER_FLAGS"), "--allow-shlib-undefined"))
    target.provides.merge(tools.describe(plan.cxx.libc).provides);
  return target;
}

void add_runtime_symbols(const Job& job, const Binutils& tools, LinkTarget& target) {
  const Compiler& compiler = target.compiler;
  if (!target.symbols.empty() || compiler.libstdcxx.empty() || compiler.libc.empty()) return;
  // Parts of libstdc++ come only as archives.
  Strings files{compiler.libstdcxx, compiler.libc};
  for (const std::string name :
       {"libstdc++_nonshared.a", "libstdc++fs.a", "libstdc++exp.a", "libc_nonshared.a"}) {
    files.push_back(trim(
        job.cache.ask({compiler.path, "-print-file-name=" + name}, job.request.where.environment)
            .output));
  }
  for (const auto& file : files) {
    if (os::is_file(file)) target.symbols.merge(tools.symbols(file).defined);
  }
}

}  // namespace

Findings check_libraries(const Job& job, const Plan& plan, const Strings& files) {
  const Binutils tools(job.request.where.environment, plan.cxx.path, job.cache);
  LinkTarget target = link_target(plan, tools);
  Findings findings;
  for (const auto& file : files) {
    const Binary binary = tools.describe(file);
    if (!binary.unreadable.empty()) {
      findings.push_back(unreadable_binary(binary));
      continue;
    }
    if (binary.is_archive) add_runtime_symbols(job, tools, target);
    const Findings linking = check_linking(binary, tools.symbols(file), target);
    append(findings, linking);
    append(findings, check_run_path(binary));
    if (!linking.empty() || job.request.cross_compiling()) continue;
    // The program's run path serves its libraries too, unless they have a RUNPATH. What the program
    // links itself is loaded by then, and that includes libstdc++.
    Variables environment = job.request.where.environment;
    Strings folders = binary.weak_run_path ? Strings() : plan.full_run_path();
    append(folders, split(value_of(environment, "LD_LIBRARY_PATH"), ":"));
    for (const auto& other : files) add_unique(folders, os::parent(other));
    environment["LD_LIBRARY_PATH"] = join(folders, ":");
    LoadResult load = trace_loading(binary, environment);
    auto& faults = load.version_faults;
    faults.erase(std::remove_if(faults.begin(), faults.end(),
                                [&](const std::string& fault) {
                                  return contains(fault, "libstdc++") &&
                                         contains(fault, os::file_name(file));
                                }),
                 faults.end());
    append(findings, check_loading(binary, load));
    if (!plan.toolkit.root.empty())
      append(findings, audit(cuda_files_in(load), {plan.toolkit, plan.components, {}}));
  }
  return findings;
}

}  // namespace condacuda
