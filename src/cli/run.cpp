#include <cerrno>
#include <iostream>

#include "cli/commands.hpp"
#include "os/foreground.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

int run_run(const Arguments& arguments) {
  const auto variables = checked_build_variables(arguments);
  if (!variables) return 1;
  const os::Outcome outcome =
      os::run_in_foreground({arguments.operands, with_changes(arguments.environment, *variables)});
  if (outcome.ending == os::Outcome::Ending::crashed) throw os::Interrupted{outcome.status};
  if (outcome.ending == os::Outcome::Ending::not_started) {
    std::cerr << "condacuda: " << arguments.operands.front() << " " << outcome.describe() << "\n";
    return outcome.status == ENOENT ? 127 : 126;
  }
  if (!outcome.ok())
    std::cerr << "condacuda: for the cause, pipe the output (2>&1) to `condacuda explain --env "
              << shell_quote(variables->at("CONDACUDA_ENV")) << "`\n";
  return outcome.status;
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
