#pragma once

#include "host/binary.hpp"
#include "host/linker.hpp"
#include "host/loader.hpp"
#include "report/finding.hpp"

namespace condacuda {

/// One finding for the symbols that a file and its libraries lack. With `sure_only`, none for those
/// that the program which loads the file may well supply.
Findings check_symbols(const Binary& binary, const LoadResult& load,
                       std::vector<MissingSymbol> missing, bool sure_only);

}  // namespace condacuda
