#pragma once

#include "text/json.hpp"
#include "text/strings.hpp"

namespace condacuda {

/// A user's JSON object, to which we add without rewriting a byte of theirs.
class JsonDocument {
 public:
  /// Blank text is an empty object, and comments are allowed. Throws std::runtime_error if the text
  /// is malformed, is not an object, or repeats a key.
  explicit JsonDocument(std::string text);

  const Json& json() const { return json_; }
  const std::string& text() const { return text_; }

  /// Replaces or adds a member of the top object.
  void set(const std::string& key, const Json& value);
  /// Adds to the end of a list in the top object, which is made if it is absent.
  void append(const std::string& key, const Json& item);

 private:
  /// From a value's first byte to just past its last.
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  void scan();
  std::string line_start(int depth) const;
  std::string laid_out(const Json& value, int depth) const;
  void insert_last(const Span& container, const std::string& entry, int depth);

  std::string text_;
  /// The text as strict JSON, byte for byte in the same places.
  std::string plain_;
  Json json_;
  Span top_;
  std::map<std::string, Span> members_;
  /// One level of the file's own indentation.
  std::string indent_ = "  ";
};

}  // namespace condacuda
