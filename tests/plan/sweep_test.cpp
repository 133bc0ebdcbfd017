#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "core/files/file.hpp"
#include "core/statistics.hpp"
#include "core/tables/table.hpp"
#include "plan/batch/axes.hpp"
#include "plan/batch/slurm.hpp"
#include "plan/processes/workers.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

constexpr const char* hour_job = "{cluster: {nodes: 2}, facility: {cooling: {pue: 1.5}}, jobs: [{duration: 1 h}]}";
constexpr const char* small_training =
    "{cluster: {nodes: 4}, jobs: [{model: llama3-8b, parallelism: {tensor: 2, pipeline: 4}, batch: {global: 256}}]}";

core::Table results_in(const std::string& file) {
  core::Table table{.rows = core::parse_rows(core::read_text(file), ',')};
  core::take_header(table, table.rows.begin() + 1);
  return table;
}

std::string labels(const std::string& flag) {
  core::Names steps;
  for (const auto& step : plan::parse_axis(flag).steps)
    steps.push_back(step.size() == 1 ? step[0].label : step[0].label + "&" + step[1].label);
  return core::join(steps, "|");
}

TEST_CASE("an axis takes lists, ranges with units, sections and linked keys") {
  CHECK(labels("a=1,4..6,8..32:x2") == "1|4|5|6|8|16|32");
  CHECK(labels("a=0.1..0.3:0.1") == "0.1|0.2|0.3");
  CHECK(labels("a=-0.3..0.1:0.1") == "-0.3|-0.2|-0.1|0|0.1");
  CHECK(labels("seed=20251225120000..20251225120001") == "20251225120000|20251225120001");
  CHECK(labels("a=300..500:100 W") == "300 W|400 W|500 W");
  CHECK(labels("a=200 Gb/s, 2:1,../x.csv") == "200 Gb/s|2:1|../x.csv");
  CHECK(labels("a={b: 1, c: [2, 3]},'x,y',it's") == "{b: 1, c: [2, 3]}|x,y|it's");
  CHECK(labels("a=1,2; b.c=8..16:8") == "1&8|2&16");
  CHECK(labels("name==1+1,a; b $(c)") == "=1+1|a; b $(c)");
  CHECK_SAYS(complaint([] { labels("a=1,2;b=3"); }), "give as many");
  CHECK_SAYS(complaint([] { labels("a=1 MW..3 kW"); }), "mixes units");
  CHECK_SAYS(complaint([] { labels("a=8..1"); }), "not a rising range");
  CHECK_SAYS(complaint([] { labels("a=1..1e12"); }), "more than 100,000");
}

TEST_CASE("a sweep has a row for each point, and a bad or infeasible one gives its reason") {
  const Folder folder;
  folder.write("a.yaml",
               "cluster: {nodes: 1}\njobs: [{model: llama3-8b, batch: {global: 8}}]\nsweep: {vary: "
               "{jobs.0.parallelism.tensor: [1, 3, 8]}}");
  folder.write("b.yaml", "{extends: a.yaml, cluster: {node: dgx-a100}}");
  REQUIRE(shell(fmt::format("cd {} && racktwin sweep a.yaml b.yaml --set jobs.0.parallelism.zero=0 --out out",
                            folder.path()))
              .status == 0);
  const core::Table table = results_in(folder.path("out/results.csv"));
  REQUIRE(table.rows.size() == 6);
  CHECK(core::Names(table.header.cells.begin(), table.header.cells.begin() + 3) ==
        core::Names{"scenario", "jobs.0.parallelism.tensor", "status"});
  CHECK(std::set(table.header.cells.begin(), table.header.cells.end()).size() == table.header.cells.size());
  CHECK(table.rows[0].at(2) == "infeasible");
  CHECK_SAYS(table.rows[0].cells.back(), "does not fit");
  CHECK(table.rows[1].at(2) == "invalid");
  CHECK_SAYS(table.rows[1].cells.back(), "3 does not divide");
  const Json alone =
      shell(fmt::format("cd {} && rm a.yaml b.yaml && racktwin extract out 6 > c.yaml && racktwin run c.yaml --json",
                        folder.path()))
          .json();
  CHECK(alone["cluster"]["node"] == "dgx-a100");
  CHECK(table.numbers(table.column("jobs.0.step_time_s"))[5] == at(alone, "jobs.0.step_time_s"));
}

TEST_CASE("any number of workers and a killed sweep give the same bytes, and no finished run is repeated") {
  const Folder folder;
  const std::string sweep = fmt::format("racktwin sweep {} --vary seed=1..60 --json --out {}",
                                        folder.write("a.yaml", small_training), folder.path());
  REQUIRE(shell(sweep + "one -j 1").status == 0);
  REQUIRE(shell(sweep + "five -j 5").status == 0);
  for (const char* signal : {"KILL", "TERM"}) {
    const std::string runs = folder.path(signal) + "/runs";
    const Outcome stopped = shell(fmt::format(
        "{0}{1} -j 1 & until [ $(ls {2} | wc -l) -ge 3 ]; do :; done; kill -{1} $!; wait; sleep 0.1; ls {2} | wc -l",
        sweep, signal, runs));
    REQUIRE_FALSE(std::filesystem::exists(folder.path(signal) + "/results.csv"));
    CHECK(at(shell(sweep + signal).json(), "reused") == std::stoi(stopped.out));
  }
  for (const char* other : {"five", "KILL", "TERM"})
    CHECK(core::read_text(folder.path(other) + "/results.csv") == core::read_text(folder.path("one/results.csv")));
}

TEST_CASE("a changed input file reruns only the points that read it") {
  const Folder folder;
  const auto write_grid = [&](const char* name, int grams) {
    folder.write(name, fmt::format("time,gCO2/kWh\n2024-01-01T00:00Z,{0}\n2024-01-01T01:00Z,{0}\n", grams));
  };
  write_grid("x.csv", 100);
  write_grid("y.csv", 200);
  const std::string sweep = fmt::format(
      "cd {} && racktwin sweep {} --vary facility.grid.carbon=x.csv,y.csv --vary cluster.nodes=2,3 --out out --json",
      folder.path(), folder.write("in/a.yaml", hour_job));
  CHECK(at(shell(sweep).json(), "reused") == 0);
  write_grid("y.csv", 300);
  CHECK(at(shell(sweep).json(), "reused") == 2);
  const core::Table table = results_in(folder.path("out/results.csv"));
  CHECK(table.numbers(table.column("carbon.mean_g_per_kwh"))[3].value() == near(300));
  CHECK_SAYS(shell(core::replace_all(sweep, "--out out", "--out in")).err, "holds a.yaml, which is an input");
}

TEST_CASE("replicas give Student's interval of the mean") {
  // t(0.975, 4) is 2.776445, and the standard deviation of 1 to 5 is the root of 2.5.
  CHECK(core::mean_with_margin({1, 2, 3, 4, 5}).margin == near(2.776445 * std::sqrt(0.5)));
  CHECK(core::quantile({4, 1, 3, 2}, 0.9) == near(3.7));
  const Folder folder;
  REQUIRE(shell(fmt::format("racktwin sweep {} --seed 20251225120000 --replicas 2 --out {}",
                            folder.write("a.yaml", small_training), folder.path("out")))
              .status == 0);
  const core::Table runs = results_in(folder.path("out/results.csv"));
  const auto steps = runs.numbers(runs.column("jobs.0.step_time_s"));
  const core::Table intervals = results_in(folder.path("out/intervals.csv"));
  const auto row =
      std::ranges::find(intervals.rows, "jobs.0.step_time_s", [](const core::Row& each) { return each.at(0); });
  REQUIRE(steps.size() == 2);
  REQUIRE(steps[0] != steps[1]);
  CHECK(std::stod(row->at(intervals.column("high"))) ==
        near((*steps[0] + *steps[1]) / 2 + 12.7062 * std::abs(*steps[0] - *steps[1]) / 2, 1e-5));
}

TEST_CASE("a task that crashes or throws costs only itself") {
  std::map<int, plan::TaskResult> results;
  plan::run_in_workers(
      {0, 1, 2}, 2,
      [](int task) {
        if (task == 0) std::raise(SIGKILL);
        return task == 1 ? throw std::runtime_error("no room") : std::string(1 << 20, 'x');
      },
      [&](int task, plan::TaskResult result) { results[task] = std::move(result); }, plan::OnLackOfMemory::fail_task);
  CHECK_SAYS(results[0].failure, "Killed");
  CHECK(results[1].failure == "no room");
  CHECK(results[2].output.size() == 1 << 20);
}

TEST_CASE("values from workers come back in order and to the last bit") {
  for (const int workers : {1, 3, 16}) {
    CHECK(plan::tabulate_in_workers(5, workers, [](int i) { return i / 3.0; }) ==
          std::vector{0.0, 1 / 3.0, 2 / 3.0, 1.0, 4 / 3.0});
  }
  CHECK(plan::tabulate_in_workers(0, 2, [](int) { return 1.0; }).empty());
  CHECK_THROWS_AS(plan::tabulate_in_workers(4, 2, [](int i) { return i == 3 ? throw core::ValueError("bad") : 1.0; }),
                  core::ValueError);
}

TEST_CASE("a name stays text in CSV and HTML") {
  const Folder folder;
  const std::string file = folder.write("a.yaml", hour_job);
  REQUIRE(shell(fmt::format("cd {} && racktwin sweep a.yaml --vary 'name==1+1,<b>x</b>' --out out && racktwin report "
                            "out --html s.html && "
                            "racktwin report a.yaml --set 'name=<b>x</b>' --html r.html",
                            folder.path()))
              .status == 0);
  CHECK(results_in(folder.path("out/results.csv")).rows[0].at(0) == "'=1+1");
  for (const char* page : {"s.html", "r.html"}) {
    CHECK_SAYS(core::read_text(folder.path(page)), "&#60;b&#62;x");
    CHECK_FALSE(core::contains(core::read_text(folder.path(page)), "<b>"));
  }
}

TEST_CASE("on Slurm a sweep splits its arrays, retries lost tasks, cancels when stopped, and gives the local bytes") {
  const Folder folder;
  folder.write("a.yaml", small_training);
  // The partition is held until a task has been cancelled behind the sweep's back. MaxArraySize is 3.
  const std::string script = folder.write("test.sh", R"sh(set -e
    sweep='racktwin sweep a.yaml --vary seed=1..6 --vary jobs.0.gpus=32,33 --json'
    queued() { until [ "$(squeue -h -r | wc -l)" = "$1" ]; do sleep 0.1; done; }
    $sweep --out local >/dev/null
    scontrol update PartitionName=all State=DOWN
    $sweep --executor slurm --out stopped & queued 6; kill $!; wait $! || queued 0
    $sweep --executor slurm --out "a; b \$(touch ran) '%j" & queued 6
    scancel "$(squeue -h -r -o %i | head -1)"
    scontrol update PartitionName=all State=UP
    wait $!
    cmp local/results.csv a\;*/results.csv
    [ -z "$(find . -name ran)" ])sh");
  const Outcome outcome = shell(fmt::format("cd {} && '{}/tests/plan/with_slurm.sh' timeout 200 bash {}", folder.path(),
                                            RACKTWIN_SOURCE, script));
  if (outcome.status == 77) return fmt::print("SKIPPED: Slurm cannot be started here; install slurm-wlm and munge\n");
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(at(outcome.json(), "ok") == 6);
  CHECK(at(outcome.json(), "invalid") == 6);
}

}  // namespace
}  // namespace racktwin::testing
