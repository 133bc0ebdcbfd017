#include <fmt/core.h>

#include <string>

#include "testing.hpp"

namespace racktwin::testing {
namespace {

const std::string served_mixture =
    "{cluster: {node: dgx-h100}, jobs: [{name: chat, kind: serving, model: mixtral-8x7b, software: {serving: "
    "{max_batch: 64}}, "
    "requests: {count: 10, input_tokens: 2000, output_tokens: 200}}]}";

TEST_CASE("a serving frontier trades speed for throughput, and each point reruns to its figures") {
  const Folder folder;
  const Json found = shell("racktwin layout --json --top 100 " + folder.write("s.yaml", served_mixture)).json();
  REQUIRE(found["layouts"].size() > 3);

  double speed = 0;
  double throughput = 0;
  for (const Json& point : found["layouts"]) {
    CHECK(at(point, "next_token_s") > speed);
    CHECK(at(point, "output_tokens_per_s_per_gpu") > throughput);
    speed = at(point, "next_token_s");
    throughput = at(point, "output_tokens_per_s_per_gpu");

    const int clients = point["clients"];
    Overrides settings{"jobs.0.parallelism=" + point["parallelism"].dump(),
                       fmt::format("jobs.0.requests={{clients: {}, count: {}}}", clients, 5 * clients)};
    if (point.contains("prefill")) settings.push_back("jobs.0.prefill=" + point["prefill"].dump());
    const Json job = run(served_mixture, settings)["jobs"][0];
    CHECK(job["fits_memory"] == true);
    CHECK(at(job, "output_tokens_per_s") == near(8 * throughput));
    CHECK(at(job, "per_million_output_tokens.cost") == near(at(point, "per_million_output_tokens.cost")));
  }
}

TEST_CASE("a serving search can be narrowed, and says when nothing fits") {
  const Folder folder;
  const std::string command = "racktwin layout --json " + folder.write("s.yaml", served_mixture);
  const Json narrowed = shell(command + " --only tensor=4 --top 2").json();
  REQUIRE(narrowed["layouts"].size() == 2);
  CHECK(at(narrowed, "layouts.0.parallelism.tensor") == 4);
  CHECK(at(narrowed, "layouts.1.parallelism.tensor") == 4);
  CHECK_SAYS(shell(command + " --set jobs.0.gpus=1").json()["reason"], "no layout of chat");
}

const std::string open_fleet =
    "{cluster: {node: dgx-h100}, failures: none, jobs: [{name: chat, kind: serving, model: llama3-70b, precision: fp8, "
    "software: vllm, "
    "parallelism: auto, requests: {count: 1500, rate: 12/s, input_tokens: 1000, output_tokens: 200, spread: 0.5}}]}";

TEST_CASE("an automatic layout answers a job's requests no later than any plain one, and has its launch flags") {
  const Folder folder;
  const std::string file = folder.write("s.yaml", open_fleet);
  const Json chosen = shell("racktwin run --json " + file).json()["jobs"][0];
  for (const int tensor : {2, 4, 8}) {
    const Json plain = run(core::replace_all(open_fleet, "auto", fmt::format("{{tensor: {}}}", tensor)))["jobs"][0];
    CHECK(at(chosen, "latency_s.mean") <= at(plain, "latency_s.mean") * (1 + 1e-9));
  }

  const Json found = shell("racktwin layout --json --only tensor=4 " + file).json();
  CHECK_SAYS(found["flags"]["vllm"], "--tensor-parallel-size 4 --max-num-seqs 1024 --max-num-batched-tokens 8192");
  CHECK_SAYS(found["flags"]["sglang"], "--tp-size 4");
}

TEST_CASE("a plan that searches a fleet's layout needs fewer GPUs, and its saved design keeps the limit") {
  const Folder folder;
  const std::string command = "racktwin plan --json " +
                              folder.write("s.yaml", core::replace_all(open_fleet, "auto", "{tensor: 2}")) +
                              " --set 'plan={choices: {nodes: [1, 2, 4]}, limits: {next_token: 20 ms}}' --out ";
  const Json searched = shell(command + folder.path("a")).json();
  const Json written = shell(command + folder.path("b") + " --set plan.search_layouts=false").json();
  CHECK(at(searched, "within_limits") > at(written, "within_limits"));

  const std::string saved = folder.path("a/" + searched["front"][0]["scenario"].get<std::string>());
  CHECK(at(shell("racktwin run --json " + saved).json(), "jobs.0.next_token_s.p99") <= 0.02);
}

TEST_CASE("a large fleet's frontier is that of a slice of it, and a trace gives it its lengths") {
  const Folder folder;
  const auto best_point = [&](const std::string& yaml, const std::string& more) {
    return shell("racktwin layout --json --top 1 --only tensor=8 " + folder.write("s.yaml", yaml) + more)
        .json()["layouts"][0];
  };
  const Json slice = best_point(served_mixture, " --set cluster.nodes=8");
  const Json whole = best_point(served_mixture, " --set cluster.nodes=80");
  CHECK(at(whole, "clients") == 10 * at(slice, "clients"));
  CHECK(at(whole, "output_tokens_per_s_per_gpu") == near(at(slice, "output_tokens_per_s_per_gpu")));

  const std::string trace = folder.write("t.csv", "timestamp,input_tokens,output_tokens\n0,2000,200\n1,2000,200\n");
  const std::string replayed =
      core::replace_all(served_mixture, "count: 10, input_tokens: 2000, output_tokens: 200", "trace: " + trace);
  CHECK(best_point(replayed, "")["next_token_s"] == best_point(served_mixture, "")["next_token_s"]);
}

TEST_CASE("the best split of reinforcement learning reruns to its step, and no other is faster") {
  const std::string learner =
      "{cluster: {nodes: 3}, jobs: [{kind: rl, model: llama3.2-3b, batch: {global: 48}, steps: 1, rollout: {prompts: "
      "12, "
      "samples: 8, input_tokens: 100, output_tokens: 500, max_tokens: 2000, gpus: 8, staleness: 1}}]}";
  const Folder folder;
  const Json best = shell("racktwin layout --json " + folder.write("s.yaml", learner)).json()["layouts"][0];
  REQUIRE(best["rollout"].contains("gpus"));
  CHECK(step_time(learner, {"jobs.0.rollout=" + best["rollout"].dump()}) == near(at(best, "step_time_s")));
  for (const char* other : {"jobs.0.rollout.gpus=8", "jobs.0.rollout.gpus=16"})
    CHECK(step_time(learner, {other}) >= at(best, "step_time_s") * (1 - 1e-6));
}

}  // namespace
}  // namespace racktwin::testing
