#include "text/captured.hpp"

namespace condacuda {
namespace {

/// One process's lines, on their way to becoming documents.
struct Stream {
  std::string document;
  int depth = 0;
};

/// A JSON string holds no line end, so each line can be read by itself.
int depth_change(std::string_view line) {
  int change = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') in_string = !in_string;
    if (in_string && line[i] == '\\') ++i;
    if (!in_string && line[i] == '{') ++change;
    if (!in_string && line[i] == '}') --change;
  }
  return change;
}

bool starts_object(const std::string& line) {
  return starts_with(line, "{") && (line == "{" || starts_with(trim(line.substr(1)), "\""));
}

}  // namespace

Strings documents_in(std::string_view text) {
  constexpr std::size_t most_blank_lines = 10000;
  Strings documents;
  std::map<std::string, Stream> streams;
  std::string_view rest = text.substr(starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
  for (std::size_t number = 0; !rest.empty(); ++number) {
    std::string line = trim(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    const std::string label =
        contains(line, ":") && parse_int(before(line, ":")) ? before(line, ":") : "";
    if (!label.empty()) line = trim(after(line, ":"));
    Stream& stream = streams[label];
    if (stream.depth <= 0) {
      if (!starts_object(line)) continue;
      stream = {std::string(documents.empty() ? std::min(number, most_blank_lines) : 0, '\n'), 0};
    }
    stream.document += line + "\n";
    stream.depth += depth_change(line);
    if (stream.depth <= 0) documents.push_back(std::move(stream.document));
  }
  // One that was cut short must be refused, not passed over.
  for (auto& [label, stream] : streams) {
    if (stream.depth > 0)
      documents.push_back(stream.document.substr(0, stream.document.size() - 1));
  }
  return documents.empty() ? Strings{std::string(text)} : documents;
}

}  // namespace condacuda
