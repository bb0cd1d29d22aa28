#include "conda/releases.hpp"

namespace condacuda {
namespace {

// For records with no `cuda-version` pin, as NVIDIA's channel wrote them up to 12.4. A math
// library's own version is not its release. From conda-forge's cuda-libraries recipes.
struct Shipment {
  const char* release;
  const char* libraries;
};

const std::vector<Shipment>& shipments() {
  static const std::vector<Shipment> table{
      {"11.7",
       "libcublas=11.10.1.25 libcufft=10.7.2.50 libcurand=10.2.10.50 libcusolver=11.3.5.50 "
       "libcusparse=11.7.3.50"},
      {"11.8",
       "libcublas=11.11.3.6 libcufft=10.9.0.58 libcusolver=11.4.1.48 libcusparse=11.7.5.86"},
      {"12.0",
       "libcublas=12.0.1.189 libcufft=11.0.0.21 libcurand=10.3.1.50 libcusolver=11.4.2.57 "
       "libcusparse=12.0.0.76 libnpp=12.0.0.30 libnvjpeg=12.0.0.28 libcufile=1.5.0.59"},
      {"12.1",
       "libcublas=12.1.0.26 libcufft=11.0.2.4 libcurand=10.3.2.56 libcusolver=11.4.4.55 "
       "libcusparse=12.0.2.55"},
      {"12.1",
       "libcublas=12.1.3.1 libcufft=11.0.2.54 libcurand=10.3.2.106 libcusolver=11.4.5.107 "
       "libcusparse=12.1.0.106 libnpp=12.1.0.40 libnvjpeg=12.2.0.2 libcufile=1.6.1.9"},
      {"12.2",
       "libcublas=12.2.5.6 libcufft=11.0.8.103 libcurand=10.3.3.141 libcusolver=11.5.2.141 "
       "libcusparse=12.1.2.141 libnpp=12.2.1.4 libnvjpeg=12.2.2.4 libcufile=1.7.2.10"},
      {"12.3",
       "libcublas=12.3.4.1 libcufft=11.0.12.1 libcurand=10.3.4.107 libcusolver=11.5.4.101 "
       "libcusparse=12.2.0.103"},
      {"12.4",
       "libcublas=12.4.2.65 libcufft=11.2.0.44 libcurand=10.3.5.119 libcusolver=11.6.0.99 "
       "libcusparse=12.3.0.142"},
      {"12.4",
       "libcublas=12.4.5.8 libcufft=11.2.1.3 libcurand=10.3.5.147 libcusolver=11.6.1.9 "
       "libcusparse=12.3.1.170 libnpp=12.2.5.30 libnvjpeg=12.3.1.117 libcufile=1.9.1.3"},
  };
  return table;
}

bool numbered_by_release(const std::string& family) {
  return starts_with(family, "cuda-") || starts_with(family, "libnvjit") || family == "libnvfatbin";
}

}  // namespace

std::string package_family(const std::string& name) {
  std::string family = before(name, "_");
  for (const std::string_view suffix : {"-dev", "-static", "-tools", "-impl"}) {
    if (ends_with(family, suffix)) family.resize(family.size() - suffix.size());
  }
  return family;
}

bool is_core_package(const std::string& name) {
  static const Strings families{"cuda-nvcc",   "cuda-crt",  "cuda-nvvm",
                                "cuda-cudart", "cuda-cccl", "cuda-driver"};
  return starts_with(name, "cuda-") && is_one_of(package_family(name), families);
}

bool is_toolkit_package(const std::string& name) {
  static const Strings families{
      "cuda-nvrtc",        "cuda-nvml",       "cuda-nvtx", "cuda-cupti", "cuda-culibos",
      "cuda-profiler-api", "libcublas",       "libcufft",  "libcurand",  "libcusolver",
      "libcusparse",       "libcufile",       "libnpp",    "libnvjpeg",  "libnvjitlink",
      "libnvfatbin",       "libnvptxcompiler"};
  return is_core_package(name) || is_one_of(package_family(name), families);
}

std::vector<Version> releases_of(const PackageRecord& record) {
  if (const Version pin = pinned_release(record.depends); pin.known()) return {pin};
  const std::string family = package_family(record.package.name);
  const Version own = Version::parse_prefix(record.package.version);
  // CCCL has also been packaged under its own numbering, 1.x to 3.x.
  if (numbered_by_release(family) && own.major() >= 9) return {own.release()};
  std::vector<Version> releases;
  for (const auto& shipment : shipments()) {
    if (is_one_of(family + "=" + record.package.version, split(shipment.libraries, " ")))
      releases.push_back(Version::parse(shipment.release));
  }
  if (releases.empty() && family == "libcublas" && own.known()) releases.push_back({{own.major()}});
  return releases;
}

std::string spec_for_release(const std::string& name, const Version& release, bool pinned) {
  const std::string family = package_family(name);
  if (numbered_by_release(family)) return name + "=" + release.str();
  // With a pin, the solver knows better than our table.
  std::string spec = name;
  for (const auto& shipment : shipments()) {
    const std::string version = before(after(shipment.libraries, family + "="), " ");
    if (!pinned && shipment.release == release.str() && !version.empty())
      spec = name + "=" + version;
  }
  return spec;
}

}  // namespace condacuda
