#include "checks/packages.hpp"
#include "conda/releases.hpp"
#include "flow/resolve.hpp"
#include "text/json.hpp"
#include "toolkit/nvcc.hpp"

namespace condacuda {
namespace {

// nvcc passes paths through a shell in double quotes, and the others part CMake lists, linker
// options and run paths.
void require_usable_path(const std::string& path, std::string_view refused) {
  const auto at = path.find_first_of(refused);
  const bool is_utf8 = as_utf8(path) == path;
  if (at == std::string::npos && is_utf8) return;
  throw Stop(Code::unsupported_path,
             "CMake and nvcc cannot work under " + path + "\n" +
                 (is_utf8 ? "it holds the character " + path.substr(at, 1) : "it is not UTF-8"),
             {"use a folder whose real path has none of ; : , $ \" ` \\ < >", {}});
}

PackageManager check_environment(const Job& job, Plan& plan) {
  const Request& request = job.request;
  PackageManager manager = PackageManager::detect(plan.toolkit.is_conda() ? plan.toolkit.root : "",
                                                  request.where.environment);
  Strings used;
  for (const auto& name : request.components)
    used.push_back(package_family(component_kind(name).package));
  for (const auto& prefix : plan.toolkit.prefixes) {
    const EnvironmentContents contents = inspect_environment(prefix);
    if (prefix == manager.prefix) manager.channel = contents.channel();
    PackageManager own = manager;
    own.prefix = prefix;
    job.record(plan, check_packages(contents, plan.toolkit.version.release(), used, own));
    for (const auto& package : contents.all) {
      if (is_toolkit_package(package.name) || is_companion(package.name))
        plan.state.versions[package.name] = package.version;
    }
  }
  return manager;
}

}  // namespace

PackageManager plan_toolkit(const Job& job, Plan& plan) {
  const Request& request = job.request;
  const std::string system = request.variable("CMAKE_SYSTEM_NAME");
  if (!system.empty() && system != "Linux") {
    throw Stop(Code::unsupported_platform,
               "CondaCUDA builds only for Linux, and this build is for " + system,
               {"use find_package(CUDAToolkit) there", {}});
  }
  const Selection selection = select_toolkit(request.wish, request.where);
  plan.toolkit = selection.toolkit;
  plan.passed_over = selection.passed_over;
  plan.state.choice = selection.choice;
  job.record(plan, selection.findings);
  Toolkit& toolkit = plan.toolkit;
  require_usable_path(toolkit.root, ";:,$\"`\\<>\n");
  require_usable_path(job.folder, ";$\"`\\\n");

  PackageManager manager = check_environment(job, plan);
  if (!plan.ok()) return manager;
  if (toolkit.nvcc.empty() && request.builds_kernel()) throw Stop(nvcc_missing(toolkit, manager));
  if (toolkit.nvcc.empty()) return manager;
  const NvccFacts nvcc = describe_nvcc(toolkit.nvcc, request.where.environment, job.cache);
  if (toolkit.version.known() && toolkit.version.release() != nvcc.version.release()) {
    job.record(plan, {{Code::mixed_toolkits,
                       Severity::error,
                       toolkit.title() + " mixes CUDA releases\nnvcc is " + nvcc.version.str() +
                           ", but its headers or packages are " + toolkit.version.release().str(),
                       {"install every part at one release; with pip, pin nvidia-cuda-nvcc, "
                        "nvidia-cuda-crt, nvidia-nvvm and nvidia-cuda-runtime alike",
                        {}}}});
  }
  toolkit.version = nvcc.version;
  plan.supported = nvcc.architectures;
  plan.state.versions["nvcc"] = nvcc.version.str();
  require_version(toolkit, request.wish, request.where);
  return manager;
}

}  // namespace condacuda
