#pragma once

#include "toolkit/components.hpp"

namespace condacuda {

struct HomeRecipe {
  Toolkit toolkit;
  std::string host_compiler;
  /// cuDNN and NCCL, to appear among the toolkit's own files.
  std::vector<Component> companions;
  /// A libstdc++ that links must use in place of the compiler's, if any.
  std::string cxx_runtime;
  Strings run_path;
  /// Where MPI's programs are, if it is in use. That folder on PATH would hide much else.
  std::string mpi_programs;
  /// For every run of nvcc.
  Strings nvcc_flags;
  /// The seal's folder, if there is one.
  std::string seal;
  /// For compilers/, where each is a script that adds the seal and the run path to this command.
  std::map<std::string, Strings> compilers;
  /// Only for a link that names cuDNN, NCCL or MPI, as their folder holds much else.
  Strings companion_run_path;
  std::string companion_runtime;
};

/// A folder of links in the classic layout (bin, include, lib64, lib64/stubs, nvvm), whose nvcc
/// supplies the host compiler and the run path. Made under `homes`, and named after its contents.
std::string make_cuda_home(const HomeRecipe& recipe, const std::string& homes);

}  // namespace condacuda
