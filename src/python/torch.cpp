#include "python/torch.hpp"

#include <stdexcept>

#include "host/binary.hpp"
#include "report/finding.hpp"

namespace condacuda {

namespace {

/// The string that a line such as `cuda: Optional[str] = '12.4'` gives; nothing for None.
std::string python_value(const std::string& source, const std::string& name) {
  for (const auto& line : lines_of(source)) {
    if (trim(before(before(line, "="), ":")) == name && !contains(after(line, "="), "None"))
      return join(split(after(line, "="), "'\""), "");
  }
  return {};
}

/// From a line such as `'12.4': (MINIMUM_GCC_VERSION, (14, 0)),`, whose upper bound is excluded.
int newest_in_table(const std::string& source, const std::string& table, const Version& cuda) {
  const std::string rows =
      replace_all(before(after(after(source, "\n" + table), "{"), "}"), "\"", "'");
  const std::string row = before(after(rows, "'" + cuda.str() + "':"), "\n");
  return std::max(Version::parse_prefix(row.substr(row.rfind('(') + 1)).major() - 1, 0);
}

std::string abi_of(const std::string& library) {
  const Symbols symbols = read_symbols(library);
  if (!symbols.unreadable.empty()) throw std::runtime_error("libc10.so: " + symbols.unreadable);
  return string_abi(symbols) == "old" ? "old" : "new";
}

Strings wheels_for(const std::string& site, const Version& cuda) {
  Strings wheels;
  for (const auto& folder : os::paths_in(site + "/nvidia")) {
    const std::string name = os::file_name(folder);
    // Another framework may have brought the wheels of another major.
    const bool is_shared = starts_with(name, "cu1");
    const bool fits = is_shared ? name == "cu" + std::to_string(cuda.major())
                                : cuda.major() < 13 || is_one_of(name, {"cudnn", "nccl"});
    if (fits && os::is_folder(folder + "/lib")) wheels.push_back(folder);
  }
  return wheels;
}

}  // namespace

Variables Torch::libraries() const {
  Variables loaded;
  Strings folders = split(library_dir, "\n");
  for (const auto& wheel : wheels) folders.push_back(wheel + "/lib");
  for (const auto& place : folders) {
    for (const auto& path : os::paths_in(place, "lib")) {
      const std::string name = os::file_name(path);
      const bool is_its = starts_with(name, "libtorch") || starts_with(name, "libc10") ||
                          starts_with(name, "libcu") || starts_with(name, "libnv") ||
                          starts_with(name, "libnccl");
      if (is_its && contains(name, ".so")) loaded.emplace(name, path);
    }
  }
  return loaded;
}

Torch read_torch(const PythonEnvironment& python) {
  Torch torch;
  torch.folder = os::parent(python.find("torch/__init__.py"));
  if (!torch.found()) return torch;
  try {
    const std::string facts = os::read_file(torch.folder + "/version.py");
    torch.version = python_value(facts, "__version__");
    torch.cuda = Version::parse_prefix(python_value(facts, "cuda")).release();
    if (torch.version.empty()) throw std::runtime_error("its version.py gives no version");
    if (!torch.cuda.known()) {
      torch.unfit =
          python_value(facts, "hip").empty() ? "a CPU build" : "a ROCm build, for AMD's GPUs";
      return torch;
    }
    // conda-forge keeps the libraries with the environment's others.
    const std::string c10 =
        os::find_in({torch.folder + "/lib", python.prefix + "/lib"}, "libc10.so");
    if (c10.empty()) throw std::runtime_error("it has no libc10.so");
    torch.library_dir = os::parent(os::real_path(c10));
    torch.string_abi = abi_of(c10);
    const std::string builder = os::read_if_present(torch.folder + "/utils/cpp_extension.py");
    torch.gate = {newest_in_table(builder, "CUDA_GCC_VERSIONS", torch.cuda),
                  newest_in_table(builder, "CUDA_CLANG_VERSIONS", torch.cuda)};
    torch.wheels = wheels_for(os::parent(torch.folder), torch.cuda);
  } catch (const std::runtime_error& error) {
    torch.unfit = std::string("not readable (") + error.what() + ")";
  }
  return torch;
}

Torch require_torch(const PythonEnvironment& python) {
  Torch torch = read_torch(python);
  const std::string install =
      "install a PyTorch for CUDA there, or name another environment with CondaCUDA_PYTHON or "
      "--python";
  if (!torch.found())
    throw Stop(Code::component_missing,
               python.sites.empty() ? "found no Python environment, and so no torch"
                                    : "the Python environment " + python.prefix + " has no torch",
               {install, {}});
  if (!torch.unfit.empty())
    throw Stop(Code::framework_mismatch,
               trim("PyTorch " + torch.version) + " is " + torch.unfit + "\n" + torch.folder,
               {install, {}});
  return torch;
}

}  // namespace condacuda
