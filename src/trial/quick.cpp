#include "trial/quick.hpp"

#include "os/files.hpp"
#include "os/folders.hpp"
#include "trial/intrinsics.hpp"
#include "trial/trace.hpp"

namespace condacuda {
namespace {

// nvcc itself includes the runtime's headers, and through them the C and C++ ones that it trips on.
constexpr const char* quick_source = "__global__ void kernel() {}\nint main() { return 0; }\n";
constexpr const char* intrinsics_source = "#ifdef __x86_64__\n#include <immintrin.h>\n#endif\n";

}  // namespace

Strings NvccCall::command(const Strings& arguments) const {
  Strings words{nvcc, "-ccbin", host};
  append(words, flags);
  append(words, arguments);
  return words;
}

QuickResult quick_compile(const NvccCall& call, const os::Cache& cache,
                          const std::string& work_folder) {
  Strings key = call.command({"quick"});
  append(key, call.key);
  if (const auto known = cache.load(key))
    return {true, "", before(*known, "\n"), split(after(*known, "\n"), " ")};

  const os::ScratchFolder scratch(work_folder);
  const std::string& folder = scratch.path();
  os::write_file(folder + "/quick.cu", quick_source);
  os::write_file(folder + "/intrinsics.cu", intrinsics_source);
  const auto command = [&](const Strings& arguments) {
    return os::Command{call.command(arguments), call.environment, os::Patience::compiler};
  };
  Strings intrinsics{"-w", "-ptx", folder + "/intrinsics.cu", "-o", folder + "/intrinsics.ptx"};

  os::Child intrinsics_child(command(intrinsics));
  const os::Outcome built = os::run(command(
      {"-w", "-Xcompiler", "-H", "-Xlinker", "-t", folder + "/quick.cu", "-o", folder + "/quick"}));
  if (!built.ok()) return {false, built.output + "\nnvcc " + built.describe(), "", {}};

  QuickResult result{true, built.output, "", {}};
  const os::Outcome tried = intrinsics_child.wait();
  if (const Strings guards = intrinsics_guards(tried.output); !guards.empty()) {
    result.intrinsics_error = BuildTrace::parse(tried.output).first_error();
    append(intrinsics, guards);
    if (os::run(command(intrinsics)).ok()) result.intrinsics_cure = guards;
  }
  Strings inputs = BuildTrace::parse(built.output).inputs(folder);
  append(inputs, {call.nvcc, call.host});
  cache.store(key, result.intrinsics_error + "\n" + join(result.intrinsics_cure, " "), inputs);
  return result;
}

}  // namespace condacuda
