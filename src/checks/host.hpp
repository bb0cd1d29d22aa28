#pragma once

#include "conda/manager.hpp"
#include "host/binary.hpp"
#include "host/compiler.hpp"
#include "toolkit/toolkit.hpp"
#include "trial/quick.hpp"

namespace condacuda {

/// How to get a host compiler: `working` if there is one, else by installing one.
/// `named_by` is the setting that binds the present one, if any.
Fix host_fix(const Toolkit& toolkit, const HostGate& gate, const PackageManager& manager,
             const Compiler& working, const std::string& named_by);

Finding host_too_new(const Compiler& host, const std::string& whose_gate, const HostGate& gate,
                     Fix fix);
/// Two compilers in one program, or two kinds of std::string.
Findings check_compiler_pair(const Compiler& cxx, const Compiler& host);
Findings check_intrinsics(const QuickResult& result, const Compiler& host);

/// `provides` are the versions of a libstdc++ that programs would link or load, and `own` those of
/// the compiler's.
Findings check_cxx_runtime(const Compiler& cxx, const SymbolVersions& own,
                           const std::string& runtime, const SymbolVersions& provides);

/// `command` is the project's C++ compiler with its options.
Findings check_compiler_options(const std::string& command);

}  // namespace condacuda
