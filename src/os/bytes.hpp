#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace condacuda::os {

/// A stretch of a file that may be huge or damaged. It is read piece by piece, and a read past its
/// end throws std::runtime_error.
class Bytes {
 public:
  /// The whole of a regular file.
  explicit Bytes(const std::string& path);

  std::uint64_t size() const { return size_; }
  Bytes part(std::uint64_t offset, std::uint64_t size) const;
  std::string read(std::uint64_t offset, std::uint64_t size) const;
  bool starts_with(std::string_view magic) const;

  template <typename Record>
  Record get(std::uint64_t offset) const {
    Record record{};
    std::memcpy(&record, read(offset, sizeof record).data(), sizeof record);
    return record;
  }

  template <typename Record>
  std::vector<Record> all() const {
    std::vector<Record> records(size_ / sizeof(Record));
    const std::string bytes = read(0, records.size() * sizeof(Record));
    if (!bytes.empty()) std::memcpy(records.data(), bytes.data(), bytes.size());
    return records;
  }

 private:
  std::shared_ptr<std::FILE> file_;
  std::uint64_t start_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace condacuda::os
