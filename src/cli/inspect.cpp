#include "actions/inspect.hpp"

#include <iostream>

#include "cli/commands.hpp"

namespace condacuda {
namespace {

int run_inspect(const Arguments& arguments) {
  const Inspection inspection = inspect_files(arguments.request(), arguments.operands,
                                              arguments.has("env") || arguments.has("cuda"));
  std::cout << (arguments.has("json") ? inspection_document(inspection)
                                      : inspection_text(inspection, arguments.colour()));
  return has_error(inspection.findings) ? 1 : 0;
}

}  // namespace

CommandSpec inspect_command() {
  std::vector<Option> options = toolkit_options();
  append(options, {{"ignore", "CODES", "Findings to demote to notes"}, json_option()});
  return {"inspect",
          "Show a binary's C++ ABI, its run path, and where its CUDA libraries resolve",
          "FILE...",
          options,
          {"condacuda inspect build/app", "condacuda inspect --env cuda12 libfoo.so libbar.a"},
          run_inspect};
}

}  // namespace condacuda
