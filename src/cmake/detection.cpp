#include "cmake/detection.hpp"

#include "os/files.hpp"

namespace condacuda {
namespace {

std::string detection_file(const Request& request) {
  return request.cmake.binary_dir + "/CMakeFiles/" + request.cmake.version +
         "/CMakeCUDACompiler.cmake";
}

bool asks_for_relocatable_code(const std::string& flags) {
  const std::string words = join(split(flags, " ="), " ");
  return contains(words, "-rdc true") || contains(words, "--relocatable-device-code true");
}

bool may_reuse_detection(const Request& request) {
  const bool tested =
      ReleaseRange::parse("3.22...4.5", false).accepts(Version::parse(request.cmake.version));
  // The first language sets up much else, and overrides can change anything.
  return tested && request.caller == Caller::package && request.cmake.enable_cuda &&
         request.cmake.cxx_is_enabled && !request.cmake.has_overrides;
}

}  // namespace

void shelter_detection(const Plan& plan, const Workspace& work, Script& script) {
  const Variables& usual = plan.shell.environment;
  // It would load the driver with no time limit. An empty library stops it there.
  const std::string no_driver = work.folder + "/no-driver";
  os::write_file(no_driver + "/libcuda.so.1", "");
  Variables changes{{"LD_LIBRARY_PATH",
                     join(split(no_driver + ":" + value_of(usual, "LD_LIBRARY_PATH"), ":"), ":")}};
  // It would cache this, but only when it really detects.
  changes["CUDAARCHS"] = "";
  // Its test program has no device link.
  const bool relocatable =
      asks_for_relocatable_code(value_of(plan.shell.flags, "CMAKE_CUDA_FLAGS"));
  if (relocatable)
    changes["NVCC_APPEND_FLAGS"] = value_of(usual, "NVCC_APPEND_FLAGS") + " -rdc=false";
  script.set_flag("_CondaCUDA_RELOCATABLE", relocatable);

  Script entering;
  Script leaving;
  for (const auto& [name, value] : changes) {
    entering.set_environment(name, value);
    leaving.set_environment(name, value_of(usual, name));
  }
  // One plain architecture is quicker, and older CMakes refuse suffixes here that they build with.
  entering.set("CMAKE_CUDA_ARCHITECTURES", plan.compilers.cuda.any_architecture());
  leaving.set_list("CMAKE_CUDA_ARCHITECTURES", plan.code.names());
  script.set("_CondaCUDA_BEFORE_DETECTION", entering.text());
  script.set("_CondaCUDA_AFTER_DETECTION", leaving.text());
}

std::string restore_detection(const Request& request, const Plan& plan, const os::Cache& cache) {
  if (!may_reuse_detection(request) || os::exists(detection_file(request))) return {};
  Strings parts = plan.compilers.cuda.cache_key(
      {os::stamp(request.cmake.program), os::stamp(plan.compilers.cxx.path)});
  for (const auto& [name, value] : request.cmake.settings) {
    if (name != "CMAKE_CUDA_ARCHITECTURES") parts.push_back(name + "=" + value);
  }
  std::string key = digest(join(parts, "\n"));
  const auto saved = cache.load({"detection", key});
  // A saved file for another nvcc would make CMake reconfigure for ever.
  if (!saved || !contains(*saved, "set(CMAKE_CUDA_COMPILER \"" + plan.toolkit.nvcc + "\")"))
    return key;
  os::write_file(detection_file(request), *saved);
  return {};
}

// The file holds nothing about the GPUs, since CMake could not load the driver while making it.
void remember_detection(const Request& request, const std::string& key, const os::Cache& cache) {
  if (!key.empty())
    cache.store({"detection", key}, os::read_if_present(detection_file(request)), {});
}

std::string detected_nvcc(const Request& request) {
  return before(after(os::read_if_present(detection_file(request)), "set(CMAKE_CUDA_COMPILER \""),
                "\"");
}

}  // namespace condacuda
