#include "flow/build_folder.hpp"

namespace condacuda {
namespace {

Strings fresh_configure_command(const Request& request) {
  if (request.caller == Caller::command_line) return {};
  Strings command{request.variable("CMAKE_COMMAND")};
  // Before --fresh existed, removing the last of these entries made CMake detect the compilers
  // again.
  const Strings by_hand{"-U*CUDA*",
                        "-U*_FLAGS*",
                        "-U*_COMPILER*",
                        "-UCMAKE_AR",
                        "-UCMAKE_RANLIB",
                        "-UCMAKE_LINKER",
                        "-UCMAKE_PLATFORM_INFO_INITIALIZED"};
  append(command, Version::parse_prefix(request.variable("CMAKE_VERSION")) < Version{{3, 24}}
                      ? by_hand
                      : Strings{"--fresh"});
  append(command,
         {"-G", request.variable("CMAKE_GENERATOR"), "-S", request.variable("CMAKE_SOURCE_DIR"),
          "-B", request.variable("CMAKE_BINARY_DIR")});
  for (const auto& [name, value] : request.variables) {
    if (name == "cached:CMAKE_CUDA_COMPILER" &&
        request.variable("_CondaCUDA_COMPILER_SEARCHED") == "TRUE")
      continue;
    if (starts_with(name, "cached:") && !value.empty())
      command.push_back("-D" + after(name, ":") + "=" + value);
  }
  return command;
}

}  // namespace

bool check_build_folder(const Job& job, Plan& plan) {
  const Findings findings =
      check_stale(job.request.earlier, plan.state, fresh_configure_command(job.request));
  // CMake would go on with the old compiler, whatever the plan said.
  if (!findings.empty() && job.request.earlier.choice.root != plan.state.choice.root)
    throw Stop(findings.front());
  const bool told = any_in(plan.findings, [&](const Finding& finding) {
    return !findings.empty() && finding.message == findings.front().message;
  });
  return job.record(plan, told ? Findings() : findings);
}

}  // namespace condacuda
