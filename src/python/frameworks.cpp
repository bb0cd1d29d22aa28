#include "python/frameworks.hpp"

#include "conda/packages.hpp"

namespace condacuda {

std::vector<Framework> other_frameworks(const PythonEnvironment& python) {
  std::vector<Framework> found;
  for (const auto& [name, version] : installed_distributions(python)) {
    Framework framework{before(name, "-"), version, {}};
    if (starts_with(name, "cupy-cuda") ||
        (starts_with(name, "jax-cuda") && ends_with(name, "-plugin")))
      framework.cuda = Version::parse_prefix(after(name, "-cuda"));
    if (name == "cupy") framework.cuda = pinned_release(python.prefix, "cupy");
    if (starts_with(name, "nvidia-cuda-runtime"))
      framework = {"nvidia-cuda-runtime", version, Version::parse_prefix(version)};
    if (name == "tensorflow") {
      const std::string built =
          after(os::read_if_present(python.find("tensorflow/python/platform/build_info.py")),
                "'cuda_version'");
      framework.cuda = Version::parse_prefix(after(built, "'"));
    }
    if (!framework.cuda.known()) continue;
    framework.cuda = {{framework.cuda.major()}};
    found.push_back(framework);
  }
  return found;
}

}  // namespace condacuda
