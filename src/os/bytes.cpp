#include "os/bytes.hpp"

#include <unistd.h>

#include <stdexcept>

#include "os/files.hpp"

namespace condacuda::os {

Bytes::Bytes(const std::string& path) {
  const auto size = file_size(path);
  if (!size) throw std::runtime_error(exists(path) ? "it is not a file" : "it does not exist");
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) throw std::runtime_error(std::strerror(errno));
  file_.reset(file, [](std::FILE* opened) { std::fclose(opened); });
  size_ = *size;
}

Bytes Bytes::part(std::uint64_t offset, std::uint64_t size) const {
  if (offset > size_ || size > size_ - offset)
    throw std::runtime_error("it is cut short or corrupt");
  Bytes inner = *this;
  inner.start_ += offset;
  inner.size_ = size;
  return inner;
}

std::string Bytes::read(std::uint64_t offset, std::uint64_t size) const {
  const auto start = static_cast<off_t>(part(offset, size).start_);
  std::string bytes(size, '\0');
  if (pread(fileno(file_.get()), bytes.data(), size, start) != static_cast<ssize_t>(size))
    throw std::runtime_error("it could not be read to its end");
  return bytes;
}

bool Bytes::starts_with(std::string_view magic) const {
  return size_ >= magic.size() && read(0, magic.size()) == magic;
}

}  // namespace condacuda::os
