#pragma once

#include "cli/arguments.hpp"
#include "plan/plan.hpp"

namespace condacuda {

CommandSpec query_command();
CommandSpec doctor_command();
CommandSpec list_command();
CommandSpec inspect_command();
CommandSpec run_command();
CommandSpec shell_hook_command();
CommandSpec create_command();
CommandSpec presets_command();
CommandSpec toolchain_command();
CommandSpec report_command();
CommandSpec remove_command();
CommandSpec bind_command();
CommandSpec explain_command();

/// What CMake, CTest and the probe itself call. Not for people, and no promise.
int run_internal(const Strings& words);

/// Prints the report as text or JSON, and gives the exit status.
int print_report(const Arguments& arguments, const Request& request, const Plan& plan);
/// The variables for a foreign build. Prints warnings and errors; nothing if there is an error.
std::optional<Variables> checked_build_variables(const Arguments& arguments,
                                                 bool ours_alone = false);

}  // namespace condacuda
