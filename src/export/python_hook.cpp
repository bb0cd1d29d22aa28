#include "export/python_hook.hpp"

#include "text/json.hpp"

namespace condacuda {

namespace {

constexpr const char* hook_heading =
    "# Written by `condacuda bind`, and removed by `condacuda bind --undo`.\n";

}  // namespace

std::string python_hook_path(const PythonEnvironment& python) {
  return python.sites.at(0) + "/condacuda-toolkit.pth";
}

std::string python_hook(const Variables& variables) {
  Json values = Json::object();
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDACXX", "CUDAHOSTCXX", "CC", "CXX"}) {
    if (!value_of(variables, name).empty()) values[name] = variables.at(name);
  }
  // `run` has the last word, and the user's own architectures stay. JSON's strings are Python's
  // too.
  return std::string(hook_heading) +
         "import os; 'CONDACUDA_ENV' in os.environ or (os.environ.update(" +
         values.dump(-1, ' ', true) + "), os.environ.setdefault('TORCH_CUDA_ARCH_LIST', " +
         dump_json(value_of(variables, "TORCH_CUDA_ARCH_LIST")) + "))\n";
}

bool is_python_hook(const std::string& text) { return starts_with(text, hook_heading); }

}  // namespace condacuda
