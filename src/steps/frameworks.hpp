#pragma once

#include "device/architectures.hpp"
#include "device/gpu_code.hpp"
#include "device/machine.hpp"
#include "host/binary.hpp"
#include "python/frameworks.hpp"
#include "python/torch.hpp"
#include "report/finding.hpp"
#include "toolkit/components.hpp"

namespace condacuda {

struct FrameworkQuery {
  PythonEnvironment python;
  /// `torch` is a component, and so steers the build.
  bool wants_torch = false;
  bool torch_is_optional = false;
  /// The caller tells of frameworks that nobody asked for.
  bool tells_all = false;
};

/// The PyTorch that is to steer the build; none if it was not asked for, or is optional and unfit.
Torch torch_to_serve(const FrameworkQuery& query);

/// The toolkit, with the headers and libraries of PyTorch's wheels behind its own. They need no
/// download, and a process must load that one copy of each.
Toolkit with_torch_wheels(Toolkit toolkit, const Torch& torch);

/// The components that its headers include, and that its wheels do not bring.
Strings components_for(const Torch& torch);

Component torch_component(const Torch& torch);

/// None if there is no PyTorch, or its code cannot be read.
Architectures torch_architectures(const Torch& torch);

struct FrameworkFacts {
  Framework framework;
  /// What more the summary says of it.
  std::string details;
};

/// What is installed, and whether it agrees with the toolkit. `other_toolkit` is the fix that
/// changes the toolkit to a release.
Decision<std::vector<FrameworkFacts>> judge_frameworks(
    const FrameworkQuery& query, const Torch& served, const Toolkit& toolkit,
    const std::function<Fix(const Version&)>& other_toolkit);

/// Whether PyTorch itself runs on these machines.
Findings check_torch_runs(const FrameworkQuery& query, const Torch& served,
                          const Machines& machines);

/// For a project that has found Torch by itself, which shows in the libraries that it `named`.
Findings check_projects_torch(const Strings& named, const Toolkit& toolkit);

/// Whether a prebuilt extension was made with the CUDA major of this PyTorch.
Findings check_extension(const Binary& binary, const GpuCode& code, const Torch& torch);

}  // namespace condacuda
