#pragma once

#include "text/strings.hpp"

namespace condacuda {

/// The JSON objects in output that was captured through ssh or a launcher, which add banners,
/// messages and `srun -l` labels. The first keeps its line numbers. With none, it is the whole
/// text.
Strings documents_in(std::string_view text);

}  // namespace condacuda
