#pragma once

#include "host/loader.hpp"
#include "request/request.hpp"

namespace condacuda {

struct InspectedFile {
  Binary binary;
  std::string abi;
  LoadResult load;
};

struct Inspection {
  std::vector<InspectedFile> files;
  Findings findings;
};

/// With no toolkit named, each file's CUDA libraries must only agree with each other.
Inspection inspect_files(const Request& request, const Strings& paths, bool toolkit_is_named);

std::string inspection_document(const Inspection& inspection);
std::string inspection_text(const Inspection& inspection, bool colour);

}  // namespace condacuda
