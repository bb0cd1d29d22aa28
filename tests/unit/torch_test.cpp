// PyTorch, and the other frameworks.

#include <filesystem>

#include "actions/inspect.hpp"
#include "actions/torch_advice.hpp"
#include "binaries.hpp"
#include "export/variables.hpp"
#include "plan/summary.hpp"
#include "sandbox.hpp"
#include "text/json.hpp"

namespace condacuda {

class WithTorch : public Sandbox {
 protected:
  void SetUp() override { settings["CondaCUDA_COMPONENTS"] = "Torch"; }
};

TEST_F(WithTorch, ItsReleaseChoosesTheToolkit) {
  torch("12.1");
  shell["CUDA_HOME"] = environment("new", "13.0.88");
  settings.erase("CondaCUDA_ENV");
  EXPECT_EQ(doctor().toolkit.root, prefix());
  environment("same", "12.1.105");
  EXPECT_EQ(doctor().toolkit.root, prefix("same"));
  const Variables results = configure();
  EXPECT_EQ(results.at("CondaCUDA_TORCH_VERSION"), "2.11.0");
  EXPECT_EQ(results.at("CondaCUDA_TORCH_CUDA_VERSION"), "12.1");
}

TEST_F(WithTorch, ItsWheelsServeAndAreLoadedFirst) {
  const std::string site = torch("12.4", "old");
  caller = Caller::wrapper;
  const Plan plan = doctor();
  EXPECT_EQ(brief(plan.findings), "");
  EXPECT_EQ(plan.linking.full_run_path.front(), site + "nvidia/cublas/lib");
  EXPECT_EQ(plan.linking.full_run_path.back(), site + "torch/lib");
  const Variables set = build_variables(request(), plan, "");
  EXPECT_TRUE(os::exists(set.at("CUDA_HOME") + "/include/cusolverDn.h"));
  EXPECT_TRUE(os::exists(set.at("CUDA_HOME") + "/lib64/libcublas.so"));
  EXPECT_EQ(set.at("CXXFLAGS"), "-D_GLIBCXX_USE_CXX11_ABI=0");
  EXPECT_EQ(torch_advice({"pip", "install", "."}, plan).size(), 1U);
  EXPECT_EQ(torch_advice({"pip", "install", "--no-build-isolation", "."}, plan), Strings());
}

TEST_F(WithTorch, WithNoWheelsItsHeadersNeedComponents) {
  std::filesystem::remove_all(torch("12.4") + "nvidia");
  EXPECT_TRUE(
      shows(doctor().findings, "error:component-missing", {"libcublas-dev libcusparse-dev"}));
}

TEST_F(WithTorch, ItsCompilerBoundIsTighterThanNvccs) {
  torch("12.4");
  shell["CUDAHOSTCXX"] = compiler("other/g++", 13);
  EXPECT_TRUE(shows(doctor().findings, "error:host-unsupported",
                    {"PyTorch with CUDA 12.4 accepts at most GCC 12"}));
}

TEST_F(WithTorch, ArchitecturesComeFromItsListOrFromItsCode) {
  torch("12.4");
  shell["TEST_GPU"] = "gpus=0";
  EXPECT_EQ(join(doctor().code.names(), ";"), "75-real;80-real;90");
  shell["TORCH_CUDA_ARCH_LIST"] = "8.0 Hopper";
  EXPECT_EQ(join(doctor().code.names(), ";"), "80-real;90");
  shell["TORCH_CUDA_ARCH_LIST"] = "12.0";
  EXPECT_TRUE(shows(doctor().findings, "error:arch-unsupported"));
}

TEST_F(WithTorch, OneThatIsOfNoUseIsNamed) {
  EXPECT_TRUE(shows(doctor().findings, "error:component-missing", {"no torch"}));
  const std::string site = torch("");
  EXPECT_TRUE(shows(doctor().findings, "error:framework-mismatch", {"a CPU build"}));
  os::append_to_file(site + "torch/version.py", "hip = '6.2'\n");
  EXPECT_TRUE(shows(doctor().findings, "error:framework-mismatch", {"ROCm"}));
  os::write_file(torch("12.4") + "torch/lib/libc10.so", "cut");
  EXPECT_TRUE(shows(doctor().findings, "error:framework-mismatch", {"not readable"}));
}

TEST_F(WithTorch, UnaskedItIsAWarningFromDoctorAndNothingFromCMake) {
  settings.erase("CondaCUDA_COMPONENTS");
  const std::string site = torch("13.0");
  shell["TEST_GPU"] = "cc=70 api=12040";
  EXPECT_EQ(brief(doctor().findings), "warning:framework-mismatch warning:driver-too-old");
  shell["TEST_GPU"] = "cc=70";
  EXPECT_TRUE(shows(doctor().findings, "warning:arch-not-runnable",
                    {"PyTorch 2.11.0 will not run on sm_70"}));
  configure();
  EXPECT_EQ(brief(reported()), "");
  settings["_CondaCUDA_TARGET_PATHS"] = site + "torch/lib/libtorch_cuda.so";
  answer("targets");
  EXPECT_TRUE(shows(reported(), "error:framework-mismatch")) << "the project has found it itself";
}

TEST_F(WithTorch, OtherFrameworksGiveTheirMajor) {
  const std::string site = torch("12.4");
  for (const char* name : {"cupy_cuda13x-14.0", "jax_cuda12_plugin-0.5", "tensorflow-2.18",
                           "nvidia_cuda_runtime_cu12-12.4.127"})
    os::make_folder(site + name + ".dist-info");
  os::write_file(site + "tensorflow/python/platform/build_info.py",
                 "build_info = OrderedDict([('cuda_version', '12.5.1')])");
  const Json report = parse_json(report_document(request(), doctor()));
  for (const char* name : {"jax", "tensorflow", "nvidia-cuda-runtime"})
    EXPECT_EQ(report["frameworks"][name]["cuda_version"], "12") << name;
  EXPECT_TRUE(shows(doctor().findings, "warning:framework-mismatch", {"cupy 14.0 is for CUDA 13"}));
}

TEST_F(WithTorch, PrebuiltExtensionMustShareItsMajor) {
  torch("12.4");
  put("ext.so", object_with(container_for("90", {{9, 0}})));
  EXPECT_TRUE(shows(inspect_files(request(), {{at("ext.so")}}).findings, "error:framework-mismatch",
                    {"built with CUDA 13"}));
}

}  // namespace condacuda
