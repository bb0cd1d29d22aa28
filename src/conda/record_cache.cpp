#include "conda/record_cache.hpp"

#include <cstdlib>

#include "os/files.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

constexpr std::size_t least_size_to_cache = 8192;

/// Each field ends in a NUL: the channel, the dependencies, and each file's kind and path.
std::string as_fields(const PackageRecord& record) {
  std::string text = record.channel + '\0' + join(record.depends, "\n") + '\0';
  for (const auto& file : record.files) {
    if (file.size) text += std::to_string(*file.size);
    text += std::string(file.is_link ? "link" : "") + '\0' + file.path + '\0';
  }
  return text;
}

PackageRecord from_fields(const Package& package, std::string_view text) {
  const auto next = [&] {
    std::string field(text.substr(0, text.find('\0')));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
  };
  PackageRecord record{package, next(), split(next(), "\n"), {}};
  while (!text.empty()) {
    const std::string kind = next();
    PackageFile& file = record.files.emplace_back();
    file.path = next();
    file.is_link = kind == "link";
    if (!kind.empty() && !file.is_link) file.size = std::strtoull(kind.c_str(), nullptr, 10);
  }
  return record;
}

}  // namespace

PackageRecord read_record(const Package& package, const os::Cache& cache) {
  const std::string text = os::read_file(package.record);
  if (text.size() < least_size_to_cache) return parse_record(package, text);
  const Strings key{"record", package.name, digest(text)};
  if (const auto known = cache.load(key)) return from_fields(package, *known);
  PackageRecord record = parse_record(package, text);
  // The channel's address may hold a token.
  record.channel = without_credentials(record.channel);
  cache.store(key, as_fields(record), {});
  return record;
}

}  // namespace condacuda
