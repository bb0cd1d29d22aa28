#include "toolkit/mpi.hpp"

#include "conda/packages.hpp"
#include "host/binary.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda {
namespace {

void read_mpich(MpiFacts& facts, const Variables& environment, const os::Cache& cache) {
  const std::string about = cache.ask({facts.prefix + "/bin/mpichversion"}, environment).output;
  facts.title = "MPICH " + trim(before(after(about, "Version:"), "\n"));
  const std::string library =
      os::find_in({facts.prefix + "/lib", facts.prefix + "/lib64"}, "libmpi.so");
  // MPICH's own query says no wherever there is no GPU, such as on a login node.
  facts.cuda_built_in =
      (contains(about, "--with-cuda") && !contains(about, "--with-cuda=no")) ||
      contains(
          os::run_tool({os::own_executable(), "internal", "mpich", library}, environment).output,
          "cuda=1");
  if (value_of(environment, "MPIR_CVAR_ENABLE_GPU") == "0")
    facts.switch_on["MPIR_CVAR_ENABLE_GPU"] = "1";
}

void read_cuda_majors(MpiFacts& facts, const Variables& environment, const os::Cache& cache) {
  for (const char* name : {"ucx", "openmpi", "mpich"}) {
    if (const Version pin = pinned_release(facts.prefix, name); pin.known())
      facts.built_for[name] = {{pin.major()}};
  }
  const Binutils tools(environment, "", cache);
  for (const auto& [name, file] :
       Variables{{"ucx", "/lib/ucx/libuct_cuda.so"}, {"mpi", "/lib/libmpi.so"}}) {
    for (const auto& needed : tools.describe(facts.prefix + file).needed) {
      if (starts_with(needed, "libcudart.so."))
        facts.built_for[name] = {{Version::parse_prefix(after(needed, ".so.")).major()}};
    }
  }
}

}  // namespace

std::string ask_mpich_library(const std::string& path) {
  auto* query = os::SharedLibrary(path).function<int()>("MPIX_Query_cuda_support");
  return "cuda=" + std::to_string(query == nullptr ? 0 : query());
}

void read_ompi_info(std::string_view output, MpiFacts& facts) {
  facts.title = "Open MPI " + before(after(output, "ompi:version:full:"), "\n");
  facts.cuda_built_in = contains(output, "mpi_built_with_cuda_support:value:true");
  if (facts.cuda_built_in && contains(output, ":opal_cuda_support:value:false"))
    facts.switch_on["OMPI_MCA_opal_cuda_support"] = "true";
}

MpiFacts describe_mpi(const std::string& named, const Strings& prefixes,
                      const Variables& environment, const os::Cache& cache) {
  MpiFacts facts;
  if (named.empty()) facts.wrapper = os::find_in(prefixes, "bin/mpicxx");
  if (facts.wrapper.empty())
    facts.wrapper = os::find_program(named.empty() ? "mpicxx" : named, environment);
  if (facts.wrapper.empty()) return facts;
  facts.prefix = os::parent(os::parent(os::real_path(facts.wrapper)));
  if (const std::string info = facts.prefix + "/bin/ompi_info"; os::is_program(info)) {
    // The answer must be the installation's, not this shell's.
    Variables plain = environment;
    plain.erase("OMPI_MCA_opal_cuda_support");
    read_ompi_info(
        cache
            .ask({info, "--parsable", "--all"}, plain,
                 {facts.prefix + "/etc/openmpi-mca-params.conf", facts.prefix + "/lib/libmpi.so"})
            .output,
        facts);
  } else if (os::is_program(facts.prefix + "/bin/mpichversion")) {
    read_mpich(facts, environment, cache);
  }
  read_cuda_majors(facts, environment, cache);
  return facts;
}

}  // namespace condacuda
