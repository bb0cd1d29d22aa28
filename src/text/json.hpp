#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "text/version.hpp"

namespace condacuda {

/// Ordered, so that a user's presets keep their order when we write them back.
using Json = nlohmann::ordered_json;

constexpr int json_depth_limit = 64;

/// Throws std::runtime_error, with the line, on text that is malformed or nested too deeply.
Json parse_json(std::string_view text);
/// For text that may well be malformed. The result then is_discarded().
Json parse_or_discard(std::string_view text);
/// Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const Json& json, int indent = -1);
/// The text with that same repair.
std::string as_utf8(const std::string& text);

void to_json(Json& json, const Version& version);
void from_json(const Json& json, Version& version);

}  // namespace condacuda

/// Both conversions for a struct; nlohmann's own macro serves only its unordered type before 3.12.
#define CONDACUDA_JSON_FIELDS(Type, ...)                                       \
  void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }
