#include "actions/torch_advice.hpp"

namespace condacuda {

Strings torch_advice(const Strings& command, const Plan& plan) {
  const bool installs =
      any_in(command,
             [](const std::string& word) { return starts_with(os::file_name(word), "pip"); }) &&
      (is_one_of("install", command) || is_one_of("wheel", command));
  Strings advice;
  if (!plan.torch.found() || !installs) return advice;
  if (!is_one_of("--no-build-isolation", command))
    advice.emplace_back("without --no-build-isolation, the build does not see this PyTorch");
  if (plan.gpus.present.capabilities().empty())
    advice.emplace_back(
        "there is no GPU here, so a setup.py that asks torch.cuda.is_available() may leave out its "
        "CUDA code; `condacuda inspect` shows what it built");
  return advice;
}

}  // namespace condacuda
