#include "steps/architectures.hpp"

#include "checks/architectures.hpp"

namespace condacuda {
namespace {

std::vector<int> native_gpus(const ArchitectureQuery& query, const Gpus& gpus) {
  if (!gpus.targets.groups.empty()) return gpus.targets.capabilities();
  return query.for_package ? std::vector<int>() : gpus.present.capabilities();
}

DeviceCode native_code(const ArchitectureQuery& query, const Toolkit& toolkit, const Gpus& gpus) {
  DeviceCode code;
  code.native_to_remember = query.earlier_native;
  if (const auto capabilities = native_gpus(query, gpus); !capabilities.empty()) {
    const bool for_targets = !gpus.targets.groups.empty();
    code.architectures = architectures_for(capabilities, toolkit.architectures);
    code.reason = for_targets ? "the target machines' GPUs" : "the GPUs found";
    if (!for_targets) code.native_to_remember = code.names();
  } else if (!query.earlier_native.empty()) {
    code.architectures =
        parse_architectures(join(query.earlier_native, ";"), toolkit.architectures);
    code.reason = "the GPUs of an earlier configure";
  } else {
    code.architectures = portable_architectures(toolkit.architectures);
    code.reason = "a portable list";
    Strings shared;
    for (const auto& architecture : query.framework) {
      if (architecture.suffix.empty() && is_one_of(architecture.target(), toolkit.architectures))
        shared.push_back(architecture.target());
    }
    if (!shared.empty()) {
      code.architectures = portable_architectures(shared);
      code.reason = "a portable list, of those that PyTorch has";
    }
  }
  code.native = code.names();
  return code;
}

Finding gpu_too_old(int capability, const Toolkit& toolkit) {
  Finding finding =
      check_architectures({{capability}}, toolkit.architectures, toolkit.version).at(0);
  finding.message = "the GPU is too old: " + finding.message;
  finding.fix.text = "use a release that has it; `condacuda create` picks one";
  return finding;
}

}  // namespace

Decision<DeviceCode> choose_architectures(const ArchitectureQuery& query, const Toolkit& toolkit,
                                          const Gpus& gpus) {
  DeviceCode code = native_code(query, toolkit, gpus);
  code.native_asked = lower(query.list) == "native";
  if (query.list.empty() || code.native_asked) {
    if (code.native.empty()) throw Stop(gpu_too_old(native_gpus(query, gpus).at(0), toolkit));
    return {code, {}};
  }
  code.reason = query.reason.empty() ? "as asked" : query.reason;
  code.own_flags = means_off(query.list);
  code.architectures.clear();
  if (code.own_flags) return {code, {}};
  code.architectures = parse_architectures(query.list, toolkit.architectures);
  if (code.architectures.empty())
    throw invalid_setting("the list of architectures", query.list, "a list such as 80;90");
  return {code, check_architectures(code.architectures, toolkit.architectures, toolkit.version)};
}

}  // namespace condacuda
