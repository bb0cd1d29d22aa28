#include "actions/inspect.hpp"

#include <iostream>

#include "actions/inspect_output.hpp"
#include "cli/commands.hpp"
#include "os/system.hpp"
#include "request/settings.hpp"

namespace condacuda {

namespace {

void show_progress(std::size_t done, std::size_t total) {
  std::cerr << "\r\033[K";
  if (done < total) std::cerr << "Inspecting file " << done + 1 << " of " << total << std::flush;
}

int run_inspect(const Arguments& arguments) {
  InspectQuery query{arguments.operands, {}, arguments.has("env") || arguments.has("cuda")};
  for (const auto& typed : split(arguments.value("gpus"), ",; ")) {
    const auto capability = parse_least_capability(typed);
    if (!capability)
      throw invalid_setting("--gpus", typed, "compute capabilities such as 8.0, 80 or sm_80");
    query.gpus.push_back(*capability);
  }
  if (os::output_is_terminal()) query.progress = show_progress;
  const Inspection inspection = inspect_files(arguments.request(), query);
  std::cout << (arguments.has("json") ? inspection_document(inspection)
                                      : inspection_text(inspection, arguments.colour()));
  return has_error(inspection.findings) ? 1 : 0;
}

}  // namespace

CommandSpec inspect_command() {
  std::vector<Option> options = options_named(
      {"env", "cuda", "target-machines", "launcher", "device-check", "python", "ignore"});
  append(options, {{"gpus", "LIST", "Compute capabilities to judge against, such as 8.0,9.0"},
                   {"with", "torch", "Resolve symbols as Python would, with PyTorch loaded"},
                   json_option()});
  return {"inspect",
          "Tell whether programs, libraries, folders or wheels will load and run on given GPUs",
          "FILE_OR_FOLDER...",
          options,
          {"condacuda inspect build/app", "condacuda inspect build dist/*.whl --gpus 8.0,9.0",
           "condacuda inspect ~/envs/ml --target-machines a100.json,h100.json"},
          run_inspect};
}

}  // namespace condacuda
