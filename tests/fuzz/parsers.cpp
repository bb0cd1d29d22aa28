#include "fuzz/parsers.hpp"

#include <stdexcept>

#include "checks/gpu_code.hpp"
#include "cmake/question.hpp"
#include "conda/environments.hpp"
#include "conda/lock_file.hpp"
#include "conda/packages.hpp"
#include "conda/solver.hpp"
#include "device/frames.hpp"
#include "device/local.hpp"
#include "export/presets.hpp"
#include "host/loader.hpp"
#include "request/settings.hpp"
#include "text/captured.hpp"
#include "text/quoting.hpp"
#include "toolkit/companions.hpp"
#include "toolkit/leaks.hpp"
#include "toolkit/nvcc.hpp"
#include "trial/intrinsics.hpp"
#include "trial/trace.hpp"

namespace condacuda {
namespace {

template <typename Refusal, typename Parser>
void may_refuse(Parser parser) {
  try {
    parser();
  } catch (const Refusal&) {
    return;
  }
}

}  // namespace

void feed_parsers(const std::string& text) {
  if (shell_split(shell_quote(text)) != Strings{text}) throw std::logic_error("quoting lost text");
  shell_split(text);
  without_credentials(text);
  ReleaseRange::parse(text, false).accepts(Version::parse_prefix(text));
  parse_memory(text);
  parse_question(text);
  state_from_text(text);

  condarc_envs_dirs(text);
  parse_record_name(text);
  pinned_release({"cuda-version " + text});
  channel_argument(text);
  solver_reason(lines_of(text));
  may_refuse<std::runtime_error>([&] { parse_record({"cuda-nvcc", "", "", ""}, text); });
  may_refuse<std::runtime_error>([&] { merge_presets(text, {{"cuda-12.4", "", "", {}}}, {}); });

  parse_nvcc_version(text);
  parse_nvcc_architectures(text);
  header_version(text, "NCCL_");
  HostGate::parse(text);
  compiler_from_macros(text);
  demangled(text);
  may_refuse<std::runtime_error>([&] { LockFile::parse(text); });
  architectures_in_flags(text);
  documents_in(text);
  parse_loader_trace(text);
  BuildTrace::parse(text).first_error();
  intrinsics_guards(text);

  Strings dropped;
  std::string flags =
      filter_flags(text, [](const std::string& folder) { return contains(folder, "x"); }, dropped);
  take_host_option(flags);
  may_refuse<Stop>([&] { parse_architectures(text, {"75", "90", "90a"}); });

  Machine machine;
  machine.devices.resize(2);
  read_kernel_output(text, machine);
  AnswerMerger merger;
  merger.feed(text);
  if (merger.finish().validated()) throw std::logic_error("noise passed for a node's answer");
}

void feed_binary_readers(const std::string& path) {
  read_binary(path);
  string_abi(read_symbols(path));
  may_refuse<std::runtime_error>([&] { judge_code(read_gpu_code(path), {90, {{13, 0}}}, false); });
}

}  // namespace condacuda
