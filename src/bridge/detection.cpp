#include "bridge/detection.hpp"

#include "flow/trial.hpp"

namespace condacuda {
namespace {

std::string detection_file(const Request& request) {
  return request.variable("CMAKE_BINARY_DIR") + "/CMakeFiles/" + request.variable("CMAKE_VERSION") +
         "/CMakeCUDACompiler.cmake";
}

bool may_reuse_detection(const Request& request) {
  // The first language sets up much else, and these two files can change anything.
  return is_one_of(Version::parse(request.variable("CMAKE_VERSION")).release().str(),
                   {"3.22", "3.25", "4.4"}) &&
         request.caller == Caller::package && request.enable_language &&
         !request.variable("CMAKE_CXX_COMPILER_LOADED").empty() &&
         request.variable("CMAKE_TOOLCHAIN_FILE").empty() &&
         request.variable("CMAKE_USER_MAKE_RULES_OVERRIDE").empty();
}

}  // namespace

std::string restore_detection(const Job& job, const Plan& plan) {
  const Request& request = job.request;
  if (!may_reuse_detection(request) || os::exists(detection_file(request))) return {};
  const NvccCall call = nvcc_call(job, plan);
  Strings parts = call.command(call.key);
  parts.push_back(os::stamp(request.variable("CMAKE_COMMAND")));
  for (const auto& [name, value] : request.variables) {
    if (starts_with(name, "CMAKE_") && !ends_with(name, "_DIR") &&
        name != "CMAKE_CUDA_ARCHITECTURES")
      parts.push_back(name + "=" + value);
  }
  std::string key = digest(join(parts, "\n"));
  const auto saved = job.cache.load({"detection", key});
  // A saved file for another nvcc would make CMake reconfigure for ever.
  if (!saved || !contains(*saved, "set(CMAKE_CUDA_COMPILER \"" + plan.toolkit.nvcc + "\")"))
    return key;
  os::write_file(detection_file(request), *saved);
  return {};
}

// The file holds nothing about the GPUs, since CMake could not load the driver while making it.
void remember_detection(const Job& job, const std::string& key) {
  if (!key.empty())
    job.cache.store({"detection", key}, os::read_if_present(detection_file(job.request)), {});
}

std::string detected_nvcc(const Request& request) {
  return before(after(os::read_if_present(detection_file(request)), "set(CMAKE_CUDA_COMPILER \""),
                "\"");
}

}  // namespace condacuda
