#include "seal/scripts.hpp"

#include "text/quoting.hpp"

namespace condacuda {

std::string lacks_script(const std::vector<Lack>& lacks) {
  std::string script = "#!/bin/sh\ncase $1 in\n";
  for (const auto& lack : lacks) {
    Strings patterns = lack.headers;
    add_unique(patterns, lack.library);
    script += "  " + join(patterns, " | ") + ") printf %s " + shell_quote(lack.message) + " ;;\n";
  }
  return script + "esac\n";
}

std::string lacking_library(const Lack& lack) {
  return "ASSERT(0, \"\n" + replace_all(lack.message, "\"", "'") + "\")\n";
}

std::string compile_script(const std::string& folder,
                           const std::vector<std::pair<std::string, std::string>>& flags,
                           const Strings& mirrored) {
  std::string script = "#!/bin/sh\nseal=" + shell_quote(folder) + "\n";
  if (!flags.empty()) {
    script += "flag=\nfor word; do\n  case $word in\n";
    for (const auto& [pattern, flag] : flags)
      script += "    " + pattern + ") flag=" + shell_quote(flag) + "; break ;;\n";
    script +=
        "    -*) break ;;\n  esac\ndone\ncase $* in *-sysroot* | *-isysroot*) flag= ;; esac\n[ -z "
        "\"$flag\" ] || set -- \"$@\" \"$flag\"\n";
  }
  for (const auto& path : mirrored) {
    script += replace_all(R"(case $* in *PATH*) for word; do
  shift
  case ${word%/} in PATH | -IPATH | -isystemPATH) word=${word%%/*}$seal/root/${word#*/} ;; esac
  set -- "$@" "$word"
done ;; esac
)",
                          "PATH", shell_quote(path));
  }
  // On a terminal the compiler keeps its colours, and a failure is repeated only to read it.
  return script + R"sh(if [ -t 2 ]; then
  "$@" && exit
  status=$?
  errors=$(timeout 3 "$@" 2>&1 </dev/null)
else
  { errors=$("$@" 2>&1 >&3 3>&-); status=$?; } 3>&1
  [ -z "$errors" ] || printf '%s\n' "$errors" >&2
  [ $status = 0 ] && exit
fi
"$seal/lacks" "$(printf '%s\n' "$errors" |
  sed -n "s/^[^ ].*:[0-9][0-9]*: [^:]*: '\{0,1\}\([^:' ]*\)[:'] .*/\1/p" | tail -n 1)" >&2
exit $status
)sh";
}

std::string try_compile_script(const std::string& folder) {
  // CMake must learn the compiler's real default folders, to keep them off its command lines.
  return R"(file(READ "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt" condacuda_test)
if(NOT condacuda_test MATCHES "CompilerABI|CondaCUDA/trial")
  foreach(language IN ITEMS C CXX CUDA)
    list(PREPEND CMAKE_${language}_COMPILER_LAUNCHER )" +
         cmake_quote(folder + "/compile") + R"()
    string(APPEND CMAKE_${language}_STANDARD_LIBRARIES )" +
         cmake_quote(" " + shell_quote("-L" + folder + "/lib")) + R"()
  endforeach()
endif()
)";
}

}  // namespace condacuda
