// Times whole racktwin processes. Arguments keep only the benchmarks whose names contain one of them.
// With RACKTWIN_BASELINE, the racktwin of 0.1.0, those that have a target against it run that one too.
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "core/settings/catalog.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "made_inputs.hpp"

namespace racktwin {
namespace {

constexpr int repeats = 3;
constexpr Seconds once_above{5};

struct Benchmark {
  std::string name;
  std::string command;  // The scenario's name comes second, and MADE/NAME is an input that is made up.
  Seconds target;       // Zero where there is none.
  Bytes memory_target;
  double speedup_target = 0;  // In CPU time, against the baseline.
};

struct Measured {
  Seconds wall;
  Seconds cpu;
  Bytes memory;
};

const std::vector<Benchmark> benchmarks{
    {"run, 1,024 GPUs", "run llama3-70b", Seconds(0.1)},
    {"run, Llama 3 405B on 16,384 GPUs", "run llama3-405b", Seconds(1), 500 * mebibyte},
    {"run, 131,072 GPUs", "run llama3-405b --set cluster.nodes=16384 --set jobs.0.batch.global=16384", Seconds(10),
     2 * gibibyte},
    {"run, 1,024 GPUs at full fidelity", "run llama3-70b --fidelity full", Seconds(30)},
    {"all-reduce, 1,024 GPUs", "collective llama3-70b --op all_reduce --sizes 1GiB", Seconds(0.1)},
    {"all-to-all, 1,024 GPUs", "collective llama3-70b --op all_to_all --sizes 1GiB", Seconds(1)},
    {"all-to-all, 1,024 GPUs, ECMP", "collective llama3-70b --op all_to_all --sizes 1GiB --set fabric.routing=ecmp",
     Seconds(1)},
    {"all-reduce, 16,384 GPUs", "collective llama3-70b --op all_reduce --sizes 1GiB --set cluster.nodes=2048",
     Seconds(1)},
    {"all-reduce, 16,384 GPUs, ECMP",
     "collective llama3-70b --op all_reduce --sizes 1GiB --set cluster.nodes=2048 --set fabric.routing=ecmp",
     Seconds(1)},
    {"fabric, 131,072 GPUs", "fabric llama3-70b --set cluster.nodes=16384", Seconds(3), gibibyte},
    {"hall, 16,384 GPUs", "hall llama3-70b --set cluster.nodes=2048"},
    {"hall, 131,072 GPUs", "hall llama3-70b --set cluster.nodes=16384"},
    {"run, one node", "run one-node", {}, {}, 2},
    {"run, 1,048,576 GPUs", "run llama3-405b --set cluster.nodes=131072 --set jobs.0.batch.global=131072", Seconds(3),
     500 * mebibyte, 4},
    {"layout, DeepSeek-V3 on 16,384 GPUs", "layout bench/deepseek-16384", Seconds(5), 500 * mebibyte, 40},
    {"plan, 1,000 kinds of hardware", "plan bench/plan-1000 --out OUT", Seconds(60), {}, 10},
    {"plan, the purchase", "plan purchase --out OUT", Seconds(300)},
    {"operations, 500 modelled jobs", "run MADE/jobs-500.yaml", Seconds(3), 500 * mebibyte, 10},
    {"operations, 2,000 modelled jobs", "run MADE/jobs-2000.yaml", Seconds(15), 500 * mebibyte},
    {"read, a million lines of sacct", "inspect jobs MADE/sacct.txt", {}, 320 * mebibyte},
    {"read, a profiler trace of 250 MB", "inspect kineto MADE/trace.json", {}, 440 * mebibyte},
    {"reconcile, 3 days of minutes for 1,024 GPUs", "reconcile MADE/site.yaml MADE/metrics-1"},
    {"reconcile, a month of minutes for 1,024 GPUs", "reconcile MADE/site.yaml MADE/metrics-10", {}, 500 * mebibyte},
    {"facility, an hour", "run llama3-70b --set jobs=[{duration:\t1h}]"},
    {"facility, a year of hours", "run llama3-70b --set jobs=[{duration:\t1year}]", Seconds(0.2)},
    {"layout, GPT-3 175B on 4,096 GPUs", "layout gpt3-175b", Seconds(5), {}, 8},
    {"sweep, 1,000 designs of 1,024 GPUs",
     "sweep llama3-70b --vary fabric.oversubscription=1..5 --vary cluster.node.nics=2,4,8,16 --vary "
     "cluster.power_cap=455..700:5W --out OUT",
     Seconds(60)},
    {"plan, 10,080 designs", "plan bench/plan-10000 --out OUT", Seconds(60)},
    {"operations, 100,000 jobs on 2,048 nodes", "run bench/million-jobs --set scheduler.arrivals.count=100k"},
    {"operations, a year of 1,000,000 jobs on 2,048 nodes", "run bench/million-jobs", Seconds(30), gibibyte},
    {"serving, 1,000,000 requests", "run serving --set jobs.0.requests.count=1M", Seconds(20)},
    {"serving, 30 days at 1,000 requests a second",
     "run serving --set cluster.nodes=128 --set jobs.0.requests.count=2592M --set jobs.0.requests.rate=1000/s",
     Seconds(20)},
    {"layout, a frontier for DeepSeek-V3 on 72 GPUs", "layout serving-deepseek --set cluster.nodes=18"},
};

Seconds seconds_of(const timeval& time) {
  return Seconds(static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec));
}

Measured measure(const std::string& program, const std::string& command) {
  std::vector<std::string> words;
  for (const std::string& word : core::split(command, ' ')) {
    if (word.starts_with("MADE/")) {
      std::ranges::copy(made_input(word.substr(5)), std::back_inserter(words));
    } else if (words.size() == 1 && words[0] != "inspect") {
      words.push_back(fmt::format(
          "{}/{}.yaml", word.starts_with("bench/") ? RACKTWIN_SOURCE "/tests" : core::catalog::data_folder(), word));
    } else {
      words.push_back(word);
    }
  }
  const std::string out = std::filesystem::temp_directory_path() / fmt::format("racktwin-bench-{}", getpid());
  std::ranges::replace(words, "OUT", out);
  words.insert(words.begin(), program);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&quiet, output, "/dev/null", O_WRONLY, 0);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawn(&child, arguments[0], &quiet, nullptr, arguments.data(), environ) != 0 ||
      wait4(child, &status, 0, &usage) < 0 || status != 0) {
    throw std::runtime_error("failed: " + core::join(words, " "));
  }
  posix_spawn_file_actions_destroy(&quiet);
  const Seconds time(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  std::filesystem::remove_all(out);
  return {time, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
          Bytes(1024.0 * static_cast<double>(usage.ru_maxrss))};
}

Measured median_run(const std::string& program, const std::string& command) {
  std::vector<Measured> runs;
  runs.reserve(repeats);
  for (int i = 0; i < repeats && (i == 0 || runs[0].wall < once_above); ++i) runs.push_back(measure(program, command));
  std::ranges::sort(runs, {}, &Measured::wall);
  return runs[runs.size() / 2];
}

bool report(const Benchmark& benchmark) {
  const Measured own =
      median_run(std::filesystem::read_symlink("/proc/self/exe").replace_filename("racktwin"), benchmark.command);
  bool met = (benchmark.target == Seconds{} || own.wall <= benchmark.target) &&
             (benchmark.memory_target == Bytes{} || own.memory <= benchmark.memory_target);
  std::vector<std::string> targets;
  if (benchmark.target > Seconds{}) targets.push_back(core::spoken(benchmark.target));
  if (benchmark.memory_target > Bytes{}) targets.push_back(core::spoken(benchmark.memory_target));

  std::string time = core::spoken(own.wall);
  if (const char* baseline = std::getenv("RACKTWIN_BASELINE"); baseline != nullptr && benchmark.speedup_target > 0) {
    const Seconds before = median_run(baseline, benchmark.command).cpu;
    time +=
        fmt::format("; CPU {} against {}, {:.1f} times", core::spoken(own.cpu), core::spoken(before), before / own.cpu);
    targets.push_back(fmt::format("{} times", benchmark.speedup_target));
    met = met && before / own.cpu >= benchmark.speedup_target;
  }

  fmt::print("| {} | {} | {} | {}{} |\n", benchmark.name, time, core::spoken(own.memory), core::join(targets, ", "),
             met ? "" : " MISSED");
  std::fflush(stdout);
  return met;
}

}  // namespace
}  // namespace racktwin

int main(int argc, char** argv) {
  try {
    fmt::print("| Benchmark | Time | Peak memory | Target |\n|---|---|---|---|\n");
    bool all_met = true;
    for (const auto& benchmark : racktwin::benchmarks) {
      const bool chosen = argc == 1 || std::any_of(argv + 1, argv + argc, [&](const char* part) {
                            return racktwin::core::contains(benchmark.name, part);
                          });
      if (chosen) all_met = racktwin::report(benchmark) && all_met;
    }
    return all_met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
