#include "text/json_document.hpp"

#include <set>
#include <stdexcept>

namespace condacuda {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

std::size_t end_of_string(const std::string& text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

/// The same length, with blanks for comments and '?' for bytes that are not UTF-8. CMake's reader
/// takes both, and the library's neither.
std::string as_plain_json(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string opening = text.substr(at, 2);
    if (text[at] == '"') {
      const std::string string = text.substr(at, end_of_string(text, at) - at);
      const bool is_utf8 = as_utf8(string) == string;
      for (const std::size_t end = at + string.size() - 1; at < end; ++at) {
        if (!is_utf8 && static_cast<unsigned char>(text[at]) >= 0x80) text[at] = '?';
      }
    } else if (opening == "//" || opening == "/*") {
      const std::string closing = opening == "//" ? "\n" : "*/";
      const std::size_t found = std::min(text.find(closing, at + 2), text.size());
      for (const std::size_t end = std::min(found + closing.size(), text.size()); at < end; ++at) {
        if (text[at] != '\n' && text[at] != '\r') text[at] = ' ';
      }
      --at;
    }
  }
  return text;
}

std::runtime_error repeated_key(const std::string& text, std::size_t at, const std::string& key) {
  const auto line = std::count(text.begin(), text.begin() + static_cast<long>(at), '\n') + 1;
  return std::runtime_error("line " + std::to_string(line) + ": the key \"" + key +
                            "\" is there twice");
}

}  // namespace

JsonDocument::JsonDocument(std::string text) : text_(std::move(text)) {
  if (trim(text_).empty()) text_ = "{}\n";
  scan();
  const std::string head = plain_.substr(0, plain_.find('"', top_.begin));
  const std::string indent = head.substr(head.rfind('\n') + 1);
  if (!indent.empty() && trim(indent).empty()) indent_ = indent;
}

// The library has checked the syntax by then, but it tells no positions and drops repeated keys.
void JsonDocument::scan() {
  plain_ = as_plain_json(text_);
  json_ = parse_json(plain_);
  if (!json_.is_object()) throw std::runtime_error("line 1: it is not a JSON object");
  top_ = {plain_.find('{'), plain_.rfind('}') + 1};
  members_.clear();
  std::vector<std::set<std::string>> open;
  Span* member = nullptr;
  for (std::size_t at = top_.begin; at < top_.end; ++at) {
    const char c = plain_[at];
    if (open.size() == 1 && member != nullptr && (c == ',' || c == '}'))
      member->end = plain_.find_last_not_of(json_blanks, at - 1) + 1;
    if (c == '{' || c == '[') open.emplace_back();
    if (c == '}' || c == ']') open.pop_back();
    if (c != '"') continue;
    const std::size_t end = end_of_string(plain_, at);
    if (const std::size_t next = plain_.find_first_not_of(json_blanks, end); plain_[next] == ':') {
      const auto key = parse_json(plain_.substr(at, end - at)).get<std::string>();
      if (!open.back().insert(key).second) throw repeated_key(plain_, at, key);
      if (open.size() == 1) {
        member = &members_[key];
        member->begin = plain_.find_first_not_of(json_blanks, next + 1);
      }
    }
    at = end - 1;
  }
}

std::string JsonDocument::line_start(int depth) const {
  std::string start = contains(text_, "\r\n") ? "\r\n" : "\n";
  for (int level = 0; level < depth; ++level) start += indent_;
  return start;
}

std::string JsonDocument::laid_out(const Json& value, int depth) const {
  // A dump holds no raw tab, so tabs can stand for the levels.
  const std::string text = value.dump(1, '\t', false, Json::error_handler_t::replace);
  return replace_all(replace_all(text, "\t", indent_), "\n", line_start(depth));
}

void JsonDocument::insert_last(const Span& container, const std::string& entry, int depth) {
  const std::size_t last = plain_.find_last_not_of(json_blanks, container.end - 2);
  const bool is_empty = last == container.begin;
  const bool closes_on_own_line = text_.find('\n', last) < container.end;
  text_.insert(last + 1, (is_empty ? "" : ",") + line_start(depth) + entry +
                             (closes_on_own_line ? "" : line_start(depth - 1)));
  scan();
}

void JsonDocument::set(const std::string& key, const Json& value) {
  const auto member = members_.find(key);
  if (member == members_.end()) {
    insert_last(top_, dump_json(key) + ": " + laid_out(value, 1), 1);
    return;
  }
  const Span span = member->second;
  text_.replace(span.begin, span.end - span.begin, laid_out(value, 1));
  scan();
}

void JsonDocument::append(const std::string& key, const Json& item) {
  if (members_.count(key) == 0) set(key, Json::array());
  insert_last(members_.at(key), laid_out(item, 2), 2);
}

}  // namespace condacuda
