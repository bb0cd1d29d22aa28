#include "text/version.hpp"

#include "text/strings.hpp"

namespace condacuda {

Version Version::parse(std::string_view text) {
  Version version;
  while (true) {
    const auto dot = text.find('.');
    const auto number = parse_int(text.substr(0, dot));
    if (!number) return {};
    version.parts.push_back(*number);
    if (dot == std::string_view::npos) return version;
    text.remove_prefix(dot + 1);
  }
}

Version Version::parse_prefix(std::string_view text) {
  text = text.substr(0, text.find_first_not_of("0123456789."));
  while (ends_with(text, ".")) text.remove_suffix(1);
  return parse(text);
}

Version Version::from_cuda_code(int code) {
  return code > 0 ? Version{{code / 1000, code % 1000 / 10}} : Version{};
}

Version Version::release() const { return parts.size() > 2 ? Version{{major(), minor()}} : *this; }

bool Version::within(const Version& series) const {
  for (std::size_t i = 0; i < series.parts.size(); ++i) {
    if (part(i) != series.part(i)) return false;
  }
  return true;
}

std::string Version::str() const {
  Strings numbers;
  for (const int number : parts) numbers.push_back(std::to_string(number));
  return join(numbers, ".");
}

bool operator<(const Version& a, const Version& b) {
  for (std::size_t i = 0; i < std::max(a.parts.size(), b.parts.size()); ++i) {
    if (a.part(i) != b.part(i)) return a.part(i) < b.part(i);
  }
  return false;
}

bool operator==(const Version& a, const Version& b) { return !(a < b) && !(b < a); }

ReleaseRange ReleaseRange::parse(std::string_view text, bool exact) {
  const Version least = Version::parse(before(text, "...")).release();
  if (exact) return {least, least, false};
  const std::string most = after(text, "...");
  const bool excluded = starts_with(most, "<");
  const Version bound = Version::parse(excluded ? most.substr(1) : most);
  // "<12.4.1" still admits some of 12.4.
  return {least, bound.release(), excluded && bound.part(2) == 0};
}

bool ReleaseRange::accepts(const Version& version) const {
  if (version < least) return false;
  if (!most.known() || version < most) return true;
  return !most_excluded && version.within(most);
}

std::string ReleaseRange::str() const {
  if (!most.known()) return least.known() ? least.str() + " or later" : "";
  if (least.parts == most.parts && !most_excluded) return least.str();
  return least.str() + (most_excluded ? "...<" : "...") + most.str();
}

}  // namespace condacuda
