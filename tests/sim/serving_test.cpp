#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "serving_scenarios.hpp"
#include "workloads/serving/arrivals.hpp"

namespace racktwin::testing::serving {
namespace {

TEST_CASE("a lone request takes one pass for its prompt and one for each further token") {
  const Json job = served(ticking, {"round_trip=40 ms"});
  CHECK(at(job, "first_token_s.p50") == near(0.05));
  CHECK(at(job, "next_token_s.p99") == near(0.01));
  CHECK(at(job, "latency_s.p99") == near(0.15));
  CHECK(at(job, "output_tokens_per_s") == near(100));
  CHECK(at(served(ticking, {"requests.input_tokens=2500"}), "first_token_s.p50") == near(0.03));
}

TEST_CASE("a token takes the time to read the weights and the cache") {
  // Llama 3 8B reads 7,504,658,432 weights for a token, and 131,072 bytes for each token of context.
  const Overrides one{"cluster.node=ideal", "cluster.node.gpu.peak.bf16=1e9 TFLOP/s", "software=ideal",
                      "requests={count: 1, input_tokens: 10000, output_tokens: 2001}"};
  CHECK(at(served(chat, one), "next_token_s.p50") == near((2 * 7'504'658'432.0 + 11'000 * 131'072.0) / 2e12, 1e-3));
}

TEST_CASE("the batch's limit and the cache's room each make requests wait their turn") {
  CHECK(at(served(ticking, {"requests.count=8"}), "duration_s") == near(0.11));
  const Json by_limit = served(ticking, {"requests.count=8", "max_batch=2"});
  CHECK(at(by_limit, "duration_s") == near(0.44));
  CHECK(at(by_limit, "mean_batch") == near(2));
  CHECK(at(by_limit, "mean_queueing_s") == near(0.165));
  const Json by_room = served(ticking, {"requests.count=8", room_for(4 * 111)});
  CHECK(at(by_room, "kv_cache.capacity_tokens") == 444);
  CHECK(at(by_room, "duration_s") == near(0.22));
  CHECK_SAYS(by_room["bottleneck"], "KV cache");
  CHECK(served(ticking, {room_for(110)})["fits_memory"] == false);
}

TEST_CASE("a request joins a running batch at the next token") {
  const Folder folder;
  const Json job = served(replaying(folder, "time_ms,input_tokens,output_tokens\n0,10,100\n255,10,3\n"));
  // The first tokens take 10 and 15 ms, and the answers 1 s and 35 ms. Percentiles are linear between them.
  CHECK(at(job, "first_token_s.p99") == near(0.01495));
  CHECK(at(job, "latency_s.p50") == near(1.035 / 2));
  CHECK(at(job, "duration_s") == near(1));
  const std::string apart = replaying(folder, "arrival,input_tokens,output_tokens\n0,10,1\n8,10,1\n");
  CHECK(at(served(apart, {"requests.speedup=4"}), "duration_s") == near(2.01));
  CHECK(at(served(apart, {"requests.time_unit=min"}), "duration_s") == near(480.01));
  CHECK(at(served(apart, {"requests.duration=5 s"}), "requests") == 1);
}

TEST_CASE("one request at a time under Poisson arrivals waits as an M/D/1 queue does") {
  // The mean wait is rho / (2 (1 - rho)) services.
  const Json job = served(ticking, {"max_batch=1", "requests={count: 100000, rate: 60/s, output_tokens: 1}"});
  CHECK(at(job, "mean_queueing_s") == near(0.01 * 0.6 / (2 * 0.4), 0.04));
  CHECK(at(job, "busy_share") == near(0.6, 0.01));
}

TEST_CASE("without reservations more requests start, and the newest are evicted when the cache fills") {
  const Overrides tight{"requests={count: 8, input_tokens: 10, output_tokens: 100}", room_for(330)};
  const Json reserved = served(ticking, tight);
  Overrides eager = tight;
  eager.emplace_back("software.serving.reserves_output=false");
  const Json evicting = served(ticking, eager);
  CHECK(at(reserved, "kv_cache.evictions") == 0);
  CHECK(at(reserved, "first_token_s.p99") == near(2.01));
  CHECK(at(evicting, "kv_cache.evictions") > 0);
  CHECK(at(evicting, "first_token_s.p99") == near(0.01));
  CHECK(at(evicting, "kv_cache.peak_bytes") <= 331 * 512);
}

TEST_CASE("a cached prefix is not computed again, and a cached answer needs no pass") {
  const Overrides prompts{"max_batch=1",
                          "requests={count: 10, input_tokens: 3000, prefix_tokens: 2000, output_tokens: 1}"};
  CHECK(at(served(ticking, prompts), "kv_cache.prefix_hit_share") == near(9 * 2000 / 30000.0));
  CHECK(at(served(ticking, prompts), "duration_s") == near(0.03 + 9 * 0.01));
  CHECK(at(served(ticking, {prompts[0], prompts[1], "prefix_cache=false"}), "duration_s") == near(0.3));
  CHECK(at(served(ticking, {prompts[0], prompts[1], "requests.prefixes=1M"}), "kv_cache.prefix_hit_share") == 0);
  const Json repeated = served(ticking, {"response_cache=1", "requests={count: 10, rate: 1/h, distinct: 1}"});
  CHECK(at(repeated, "response_hit_share") == near(0.9));
  CHECK(at(repeated, "latency_s.p50") == 0);
}

TEST_CASE("a trace's blocks are shared up to where prompts part, and routing by prefix finds them") {
  const Folder folder;
  const std::string yaml =
      replaying(folder, R"({"timestamp": 0, "input_length": 1100, "output_length": 500, "hash_ids": [1, 2, 3]}
{"timestamp": 100, "input_length": 1100, "output_length": 1, "hash_ids": [1, 4, 5]})");
  CHECK(at(served(yaml), "kv_cache.prefix_hit_share") == near(512 / 2200.0));
  CHECK(at(served(yaml, {"requests.block_tokens=256"}), "kv_cache.prefix_hit_share") == near(256 / 2200.0));
  CHECK(at(served(yaml, {"cluster.nodes=2"}), "kv_cache.prefix_hit_share") == 0);
  CHECK(at(served(yaml, {"cluster.nodes=2", "routing=prefix"}), "kv_cache.prefix_hit_share") == near(512 / 2200.0));
}

TEST_CASE("a replica that was stopped makes its first request wait for the cold start") {
  const Folder folder;
  const std::string yaml = replaying(folder, "time_s,input_tokens,output_tokens\n0,10,1\n1000,10,1\n");
  const Json job = served(yaml, {"autoscale={min: 0, every: 10 s, cooldown: 60 s, cold_start: 5 s}"});
  CHECK(at(job, "first_token_s.p50") == near(5.01));
  CHECK(at(job, "replicas.cold_starts") == 2);
  // Last wanted at 10 s, it is stopped at the first decision more than a cooldown later.
  CHECK(at(job, "replicas.gpu_hours") * 3600 == near(80 + 5.01));
  CHECK(at(served(yaml, {"autoscale={min: 0}", "software.serving.start_time=7 s"}), "first_token_s.p50") ==
        near(7.01, 1e-3));
}

TEST_CASE("the autoscaler follows the load over its target") {
  // 100 requests a second of 1 s each are 100 in flight, by Little's law.
  const Overrides steady{"cluster.nodes=16", "requests={count: 60000, rate: 100/s, output_tokens: 100}",
                         "autoscale={target: 22, cold_start: 1 s}"};
  CHECK(at(served(ticking, steady), "replicas.peak") == 5);
  CHECK(at(served(ticking, {steady[0], steady[1], steady[2], "autoscale.min=9"}), "replicas.mean") == near(9));
}

TEST_CASE("daily arrivals follow their cosine, and lengths keep their mean") {
  const workloads::Arrivals arrivals{.duration = day,
                                     .rate = Frequency(1),
                                     .daily = workloads::DailyCycle{0.8, 6 * hour},
                                     .input_tokens = 1000,
                                     .output_tokens = 50,
                                     .spread = 0.5};
  const auto requests = workloads::make_requests(arrivals, 1).requests;
  double busy_half = 0;
  double tokens = 0;
  double squares = 0;
  for (const auto& request : requests) {
    busy_half += request.arrival < 12 * hour ? 1 : 0;
    tokens += request.input;
    squares += std::pow(request.input - 1000.0, 2);
  }
  const auto count = static_cast<double>(requests.size());
  CHECK(count == near(86400, 0.02));
  CHECK(busy_half / count == near(0.5 + 0.8 / std::numbers::pi, 0.01));
  CHECK(tokens / count == near(1000, 0.01));
  CHECK(std::sqrt(squares / count) == near(500, 0.03));
}

TEST_CASE("dynamic batching starts a batch when it is full or has waited long enough") {
  const std::string images =
      core::replace_all(core::replace_all(ticking, "{layers: 2, hidden: 64, heads: 2, vocab: 100}", "resnet50"),
                        ", input_tokens: 100, output_tokens: 11", "");
  CHECK(at(served(images, {"max_wait=7 ms"}), "latency_s.p50") == near(0.017, 1e-4));
  const Json job = served(images, {"max_wait=1 s", "max_batch=4", "requests.count=9"});
  CHECK(at(job, "latency_s.p50") == near(0.02, 1e-4));
  CHECK(at(job, "duration_s") == near(1.01, 1e-4));
  CHECK(!job.contains("output_tokens_per_s"));
  const Json encoder =
      served(core::replace_all(ticking, ", output_tokens: 11", ""), {"model.causal=false", "requests.count=30"});
  CHECK(at(encoder, "mean_batch") == near(10));
}

TEST_CASE("narrower formats and sparsity shrink the weights and the cache") {
  const double tables = 2 * 2 * 128'256 * 4096.0;
  const double layers = 8'030'261'248 - tables / 2;
  CHECK(at(served(chat), "weights_bytes") == near(tables + 2 * layers));
  CHECK(at(served(chat, {"precision=int8"}), "weights_bytes") == near(tables + layers));
  CHECK(at(served(chat, {"weight_precision=fp4"}), "weights_bytes") == near(tables + 4.5 / 8 * layers));
  CHECK(at(served(chat, {"sparsity=2:4"}), "weights_bytes") == near(tables + 1.125 * layers));
  CHECK(at(served(chat, {"cache_precision=fp8"}), "kv_cache.capacity_tokens") ==
        near(2 * at(served(chat), "kv_cache.capacity_tokens"), 1e-5));
  CHECK_SAYS(refusal(chat, {"jobs.0.precision=fp4"}), "h100-sxm-80gb has no fp4");
}

TEST_CASE("each serving setting moves the throughput the right way") {
  const double usual = at(served(chat), "output_tokens_per_s");
  for (const char* faster :
       {"precision=fp8", "weight_precision=int8", "sparsity=2:4", "gpus=2", "software.serving.cache_speed=2",
        "model.sliding_window=200", "software.serving.decode_speed=1"}) {
    INFO(faster);
    CHECK(at(served(chat, {faster}), "output_tokens_per_s") > usual);
  }
  for (const char* slower : {"software.serving.sequence_call=50 us", "software.serving.max_batch=8",
                             "cluster.power_cap=300 W", "software.serving.cache_share=0.1", "software=pytorch"}) {
    INFO(slower);
    CHECK(at(served(chat, {slower}), "output_tokens_per_s") < usual);
  }
  const auto split = [&](const std::string& setting) {
    return at(served(chat, {"gpus=8", "parallelism.tensor=8", "requests.count=1", setting}), "duration_s");
  };
  CHECK(split("software.serving.collective_latency=0.1") < split("software.serving.collective_latency=1"));
}

TEST_CASE("a token reads only the experts that it visits, and expert ranks wait for the busiest") {
  const Overrides one{"cluster.node={preset: ideal, gpus: 2}", "model=mixtral-8x7b", "software=ideal",
                      "requests={count: 1, input_tokens: 1, output_tokens: 2}"};
  CHECK(at(served(chat, one), "next_token_s.p50") == near(2 * (12'879'925'248.0 - 32000 * 4096) / 2e12, 2e-3));
  const Overrides split{"model=mixtral-8x7b", "gpus=2", "parallelism={tensor: 2, expert: 2}"};
  CHECK(at(served(chat, {split[0], split[1], split[2], "expert_imbalance=1.5"}), "duration_s") >
        at(served(chat, split), "duration_s"));
}

TEST_CASE("a model too large for its GPUs says what would fit, and a pipeline across nodes loads the fabric") {
  const Json result = run(chat, {"jobs.0.model=llama3-70b"});
  CHECK(result["feasible"] == false);
  CHECK_SAYS(result["warnings"].dump(), "It would fit with parallelism.tensor=2");
  const Json piped =
      run(chat, {"cluster.nodes=2", "jobs.0={model: llama3-405b, gpus: 16, parallelism: {tensor: 8, pipeline: 2}}"});
  CHECK(piped["feasible"] == true);
  // Each of eight links carries an eighth of every token's activations, but for each answer's last.
  CHECK(at(piped, "fabric.hot_links.0.load_bytes_per_s") * at(piped, "jobs.0.step_time_s") ==
        near(300.0 * 1099 * 16384 * 2 / 8));
}

TEST_CASE("the footprints of serving and training beside it sum to the run's") {
  const Json result = run(chat + "  - {model: gpt3-125m, gpus: 4, steps: 100}\n");
  CHECK(at(result, "jobs.1.wait_s") == 0);
  for (const auto& [own, all] : {std::pair{"energy_kwh", "energy.facility_kwh"},
                                 {"carbon_kg", "carbon.operational_kg"},
                                 {"cost", "cost.total"}}) {
    const std::string key = std::string(".footprint.") + own;
    CHECK(at(result, "jobs.0" + key) + at(result, "jobs.1" + key) == near(at(result, all)));
    CHECK(at(result["jobs"][0]["per_million_output_tokens"], own) == near(at(result, "jobs.0" + key) / 0.03));
  }
}

TEST_CASE("the facility meets a serving job's load when it comes") {
  const Folder folder;
  const std::string yaml =
      "{cluster: {}, facility: {cooling: {pue: 1}}, jobs: [{kind: serving, model: llama3-8b, gpus: 1}]}";
  // All but a trace of the work is in the first quarter of an hour, which alone has any carbon.
  const Json result = run(
      yaml, {"jobs.0.requests.trace=" +
                 folder.write("trace.csv", "time_s,input_tokens,output_tokens\n0,10,30000\n3600,1,1\n"),
             "facility.grid.carbon=" +
                 folder.write("grid.csv",
                              "time,gCO2/kWh\n2024-01-01T00:00Z,1000\n2024-01-01T00:15Z,0\n2024-01-01T02:00Z,0\n")});
  const double idle_kw = at(run(yaml, {"jobs=[{kind: serving, model: llama3-8b, gpus: 1, requests: {count: 2, rate: "
                                       "1/day, input_tokens: 1, output_tokens: 1}}]"}),
                            "energy.peak_kw");
  const double work_kwh = at(result, "energy.facility_kwh") - idle_kw * at(result, "duration_s") / 3600;
  CHECK(at(result, "energy.peak_kw") - idle_kw == near(4 * work_kwh, 1e-3));
  CHECK(at(result, "carbon.operational_kg") - idle_kw / 4 == near(work_kwh, 1e-3));
  CHECK(at(result, "jobs.0.footprint.energy_kwh") == near(at(result, "energy.facility_kwh")));
}

TEST_CASE("a profile leaves a serving job its own default stack") {
  const Folder folder;
  const std::string profile =
      folder.write("p.yaml", "{profile_version: 1, software: {megatron: {step_overhead: 1 s}}}");
  CHECK(served(chat, {"cluster.calibration=" + profile}) == served(chat));
}

TEST_CASE("any load is served whole, within the cache, and the same each time") {
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    Overrides settings{fmt::format("seed={}", seed),
                       fmt::format("cluster.nodes={}", dice.among({2, 4})),
                       room_for(dice.between(4000, 20000)),
                       fmt::format("parallelism.pipeline={}", dice.between(1, 2)),
                       fmt::format("max_batch={}", dice.between(1, 64)),
                       fmt::format("software.serving.reserves_output={}", seed % 2 == 0),
                       fmt::format("model.sliding_window={}", dice.among({0, 0, 150})),
                       fmt::format("requests={{count: 400, rate: {}/s, input_tokens: 300, output_tokens: 80, spread: "
                                   "0.6, prefix_tokens: {}, prefixes: 5, distinct: 1000}}",
                                   dice.between(1, 300), dice.among({0, 200})),
                       fmt::format("response_cache={}", dice.among({0, 20})),
                       dice.among({"routing=prefix", "routing=least-loaded"})};
    if (seed % 3 == 0)
      settings.emplace_back("autoscale={min: 0, target: 2, every: 1 s, cooldown: 2 s, cold_start: 3 s}");
    INFO(core::join(settings, " "));
    const Json job = served(ticking, settings);
    CHECK(job == served(ticking, settings));
    CHECK(job["fits_memory"] == true);
    CHECK(at(job, "kv_cache.peak_bytes") <=
          at(job, "kv_cache.capacity_tokens") * 512 / at(job, "parallelism.pipeline") + 1024);
    CHECK(sum_of(job["step_breakdown_s"]) == near(at(job, "duration_s")));
    CHECK(at(job, "next_token_s.p50") >= 0.01 * (1 - 1e-6));
    CHECK(at(job, "first_token_s.mean") >= at(job, "mean_queueing_s"));
    CHECK(at(job, "latency_s.p99") <= at(job, "duration_s"));
    CHECK(at(job, "replicas.mean") >= at(job, "busy_share") * at(job, "replicas.limit") * (1 - 1e-6));
  }
}

TEST_CASE("a serving job's faults are named") {
  const auto said = [](const std::string& setting) { return refusal(chat, {"jobs.0." + setting}); };
  CHECK_SAYS(said("kind=training"), "add `kind: serving`");
  CHECK_SAYS(said("tokens=1B"), "tokens: has no effect");
  CHECK_SAYS(said("requests.duration=1 h"), "needs a rate");
  CHECK_SAYS(said("requests.prefix_tokens=1000"), "is part of input_tokens");
  CHECK_SAYS(said("requests.trace=nothing.csv"), "the trace says what arrives");
  CHECK_SAYS(said("parallelism.tensor=2"), "does not divide the job's 1 GPUs");
  CHECK_SAYS(said("autoscale.min=2"), "hold 1 replica");
  CHECK_SAYS(said("max_wait=1 ms"), "never waited for");
  CHECK_SAYS(said("requests.count=1B"), "past the limit");
  CHECK_SAYS(said("requests={count: 1M, input_tokens: 10M}"), "100 million passes");
  CHECK_SAYS(said("parallelism.zero=3"), "training only");
  CHECK_SAYS(said("software.serving.sequence_call=1000 years"), "serving them goes past the limit");
}

TEST_CASE("the published traces are served") {
  if (skips_without_shared_data()) return;
  const std::string yaml = "{cluster: {node: dgx-h200}, jobs: [{kind: serving, model: llama3-8b, precision: fp8}]}";
  const Json job =
      served(yaml, {"requests.trace=" + shared("data/requests/mooncake_conversation_trace.jsonl"), "routing=prefix"});
  CHECK(at(job, "requests") == 12031);
  CHECK(at(job, "output_tokens") == 4'122'048);
  CHECK(at(job, "kv_cache.prefix_hit_share") > 0.1);
}

}  // namespace
}  // namespace racktwin::testing::serving
