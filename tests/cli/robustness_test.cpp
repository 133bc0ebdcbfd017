#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <set>
#include <string>

#include "core/files/file.hpp"
#include "fuzz/readers.hpp"
#include "plan/compare/comparison.hpp"
#include "plan/report/report.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

constexpr const char* one_node = RACKTWIN_SOURCE "/scenarios/one-node.yaml";

TEST_CASE("a full disk or a kill while writing leaves the earlier result as it was") {
  const Folder folder;
  const std::string run = fmt::format("racktwin run {} --out {}", one_node, folder.path("out"));
  REQUIRE(shell(fmt::format("{} && cp -r {} {}", run, folder.path("out"), folder.path("copy"))).status == 0);
  // Past the limit on a file's size a write fails as on a full disk or, unless the signal is ignored, kills the writer.
  const Outcome full = shell("trap '' XFSZ; ulimit -f 8; " + run + " --seed 9");
  CHECK(full.status == 1);
  CHECK_SAYS(full.err, "cannot write");
  CHECK(shell("ulimit -c 0; ulimit -f 8; " + run + " --seed 9; exit $?").status > 128);
  CHECK(shell(fmt::format("diff -r {} {}", folder.path("out"), folder.path("copy"))).status == 0);
  const std::string sweep = fmt::format("racktwin sweep {} --out {} --vary seed=", one_node, folder.path("sweep"));
  REQUIRE(shell(sweep + "1,2").status == 0);
  const std::string table = core::read_text(folder.path("sweep/results.csv"));
  CHECK(shell("trap '' XFSZ; ulimit -f 2; " + sweep + "1..9").status == 1);
  CHECK(core::read_text(folder.path("sweep/results.csv")) == table);
}

TEST_CASE("runs into one folder at once leave one of them whole") {
  const Folder folder;
  const Outcome raced =
      shell(fmt::format("cd {} && for seed in 1 2 3 4 5 6; do racktwin run {} --seed $seed --out out & done; wait",
                        folder.path(), one_node));
  CHECK(raced.err.find("racktwin:") == std::string::npos);
  CHECK(
      shell(fmt::format("cd {} && racktwin run out/scenario.yaml --out again >&2 && diff -r out again", folder.path()))
          .status == 0);
}

TEST_CASE("line ends, a byte-order mark, the locale and the time zone change nothing") {
  const Folder folder;
  const std::string yaml =
      "name: x\ncluster: {nodes: 2}\nscheduler: {job_log: données à moi.csv}\nfacility: {grid: {price: time-of-use}}\n";
  const std::string log = "submit;duration_h;gpus\n13.03.2024 08:00;1,5;8\n13.03.2024 09:00;20,25;16\n";
  std::set<std::string> results;
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    folder.write("mon dossier/données à moi.csv", "\xEF\xBB\xBF" + core::replace_all(log, "\n", ending));
    const std::string file = folder.write("mon dossier/é.yaml", "\xEF\xBB\xBF" + core::replace_all(yaml, "\n", ending));
    for (const char* place : {"LC_ALL=C TZ=UTC", "LC_ALL=de_DE.UTF-8 TZ=Asia/Kathmandu"})
      results.insert(shell(fmt::format("{} racktwin run '{}' --json", place, file)).out);
  }
  REQUIRE(results.size() == 1);
  CHECK(at(Json::parse(*results.begin()), "duration_s") == near(21.75 * 3600));
}

TEST_CASE("input past a limit is refused with the limit") {
  const Folder folder;
  CHECK_SAYS(refusal(ideal, {"cluster.nodes=262145"}), "at most 262144");
  CHECK_SAYS(refusal(ideal, {"scheduler.arrivals={count: 11M, rate: 1/s, duration: 1 s}"}), "too large");
  CHECK_SAYS(refusal(ideal, {"jobs=[{duration: 99 years}, {duration: 99 years}]"}), "limit of 100 years");
  CHECK_SAYS(shell(fmt::format("racktwin sweep {} --vary seed=1..1000 --vary cluster.nodes=1..1000 --out {}", one_node,
                               folder.path("out")))
                 .err,
             "past the limit of 100,000");
  CHECK_SAYS(shell(fmt::format("cd {} && truncate -s 2G big.csv && racktwin inspect jobs big.csv", folder.path())).err,
             "limit of 1 GiB");
  CHECK_SAYS(
      shell(fmt::format("cd {} && head -c 5M /dev/zero | gzip >a.yaml && racktwin run a.yaml", folder.path())).err,
      "limit of 4 MiB");
}

TEST_CASE("no zero, negative, huge or undefined setting of operations reaches a model") {
  const std::string yaml =
      "{cluster: {nodes: 2}, storage: [ceph], pools: [{name: b, cluster: {}}], failures: {node_mtbf: 100 h, slow: "
      "{mtbf: 50 h}, spot: {mtbf: 90 h}},"
      " scheduler: {fair_share: true, shifting: {flexible: 0.5, pause: true}, tenants: [{name: a}], arrivals: {count: "
      "20, rate: 2/h, duration: 1 h}},"
      " jobs: [{duration: 5 h, checkpoint: {size: 10 GB}}]}";
  for (const auto& setting :
       core::words("failures.repair=h failures.restart=h failures.detection=h failures.spares= failures.slow.speed= "
                   "failures.slow.duration=h failures.spot.notice=h scheduler.half_life=h "
                   "scheduler.depth= scheduler.tenants.0.share= scheduler.shifting.slack=h scheduler.arrivals.rate=/h "
                   "scheduler.arrivals.duration=h storage.0.write=B/s storage.0.overhead= "
                   "storage.0.power=W storage.0.latency=s pools.0.speed= jobs.0.min_gpus= jobs.0.deadline=h "
                   "jobs.0.checkpoint.every=h jobs.0.checkpoint.size=B jobs.0.priority=")) {
    for (const char* value : {"0", "-1", "1e300", "nan"}) {
      const std::string assignment = core::replace_all(setting, "=", fmt::format("={}", value));
      INFO(assignment);
      if (!complaint([&] { std::ignore = scenario_of(yaml, {assignment}); }).empty()) continue;
      const Json result = run(yaml, {assignment});
      for (const char* key : {"duration_s", "cost.total", "energy.pue", "operations.goodput", "operations.wait_s.p95"})
        CHECK((std::isfinite(at(result, key)) && at(result, key) >= 0));
    }
  }
}

TEST_CASE("a memory past 64 bits is not reported as negative") {
  const Json job = run(ideal, {"jobs=[{model: gpt3-125m, batch: {global: 1}, software: {reserve: 1e24 B}}]",
                               "cluster.node.gpu.memory=1e24 B"})["jobs"][0];
  CHECK(at(job, "memory_capacity_bytes") == 1e18);
  CHECK(at(job, "memory_by_stage.0.reserve_bytes") == 1e18);
}

TEST_CASE("a report of a result that has lost any one key is made or refused as damaged") {
  const plan::Design whole = plan::read_design(RACKTWIN_SOURCE "/tests/fixtures/version-1/result");
  int refused = 0;
  for (const std::string section : {"", "/jobs/0"}) {
    for (const auto& [key, value] : whole.summary.at(Json::json_pointer(section)).items()) {
      plan::Design design = whole;
      design.summary.at(Json::json_pointer(section)).erase(key);
      const std::string said = complaint([&] { std::ignore = plan::designs_report({{design}}); });
      if (said.empty()) continue;
      CHECK_SAYS(said, "is damaged");
      ++refused;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("inputs that once broke a reader are read or refused") {
  int inputs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(RACKTWIN_SOURCE "/tests/fuzz/corpus")) {
    INFO(entry.path());
    CHECK_NOTHROW(read_fuzzed(core::read_bytes(entry.path(), mebibyte)));
    ++inputs;
  }
  CHECK(inputs >= 10);
}

TEST_CASE("a scenario, a profile and a result of format version 1 open whole") {
  const std::string kept = RACKTWIN_SOURCE "/tests/fixtures/version-1/";
  const plan::Design stored = plan::read_design(kept + "result");
  CHECK(at(stored.summary, "cluster.gpus") == 24);
  // The model may be corrected, so the figures and the lines of a list may move. Every key stays.
  const Json keys = stored.summary.flatten();
  for (const char* file : {"scenario.yaml", "result/scenario.yaml"}) {
    const Outcome outcome = shell(fmt::format("racktwin run '{}{}' --json", kept, file));
    INFO(file << outcome.err);
    const Json now = outcome.json();
    CHECK(now["calibration"] == stored.summary["calibration"]);
    for (const auto& [key, value] : keys.items()) {
      INFO(key);
      const bool is_of_a_list = key.starts_with("/warnings") || core::contains(key, "/bill/");
      CHECK((is_of_a_list || now.contains(Json::json_pointer(key))));
    }
  }
  const Folder folder;
  CHECK(shell(fmt::format("racktwin report '{}result' --html {}", kept, folder.path("a.html"))).status == 0);
}

}  // namespace
}  // namespace racktwin::testing
