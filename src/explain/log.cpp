#include "explain/log.hpp"

#include <fstream>
#include <stdexcept>

#include "os/files.hpp"

namespace condacuda {

namespace {

void drop_colours(std::string& line) {
  for (auto at = line.find("\033["); at != std::string::npos; at = line.find("\033[", at))
    line.erase(at, std::min(line.find_first_not_of("0123456789;", at + 2), line.size()) - at + 1);
}

}  // namespace

void for_each_log_line(const std::string& path,
                       const std::function<void(const std::string&)>& visit) {
  constexpr std::size_t most_kept = 4096;
  std::ifstream stream(path, std::ios::binary);
  if (!stream || os::is_folder(path)) throw std::runtime_error("cannot read " + path);
  std::string block(std::size_t{1} << 16U, '\0');
  std::string line;
  const auto end_line = [&] {
    drop_colours(line);
    if (!line.empty() && line.back() == '\r') line.pop_back();
    if (!line.empty()) visit(line);
    line.clear();
  };
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    for (std::string_view rest(block.data(), static_cast<std::size_t>(stream.gcount()));
         !rest.empty();) {
      const std::size_t end = rest.find('\n');
      line += rest.substr(0, std::min(end, most_kept - line.size()));
      if (end == std::string_view::npos) break;
      end_line();
      rest.remove_prefix(end + 1);
    }
  }
  end_line();
}

}  // namespace condacuda
