#include "checks/components.hpp"

#include "os/files.hpp"
#include "toolkit/origin.hpp"

namespace condacuda {
namespace {

Severity by_need(const Component& component) {
  return component.required ? Severity::error : Severity::warning;
}

Strings for_release(const std::string& package, const Toolkit& toolkit) {
  return {"cuda-version=" + toolkit.version.release().str(), package};
}

}  // namespace

Finding component_missing(const Component& component, const Toolkit& toolkit,
                          const PackageManager& manager) {
  const ComponentKind& kind = component_kind(component.name);
  Fix fix{"install it for CUDA " + toolkit.version.release().str() +
              ", or use `condacuda create --with " + kind.name + "`",
          {}};
  if (is_companion(kind.name))
    fix.text = "set " + upper(kind.name) + "_ROOT to where it is installed, or " + fix.text;
  // Before CUDA 12, conda-forge does not package the toolkit's parts.
  if (toolkit.is_conda() && toolkit.version.major() < 12 && !is_companion(kind.name)) {
    fix.text =
        "use CUDA 12 or later; `condacuda create --with " + kind.name + "` makes an environment";
  } else if (toolkit.is_conda())
    fix = manager.install(for_release(kind.package, toolkit));
  return {Code::component_missing, Severity::error,
          toolkit.title() + " has no " + kind.name + "\nin conda it comes with the package " +
              kind.package,
          fix};
}

Finding crt_headers_missing(const Toolkit& toolkit, const PackageManager& manager) {
  const std::string package =
      (toolkit.version < Version{{12, 2}} ? "cuda-nvcc-dev_" : "cuda-crt-dev_") +
      toolkit.target.conda_platform();
  return {Code::component_missing, Severity::error,
          toolkit.title() +
              " has no crt/host_config.h, which cuda_runtime.h includes\nin conda it comes with "
              "the package " +
              package,
          toolkit.is_conda()
              ? manager.install(for_release(package, toolkit))
              : Fix{"install the toolkit's crt headers; with pip, nvidia-cuda-crt", {}}};
}

Findings check_companion(const Component& component, const CompanionFacts& facts,
                         const Toolkit& toolkit, const PackageManager& manager) {
  const std::string& library = component.libraries.at(0);
  Fix fix{"use a header and a library from one " + component.name + " package for CUDA " +
              std::to_string(toolkit.version.major()),
          {}};
  if (facts.built_for.known() && facts.built_for.major() != toolkit.version.major()) {
    if (toolkit.is_conda() && origin_of(library, toolkit) == Origin::toolkit)
      fix = manager.exchange(for_release(component.name, toolkit));
    return {{Code::component_mismatch, by_need(component),
             component.name + " was built for CUDA " + facts.built_for.str() +
                 ", and the toolkit is " + toolkit.version.release().str() + "\n" + library,
             fix}};
  }
  if (facts.header.known() && facts.library.known() && facts.header != facts.library) {
    return {{Code::component_mismatch, by_need(component),
             component.name + "'s header is " + facts.header.str() + ", and its library " +
                 facts.library.str() + "\n" + component.header + "\n" + library,
             fix}};
  }
  return {};
}

Findings check_mpi(const Component& component, const MpiFacts& facts, const Toolkit& toolkit,
                   const PackageManager& manager) {
  const Fix elsewhere{
      "load or install an MPI built for CUDA " + std::to_string(toolkit.version.major()) +
          ", such as conda-forge's openmpi, and name its wrapper with MPI_CXX_COMPILER",
      {}};
  if (facts.title.empty()) {
    return {{Code::mpi_not_cuda_aware,
             Severity::note,
             "whether " + facts.wrapper +
                 " is CUDA-aware was not checked: it is neither Open MPI nor MPICH",
             {}}};
  }
  if (!facts.cuda_built_in)
    return {{Code::mpi_not_cuda_aware, by_need(component),
             facts.title + " was built without CUDA support\n" + facts.wrapper, elsewhere}};
  for (const auto& [part, major] : facts.built_for) {
    if (toolkit.version.within(major)) continue;
    const bool in_environment = is_one_of(facts.prefix, toolkit.prefixes) && part != "mpi";
    return {{Code::component_mismatch, by_need(component),
             part + " was built for CUDA " + major.str() + ", and the toolkit is " +
                 toolkit.version.release().str() + "\n" + facts.title + " in " + facts.prefix,
             in_environment ? manager.exchange(for_release(part, toolkit)) : elsewhere}};
  }
  return {};
}

}  // namespace condacuda
