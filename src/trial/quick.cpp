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

QuickResult quick_compile(const CudaCompiler& cuda, const os::Cache& cache,
                          const std::string& work_folder) {
  const Strings key = cuda.cache_key({"quick"});
  if (const auto known = cache.load(key))
    return {true, "", before(*known, "\n"), split(after(*known, "\n"), " ")};

  const os::ScratchFolder scratch(work_folder);
  const std::string& folder = scratch.path();
  os::write_file(folder + "/quick.cu", quick_source);
  os::write_file(folder + "/intrinsics.cu", intrinsics_source);
  const auto command = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "-arch=sm_" + cuda.any_architecture());
    return cuda.job(cuda.command(arguments));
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
  append(inputs, {cuda.nvcc, cuda.host.path});
  cache.store(key, result.intrinsics_error + "\n" + join(result.intrinsics_cure, " "), inputs);
  return result;
}

}  // namespace condacuda
