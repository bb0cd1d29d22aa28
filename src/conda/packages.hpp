#pragma once

#include <cstdint>

#include "text/strings.hpp"
#include "text/version.hpp"

namespace condacuda {

/// An installed package, as the name of its record in conda-meta tells it.
struct Package {
  std::string name;
  std::string version;
  std::string build;
  std::string record;
};

struct PackageFile {
  std::string path;
  /// Absent for links and for files that the installer rewrote.
  std::optional<std::uintmax_t> size;
  bool is_link = false;
};

struct PackageRecord {
  Package package;
  std::string channel;
  Strings depends;
  std::vector<PackageFile> files;
};

std::optional<Package> parse_record_name(const std::string& path);
/// Opens no record: an environment holds hundreds, and some run to megabytes.
std::vector<Package> installed_packages(const std::string& prefix);
std::optional<Package> find_package(const std::vector<Package>& packages, const std::string& name);

/// Throws std::runtime_error if the text is not this package's record.
PackageRecord parse_record(const Package& package, std::string_view text);

/// The series that a record's `cuda-version` dependency allows: 12.4, or 12, or unknown.
Version pinned_release(const Strings& depends);
/// The same for an installed package; unknown if it is absent or its record is unreadable.
Version pinned_release(const std::string& prefix, const std::string& name);
/// A record's channel as `-c` takes it: no platform, no credentials.
std::string channel_argument(const std::string& recorded);

}  // namespace condacuda
