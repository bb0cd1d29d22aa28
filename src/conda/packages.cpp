#include "conda/packages.hpp"

#include "os/files.hpp"
#include "text/json.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

std::vector<PackageFile> recorded_files(const Json& record) {
  std::map<std::string, PackageFile> described;
  if (record.contains("paths_data") && record["paths_data"].contains("paths")) {
    for (const Json& entry : record["paths_data"]["paths"]) {
      const auto path = entry.value("_path", "");
      const auto type = entry.value("path_type", "");
      const auto original = entry.value("sha256", "");
      const bool as_shipped = type == "hardlink" && !entry.contains("prefix_placeholder") &&
                              entry.value("sha256_in_prefix", original) == original;
      described[path] = {path, std::nullopt, type == "softlink"};
      if (as_shipped && entry.contains("size_in_bytes"))
        described[path].size = entry["size_in_bytes"].get<std::uintmax_t>();
    }
  }
  std::vector<PackageFile> files;
  for (const auto& path : record.at("files").get<Strings>()) {
    const auto file = described.find(path);
    files.push_back(file == described.end() ? PackageFile{path, std::nullopt} : file->second);
  }
  return files;
}

}  // namespace

std::optional<Package> parse_record_name(const std::string& path) {
  std::string stem = os::file_name(path);
  if (!ends_with(stem, ".json")) return std::nullopt;
  stem.resize(stem.size() - 5);
  const auto build = stem.rfind('-');
  if (build == std::string::npos || build == 0) return std::nullopt;
  const auto version = stem.rfind('-', build - 1);
  if (version == std::string::npos) return std::nullopt;
  return Package{stem.substr(0, version), stem.substr(version + 1, build - version - 1),
                 stem.substr(build + 1), path};
}

std::vector<Package> installed_packages(const std::string& prefix) {
  std::vector<Package> packages;
  for (const auto& path : os::paths_in(prefix + "/conda-meta")) {
    if (auto package = parse_record_name(path)) packages.push_back(std::move(*package));
  }
  return packages;
}

std::optional<Package> find_package(const std::vector<Package>& packages, const std::string& name) {
  for (const auto& package : packages) {
    if (package.name == name) return package;
  }
  return std::nullopt;
}

PackageRecord parse_record(const Package& package, std::string_view text) {
  const Json json = parse_json(text);
  try {
    if (json.at("name") != package.name) throw std::runtime_error("it describes another package");
    const bool has_channel = json.contains("channel") && json["channel"].is_string();
    Strings depends = json.value("depends", Strings());
    // A package that can do without CUDA, such as UCX, only constrains its version.
    for (const Json& constraint : json.value("constrains", Json::array())) {
      if (starts_with(constraint.get<std::string>(), "cuda-version "))
        depends.push_back(constraint.get<std::string>());
    }
    return {package, has_channel ? json["channel"].get<std::string>() : "", depends,
            recorded_files(json)};
  } catch (const Json::exception& error) {
    throw std::runtime_error(after(error.what(), "] "));
  }
}

Version pinned_release(const Strings& depends) {
  for (const auto& dependency : depends) {
    if (before(dependency, " ") != "cuda-version") continue;
    const std::string range = after(dependency, " ");
    if (!starts_with(range, ">="))
      return Version::parse_prefix(replace_all(range, "=", "")).release();
    const Version least = Version::parse_prefix(range.substr(2));
    const Version bound = Version::parse_prefix(after(range, "<"));
    if (!least.known() || !bound.known()) continue;
    if (bound.major() == least.major() && bound.minor() - 1 == least.minor())
      return {{least.major(), least.minor()}};
    if (bound.major() - (bound.minor() == 0 ? 1 : 0) == least.major()) return {{least.major()}};
  }
  return {};
}

Version pinned_release(const std::string& prefix, const std::string& name) {
  const auto package = find_package(installed_packages(prefix), name);
  try {
    return package ? pinned_release(parse_record(*package, os::read_file(package->record)).depends)
                   : Version();
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string channel_argument(const std::string& recorded) {
  std::string channel = without_credentials(recorded);
  while (ends_with(channel, "/")) channel.pop_back();
  const std::string last = os::file_name(channel);
  if (contains(channel, "/") && (last == "noarch" || starts_with(last, "linux-"))) {
    channel.resize(channel.size() - last.size() - 1);
  }
  return channel.empty() || channel == "<unknown>" ? "conda-forge" : channel;
}

}  // namespace condacuda
