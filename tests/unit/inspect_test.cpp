// `inspect`: GPU code, verdicts and symbols.

#include "actions/inspect.hpp"

#include <random>
#include <tuple>

#include "actions/inspect_output.hpp"
#include "binaries.hpp"
#include "checks/gpu_code.hpp"
#include "fuzz/parsers.hpp"
#include "report/json.hpp"
#include "sandbox.hpp"

namespace condacuda {

class Inspect : public Sandbox {
 protected:
  Inspection inspected(const Strings& paths, const std::vector<int>& gpus = {}) const {
    return inspect_files(request(), {paths, gpus});
  }
  std::string verdict(const std::string& containers, const GpuKind& gpu,
                      bool chooses = false) const {
    put("a.o", object_with(containers));
    return judge_code(read_gpu_code(at("a.o")), gpu, chooses).word();
  }
};

TEST_F(Inspect, EachGpuGetsItsVerdict) {
  for (const auto& [list, capability, word] :
       std::vector<std::tuple<std::string, int, std::string>>{{"80-real", 86, "runs"},
                                                              {"80-real", 90, "fails"},
                                                              {"80", 90, "ptx"},
                                                              {"90", 80, "fails"},
                                                              {"90a", 90, "runs"},
                                                              {"90a", 100, "fails"},
                                                              {"100f", 103, "runs"},
                                                              {"100f", 120, "fails"},
                                                              {"80-real", 87, "fails"},
                                                              {"80", 87, "ptx"}})
    EXPECT_EQ(verdict(container_for(list), {capability}), word) << list << " on " << capability;
}

TEST_F(Inspect, DriverMustKnowThePtxAndTheMajor) {
  EXPECT_EQ(verdict(container_for("75", {{9, 2}}), {90, {{13, 0}}}), "fails");
  EXPECT_EQ(verdict(container_for("75", {{9, 2}}), {90, {{13, 2}}}), "ptx");
  EXPECT_EQ(verdict(container_for("75", {{8, 7}}), {90, {{12, 8}}}), "ptx");
  EXPECT_EQ(verdict(container_for("90", {{9, 2}}), {90, {{13, 0}}}), "runs");
  EXPECT_EQ(verdict(container_for("90-real", {{9, 0}}), {90, {{12, 9}}}), "fails");
  shell["TEST_GPU"] = "api=12040";
  put("a.o", object_with(container_for("80", {{8, 8}})));
  EXPECT_TRUE(shows(inspected({at("a.o")}).findings, "error:driver-too-old",
                    {"PTX 8.8", "90-real", "CUDA 12.9"}));
}

TEST_F(Inspect, OneSourceFileThatLacksTheGpu) {
  put("a.o", object_with(container_for("90") + container_for("80-real")));
  EXPECT_TRUE(shows(inspected({at("a.o")}).findings, "warning:arch-not-runnable",
                    {"1 of its 2 source files"}));
  EXPECT_TRUE(shows(inspected({at("a.o")}, {90}).findings, "error:arch-not-runnable"));
  EXPECT_EQ(verdict(container_for("80") + container_for("100a"), {90}), "ptx")
      << "it chooses that one at run time";
  EXPECT_EQ(verdict(container_for("90") + container_for("80-real"), {90}, true), "runs");
}

TEST_F(Inspect, StrayContainerDoesNotMakeAFrameworkRun) {
  std::string containers = container_for("52");
  for (int i = 0; i < 60; ++i) containers += container_for("80-real;90-real");
  EXPECT_EQ(verdict(containers, {70}, true), "fails");
}

TEST_F(Inspect, EnvironmentHasARowForEachPackage) {
  const std::string site = "ml/lib/python3.12/site-packages/";
  put(site + "big/lib/libmain.so",
      object_with(container_for("80-real;90-real") + container_for("90-real")));
  put(site + "big/lib/libextra.so", object_with(container_for("100-real")));
  put(site + "big_one-1.0.dist-info/RECORD",
      "big/lib/libmain.so,x,1\r\nbig/lib/libextra.so,x,1\r\n");
  put("ml/lib/libold.so.1", object_with(container_for("70")));
  put("ml/conda-meta/old-1.0-0.json", R"({"files": ["lib/libold.so.1"]})");
  const Inspection inspection = inspected({at("ml")}, {70, 90});
  EXPECT_TRUE(starts_with(inspection_text(inspection, false),
                          "         sm_70  sm_90  GPU code\n"
                          "big-one  fails  runs   machine code 80 90\n"
                          "old      runs   ptx    machine code 70; PTX 70\n"));
  EXPECT_TRUE(shows(inspection.findings, "error:arch-not-runnable",
                    {"big-one (libmain.so)", "install a build"}));
  put("saved.json", inspection_document(inspection));
  EXPECT_EQ(render_text(read_report(at("saved.json"))), inspection_text(inspection, false));
}

TEST_F(Inspect, DamagedFileIsNotCheckedAndTheRestGoesOn) {
  const std::string good = object_with(container_for("90"));
  put("out/good.o", good);
  put("out/cut.o", good.substr(0, good.size() - 1));
  put("out/new.o", replace_all(good, "\x55\xBA\x01", "\x55\xBA\x07"));
  const Inspection inspection = inspected({at("out")});
  EXPECT_TRUE(shows(inspection.findings, "error:file-unreadable", {"cut.o was not checked"}));
  EXPECT_TRUE(shows(inspection.findings, "error:file-unreadable",
                    {"new.o was not checked", "unknown version 7"}));
  EXPECT_EQ(inspection.files.at(0).verdicts.at(0).word(), "runs");
}

TEST_F(Inspect, NoDamageBreaksTheReader) {
  const Strings samples{object_with(container_for("80;90a") + container_for("75")),
                        os::read_file(built("doubles/libcudnn9.so")),
                        os::read_file(built("doubles/libold_archive.a"))};
  for (unsigned seed = 0; seed < 900; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = samples[seed % samples.size()];
    for (auto count = 1 + random() % 8; count > 0; --count) {
      // The headers are at both ends.
      const std::size_t place = random() % std::min<std::size_t>(bytes.size(), 2000);
      bytes[random() % 2 == 0 ? place : bytes.size() - 1 - place] = static_cast<char>(random());
    }
    put("damaged", bytes);
    ASSERT_NO_THROW(feed_binary_readers(at("damaged"))) << seed;
  }
}

TEST_F(Inspect, SymbolOfTheOtherStringAbi) {
  put("lib/libuser.so", os::read_file(built("doubles/libuser.so")));
  shell["LD_LIBRARY_PATH"] = at("lib");
  put("lib/libnew_abi.so", os::read_file(built("doubles/libnew_abi.so")));
  EXPECT_EQ(brief(inspected({at("lib/libuser.so")}).findings), "");
  put("lib/libnew_abi.so", os::read_file(built("doubles/libold_abi.so")));
  EXPECT_TRUE(shows(inspected({at("lib/libuser.so")}).findings, "error:symbol-missing",
                    {"greeting", "-D_GLIBCXX_USE_CXX11_ABI=0"}));
  put("lib/libnew_abi.so");
  EXPECT_TRUE(shows(inspected({at("lib/libuser.so")}).findings, "error:library-not-found",
                    {at("lib/libnew_abi.so")}));
}

TEST_F(Inspect, ArchiveOfAnotherCudaMajor) {
  put("a.o", object_with(container_for("90", {{9, 0}})));
  EXPECT_TRUE(shows(check_code_release("liba.a", read_gpu_code(at("a.o")), doctor().toolkit),
                    "error:mixed-toolkits", {"CUDA 13"}));
}

TEST_F(Inspect, CompressedBlankIsNoCode) {
  for (const auto& [unpacked, expected] : {std::pair{872ULL, 0U}, std::pair{1896ULL, 1U}}) {
    std::string container = container_for("52-real");
    container.replace(16 + 56, 8, bytes_of(unpacked));
    put("a.o", object_with(container));
    EXPECT_EQ(read_gpu_code(at("a.o")).containers.size(), expected);
  }
}

}  // namespace condacuda
