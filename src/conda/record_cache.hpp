#pragma once

#include "conda/packages.hpp"
#include "os/cache.hpp"

namespace condacuda {

/// parse_record of the package's file. Every configure reads these, and the JSON of a package with
/// thousands of headers is slow to parse, so the cache keeps what it says in a plainer form.
PackageRecord read_record(const Package& package, const os::Cache& cache);

}  // namespace condacuda
