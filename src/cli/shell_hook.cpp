#include <iostream>

#include "cli/commands.hpp"
#include "export/variables.hpp"
#include "os/files.hpp"

namespace condacuda {
namespace {

int run_shell_hook(const Arguments& arguments) {
  const std::string login_shell = os::file_name(value_of(arguments.environment, "SHELL"));
  std::string format = is_one_of(login_shell, hook_formats()) ? login_shell : "bash";
  if (arguments.has("shell")) format = lower(os::file_name(arguments.value("shell")));
  if (!is_one_of(format, hook_formats()))
    throw invalid_setting("--shell", arguments.value("shell"),
                          "one of " + join(hook_formats(), ", "));
  const auto variables = checked_build_variables(arguments, format == "modulefile");
  if (!variables) return 1;
  std::cout << shell_hook(*variables, format);
  return 0;
}

}  // namespace

CommandSpec shell_hook_command() {
  std::vector<Option> options = check_options();
  options.push_back({"shell", "NAME", "bash, zsh, sh, fish or modulefile; by default $SHELL"});
  return {"shell-hook",
          "Print the variables of `run` as shell code or a modulefile",
          "",
          options,
          {"eval \"$(condacuda shell-hook --env cuda12)\"",
           "condacuda shell-hook --env cuda12 --shell fish | source",
           "condacuda shell-hook --env cuda12 --shell modulefile > ~/modules/cuda/12"},
          run_shell_hook};
}

}  // namespace condacuda
