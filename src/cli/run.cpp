#include <cerrno>
#include <iostream>

#include "cli/commands.hpp"

namespace condacuda {
namespace {

int run_run(const Arguments& arguments) {
  const auto variables = checked_build_variables(arguments);
  if (!variables) return 1;
  const os::Outcome failure =
      os::replace_process({arguments.operands, with_changes(arguments.environment, *variables)});
  std::cerr << "condacuda: " << arguments.operands.front() << " " << failure.describe() << "\n";
  return failure.status == ENOENT ? 127 : 126;
}

}  // namespace

CommandSpec run_command() {
  return {"run",
          "Run a command with the variables that other build systems expect",
          "-- COMMAND...",
          check_options(),
          {"condacuda run --env cuda12 -- make",
           "condacuda run --env cuda12 -- sh -c './configure --with-cuda=\"$CUDA_HOME\"'",
           "condacuda run --cuda 12.4 -- pip install ."},
          run_run};
}

}  // namespace condacuda
