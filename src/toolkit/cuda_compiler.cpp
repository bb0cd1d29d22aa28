#include "toolkit/cuda_compiler.hpp"

#include "device/architectures.hpp"
#include "os/files.hpp"
#include "text/quoting.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {

Strings CudaCompiler::flag_words(const std::string& variable) const {
  return shell_split(value_of(flags, variable));
}

Strings CudaCompiler::command(const Strings& arguments) const {
  Strings words{nvcc, "-ccbin", host.path};
  append(words, flag_words("CMAKE_CUDA_FLAGS"));
  append(words, arguments);
  return words;
}

os::Command CudaCompiler::job(const Strings& words) const {
  return {words, with_changes(environment, {{"LC_ALL", "C"}}), os::Timeout::compiler};
}

Strings CudaCompiler::cache_key(const Strings& arguments) const {
  Strings key = command(arguments);
  append(key, parts);
  Strings names{"PATH",          "LD_LIBRARY_PATH", "LD_RUN_PATH",     "LIBRARY_PATH",
                "COMPILER_PATH", "GCC_EXEC_PREFIX", "SYSTEM_INCLUDES", "CUDAFE_FLAGS",
                "PTXAS_FLAGS"};
  append(names, include_path_variables());
  append(names, nvcc_flag_variables());
  for (const auto& name : names) key.push_back(value_of(environment, name));
  Strings watched{nvcc, os::parent(nvcc) + "/nvcc.profile", host.path};
  // A file that appears in a folder of a search path may hide the one that was used.
  for (const auto& name : include_path_variables())
    append(watched, split(value_of(environment, name), ":"));
  for (const auto& [name, text] : flags) append(watched, folders_in_flags(text));
  for (const auto& path : watched) key.push_back(path + os::stamp(path));
  return key;
}

std::string CudaCompiler::any_architecture() const {
  return portable_architectures(architectures).back().target();
}

}  // namespace condacuda
