#include <filesystem>
#include <iostream>

#include "cli/commands.hpp"
#include "export/python_hook.hpp"

namespace condacuda {

namespace {

int run_bind(const Arguments& given) {
  Arguments arguments = given;
  arguments.options["with"] += ";torch";
  const PythonEnvironment python = arguments.request().frameworks.python;
  if (python.sites.empty()) throw UsageError("found no Python environment; name one with --python");
  const std::string path = python_hook_path(python);
  if (os::exists(path) && !is_python_hook(os::read_if_present(path)))
    throw std::runtime_error(path + " is not ours, and is left as it is");
  if (arguments.has("undo")) {
    std::cout << python.prefix << (os::exists(path) ? " is no longer bound\n" : " was not bound\n");
    std::filesystem::remove(path);
    return 0;
  }
  const auto variables = checked_build_variables(arguments);
  if (!variables) return 1;
  os::write_file(path, python_hook(*variables));
  std::cout << "Python in " << python.prefix << " now builds with "
            << variables->at("CONDACUDA_ENV") << "\n";
  return 0;
}

}  // namespace

CommandSpec bind_command() {
  std::vector<Option> options = check_options();
  options.push_back({"undo", "", "Take the binding away"});
  return {"bind",
          "Make a Python environment's JIT builds use the toolkit that fits its PyTorch",
          "",
          options,
          {"condacuda bind --provision", "condacuda bind --python ~/venvs/ml --undo"},
          run_bind};
}

}  // namespace condacuda
