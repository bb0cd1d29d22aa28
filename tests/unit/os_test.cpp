#include <sys/time.h>

#include <array>
#include <ctime>

#include "os/cache.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "support.hpp"

namespace condacuda {

using Files = WithFiles;

TEST(Paths, AreTidiedAsTyped) {
  EXPECT_EQ(os::absolute("~/a/../b/", "/w", "/h"), "/h/b");
  EXPECT_EQ(os::absolute("./a", "/w", "/h"), "/w/a");
  EXPECT_EQ(os::absolute("~a", "/w", "/h"), "/w/~a");
  EXPECT_FALSE(os::is_under("/envs/cuda12", "/envs/cuda1"));
}

TEST_F(Files, MarkerIsFoundAcrossBlocks) {
  put("big", std::string((1U << 20U) - 3, 'x') + "MARKER12345");
  EXPECT_EQ(os::bytes_after(at("big"), "MARKER", 3), "123");
  EXPECT_EQ(os::bytes_after(at("big"), "absent", 3), "");
}

TEST_F(Files, OnlyIdleLinkFoldersPastTheLimitGo) {
  put("kept/file");
  put("homes/the-users/file");
  const auto make = [&](int number) {
    return os::make_link_folder(at("homes/seal-"), {{"link", at("kept")}}, [&](const std::string&) {
      return Variables{{"compile", std::to_string(number)}};
    });
  };
  const auto date = [](const std::string& path, long seconds) {
    const std::array<timeval, 2> times{{{seconds, 0}, {seconds, 0}}};
    utimes(path.c_str(), times.data());
  };
  Strings folders;
  for (int number = 0; number < 70; ++number) folders.push_back(make(number));
  EXPECT_EQ(os::names_in(at("homes")).size(), 71U) << "all are in use";
  long seconds = 0;
  for (const auto& folder : folders) {
    for (const char* name : {"/.condacuda-links", "/compile"}) date(folder + name, ++seconds);
  }
  make(0);
  date(folders[1] + "/compile", std::time(nullptr));
  make(70);
  EXPECT_EQ(os::names_in(at("homes")).size(), 66U);
  EXPECT_TRUE(os::exists(folders[0])) << "a configure has used it";
  EXPECT_TRUE(os::exists(folders[1])) << "a build has run its script";
  EXPECT_FALSE(os::exists(folders[2]));
  EXPECT_TRUE(os::exists(at("kept/file")) && os::exists(at("homes/the-users/file")));
}

TEST(Process, TellsHowItEnded) {
  const Variables environment{{"PATH", "/usr/bin:/bin"}, {"CONDACUDA_TIME_LIMIT", "1"}};
  const auto shell = [&](const char* code) { return os::run({{"sh", "-c", code}, environment}); };
  EXPECT_EQ(shell("echo a; echo b >&2; exit 3").output, "a\nb\n");
  EXPECT_EQ(shell("exit 3").describe(), "exited with status 3");
  EXPECT_EQ(shell("kill -SEGV $$").ending, os::Outcome::Ending::crashed);
  EXPECT_EQ(shell("sleep 60").describe(), "gave no answer in 1 s");
  EXPECT_EQ(os::run({{"no-such-program"}, environment}).ending, os::Outcome::Ending::not_started);
}

TEST_F(Files, CacheEntryEndsWhenAnInputChanges) {
  const os::Cache cache(at("cache"), "");
  const std::string value("a\n\nb\0c", 6);
  cache.store({"key"}, value, {at("not yet")});
  cache.store({"plain"}, value, {});
  EXPECT_EQ(cache.load({"key"}), value);
  EXPECT_EQ(cache.load({"other"}), std::nullopt);
  put("not yet");
  EXPECT_EQ(cache.load({"key"}), std::nullopt);
  EXPECT_EQ(cache.load({"plain"}), value);
}

TEST_F(Files, FailureIsNotCached) {
  const os::Cache cache(at("cache"), "");
  put("tool", "#!/bin/sh\ncat " + at("answer") + "\n");
  EXPECT_FALSE(cache.ask({at("tool")}, os::environment()).ok());
  put("answer", "first");
  EXPECT_EQ(cache.ask({at("tool")}, os::environment()).output, "first");
  put("answer", "second");
  EXPECT_EQ(cache.ask({at("tool")}, os::environment()).output, "first");
}

TEST_F(Files, EvictionTakesOnlyOurOwn) {
  const Strings users{"c/results/data.csv", "c/results/0123456789abcdef",
                      "c/work/condacuda-source/x"};
  const os::Cache cache(at("c"), "", 300);
  for (const auto& path : users) put(path, std::string(400, 'x'));
  put("c/work/condacuda-killed/.condacuda-scratch");
  const std::array<timeval, 2> long_ago{};
  for (const auto& path : os::paths_in(at("c/work"))) utimes(path.c_str(), long_ago.data());
  cache.store({"first"}, std::string(200, 'a'), {});
  cache.store({"second"}, std::string(200, 'b'), {});
  for (const auto& path : users) EXPECT_TRUE(os::exists(at(path))) << path;
  EXPECT_FALSE(os::exists(at("c/work/condacuda-killed")));
  EXPECT_EQ(cache.load({"first"}), std::nullopt);
}

}  // namespace condacuda
