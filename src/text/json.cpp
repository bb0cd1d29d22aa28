#include "text/json.hpp"

#include <stdexcept>

#include "text/strings.hpp"

namespace condacuda {
namespace {

// The library copies and prints by recursion. Its parser callback could limit the depth, but
// takes quadratic time on arrays of objects, which is what conda's records are.
bool nested_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > json_depth_limit) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

}  // namespace

Json parse_json(std::string_view text) {
  if (nested_too_deeply(text)) {
    throw std::runtime_error("nested deeper than " + std::to_string(json_depth_limit) + " levels");
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw std::runtime_error(before(after(error.what(), "] "), "; last read").substr(0, 200));
  }
}

// Each kind of input would be another parser to compile.
Json parse_or_discard(std::string_view text) { return Json::parse(text, nullptr, false); }

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_utf8(const std::string& text) {
  return parse_json(dump_json(text)).get<std::string>();
}

void to_json(Json& json, const Version& version) {
  json = version.known() ? Json(version.str()) : Json();
}

void from_json(const Json& json, Version& version) {
  version = json.is_null() ? Version{} : Version::parse(json.get<std::string>());
}

}  // namespace condacuda
