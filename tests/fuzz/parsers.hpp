#pragma once

#include <string>

namespace condacuda {

/// Gives the text to every parser that we wrote. Each may refuse it in its stated way; anything
/// else escapes as an exception or a sanitizer's report.
void feed_parsers(const std::string& text);

/// The same for the readers of ELF files, archives and GPU code.
void feed_binary_readers(const std::string& path);

}  // namespace condacuda
