#include <fmt/core.h>

#include <string>
#include <utility>

#include "serving_scenarios.hpp"

namespace racktwin::testing::serving {
namespace {

/// Two replicas, which sustain about 50 requests a second each.
const std::string standing_chat = R"(
cluster: {node: {preset: dgx-h100, gpus: 2}}
failures: none
jobs:
  - kind: serving
    model: llama3.2-3b
    requests: {duration: 2 days, rate: 1/s, input_tokens: 1000, output_tokens: 100, spread: 0.5, daily: {swing: 0.9}}
)";

TEST_CASE("windows of a daily load agree with the whole run") {
  const Json whole = run(standing_chat);
  const Json sampled = run(standing_chat, {"jobs.0.requests.sample=30000"});
  CHECK(!whole["jobs"][0].contains("sampled_requests"));
  CHECK(at(sampled, "jobs.0.sampled_requests") == near(30000, 0.03));
  CHECK(at(sampled, "jobs.0.requests") == near(2 * 86400));

  for (const char* key :
       {"duration_s", "jobs.0.output_tokens", "jobs.0.latency_s.mean", "jobs.0.first_token_s.p99",
        "jobs.0.next_token_s.p99", "jobs.0.busy_share", "energy.breakdown_kwh.gpus", "energy.peak_kw"}) {
    INFO(key);
    CHECK(at(sampled, key) == near(at(whole, key), 0.04));
  }
}

TEST_CASE("a month at a thousand requests a second is a sample, and counts them all") {
  const Json job =
      served(ticking, {"requests={count: 1e12, duration: 30 days, rate: 1000/s, input_tokens: 10, sample: 20000}"});
  CHECK(at(job, "requests") == near(30 * 86400e3));
  CHECK(at(job, "sampled_requests") < 21000);
  // Half a pass of waiting, and 11 passes of 10 ms.
  CHECK(at(job, "latency_s.mean") == near(0.115, 0.02));
}

TEST_CASE("an overload's wait grows for as long as the whole load lasts") {
  // One request at a time, for 0.11 s each. At twice that rate the one that comes at t waits for t.
  const Json job =
      served(ticking, {"max_batch=1", "requests={count: 1e9, duration: 10 h, rate: 18.1818/s, sample: 5000}"});
  CHECK(job["keeps_up"] == false);
  CHECK(at(job, "step_time_s") == near(20 * 3600, 0.01));
  CHECK(at(job, "latency_s.mean") == near(5 * 3600, 0.02));
  CHECK(at(job, "latency_s.p99") == near(9.9 * 3600, 0.02));
}

TEST_CASE("an autoscaler in a sample holds as many replicas as in the whole run") {
  const Overrides scaled{"jobs.0.autoscale={min: 1, target: 0.5, every: 10 min, cooldown: 10 min}"};
  Overrides sampled = scaled;
  sampled.emplace_back("jobs.0.requests.sample=50000");
  CHECK(at(run(standing_chat, sampled), "jobs.0.replicas.mean") ==
        near(at(run(standing_chat, scaled), "jobs.0.replicas.mean"), 0.08));
}

TEST_CASE("requests wait while their only replica restarts after a fault") {
  // Down for 100 s in each 1,000: a tenth of the requests wait for 50 s on average.
  const Json job = run(ticking, {"jobs.0.requests={count: 40000, rate: 10/s}", "cluster.node.host.mtbf=1000 s",
                                 "failures={restart: 100 s, spares: 5, repair: 1 s}"})["jobs"][0];
  CHECK(at(job, "latency_s.mean") == near(5.1, 0.06));
  CHECK(at(job, "latency_s.p99") == near(90, 0.05));
  CHECK(at(job, "latency_s.p50") < 0.2);
  CHECK(at(job, "retried_requests") > 0);
}

TEST_CASE("a GPU draws more as its batch grows, though it is never idle") {
  const auto draw = [](int clients) {
    return at(served(chat, {fmt::format("requests={{clients: {}, count: {}}}", clients, 4 * clients)}), "gpu_mean_w");
  };
  CHECK(draw(1) < 0.85 * 700);
  CHECK(draw(128) > 1.1 * draw(1));
  CHECK(draw(128) <= 700);
}

TEST_CASE("prefixes that the GPU has no room for are read back from the host or from storage") {
  // Twenty prefixes of 900 tokens, 460,800 bytes each, of which the GPU holds one.
  const Overrides crowded{room_for(1100),
                          "requests={clients: 1, count: 400, input_tokens: 1000, prefix_tokens: 900, prefixes: 20}"};
  const auto with = [&](const std::string& offload) {
    Overrides settings = crowded;
    settings.push_back("cache_offload=" + offload);
    return served(ticking, settings);
  };
  CHECK(at(served(ticking, crowded), "kv_cache.prefix_hit_share") < 0.1);
  CHECK(at(with("{host: 1 GB}"), "kv_cache.prefix_hit_share") == near(0.9 * 380 / 400));
  CHECK(at(with("{host: 4.7 MB}"), "kv_cache.prefix_hit_share") == near(0.45, 0.15));

  const Json stored = with("{storage: 1 GB, storage_bandwidth: 460.8 kB/s}");
  CHECK(at(stored, "kv_cache.offload_hit_share") > 0.75);
  CHECK(at(stored, "first_token_s.p50") == near(1.01));
}

TEST_CASE("vLLM's default limits follow the GPU, and written ones come first") {
  const auto limits = [](const std::string& node, const std::string& stack) {
    const auto serving =
        scenario_of(chat, {"cluster.node=" + node, "jobs.0.software=" + stack}).jobs[0].training().software.serving;
    return std::pair{serving.max_batch, serving.max_tokens};
  };
  CHECK(limits("dgx-h100", "vllm") == std::pair{1024, 8192});
  CHECK(limits("a100-sxm-80gb", "vllm") == std::pair{256, 2048});
  CHECK(limits("l40s", "{preset: vllm, serving: {max_tokens: 512}}") == std::pair{256, 512});
}

const std::string two_pools = R"(
cluster: {node: dgx-h200}
pools: [{name: front, cluster: {node: dgx-b200}}]
failures: none
jobs:
  - name: chat
    kind: serving
    model: llama3-8b
    prefill: {pool: front, gpus: 8}
    requests: {count: 400, rate: 20/s, input_tokens: 8000, output_tokens: 100}
)";

TEST_CASE("prefill workers in another pool run on its GPUs, and the job pays for both") {
  const Json result = run(two_pools);
  REQUIRE(result["jobs"].size() == 2);
  CHECK(result["jobs"][1]["name"] == "chat.prefill");
  CHECK(at(result, "jobs.1.duration_s") == near(at(result, "jobs.0.duration_s")));
  CHECK(at(result, "jobs.0.replicas.limit") == 8);
  CHECK(at(result, "jobs.1.busy_share") == near(at(result, "jobs.0.prefill.busy_share")));
  CHECK(at(result, "jobs.0.per_million_requests.cost") * 400 / 1e6 == near(at(result, "cost.total")));
  // 8,000 tokens of 131,072 bytes, through one NIC of 50 GB/s less its losses.
  CHECK(at(result, "jobs.0.prefill.mean_handover_s") == near(0.021 / 0.75, 0.15));

  const Json slower = run(two_pools, {"pools.0.cluster.node=dgx-a100"});
  CHECK(at(slower, "jobs.0.first_token_s.mean") > 2 * at(result, "jobs.0.first_token_s.mean"));
  CHECK(at(slower, "jobs.0.next_token_s.mean") == near(at(result, "jobs.0.next_token_s.mean"), 0.05));
}

TEST_CASE("a pool for prefill workers must exist, hold them and have their format") {
  CHECK_SAYS(refusal(two_pools, {"jobs.0.prefill.pool=back"}), "jobs.0.prefill.pool: is not among the pools");
  CHECK_SAYS(refusal(two_pools, {"jobs.0.prefill.gpus=16"}), "more than the 8 of that pool");
  CHECK_SAYS(refusal(two_pools, {"pools.0.cluster.node=dgx-a100", "jobs.0.precision=fp8"}), "has no fp8");
}

}  // namespace
}  // namespace racktwin::testing::serving
