#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "calibrate/validation/row_reader.hpp"
#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::calibrate {
namespace {

/// Sources do not say how many requests saturated their servers.
constexpr int saturating_requests = 3000;
constexpr int requests_a_client = 10;
constexpr int usual_prompt = 500;
constexpr int usual_rollout_prompt = 100;
/// Of lengths that are uniform from 80 to 100%.
constexpr const char* uniform_spread = "0.06";

/// Whole nodes of the GPU's usual kind, or a part of one. Returns a node's GPUs.
int set_gpus(RowReader& in) {
  const int gpus = in.cells.count(in.row, "gpus");
  in.set("cluster.node.gpu", in.needed("gpu"));
  in.set("failures", "none");
  const int in_a_node = std::min(gpus, sim::resolve_scenario(in.made.scenario).cluster.node.gpus);
  in.set("cluster.node.gpus", in_a_node);
  in.set("cluster.nodes", core::divide_up(gpus, in_a_node));
  in.set("jobs.0.gpus", gpus);
  in.set("jobs.0.model", in.needed("model"));
  return in_a_node;
}

void set_counts(RowReader& in, std::initializer_list<std::pair<const char*, const char*>> keys_and_columns) {
  for (const auto& [key, column] : keys_and_columns) {
    if (const auto count = in.cells.optional_count(in.row, column)) in.set(std::string("jobs.0.") + key, *count);
  }
}

void set_requests(RowReader& in) {
  in.set("jobs.0.requests.input_tokens", in.cells.optional_count(in.row, "input_len").value_or(usual_prompt));
  in.set("jobs.0.requests.output_tokens", in.cells.count(in.row, "output_len"));
  if (core::contains(in.text("notes"), "uniform")) in.set("jobs.0.requests.spread", uniform_spread);

  int count = saturating_requests;
  if (in.text("rate").empty()) {
    const int clients = in.cells.count(in.row, "concurrency");
    in.set("jobs.0.requests.clients", clients);
    count = requests_a_client * clients;
  } else {
    in.set("jobs.0.requests.rate", fmt::format("{}/s", in.cells.positive(in.row, "rate")));
  }
  in.set("jobs.0.requests.count", in.cells.optional_count(in.row, "requests").value_or(count));
}

/// A checkpoint whose experts alone are narrow is served as it is stored. Prefill workers are one node each.
void set_deployment(RowReader& in) {
  const int in_a_node = set_gpus(in);
  in.set("jobs.0.kind", "serving");
  in.set("jobs.0.software.preset", in.needed("software"));
  const auto stored = core::from_catalog<workloads::Model>("models", in.needed("model")).quantized;
  if (!stored || !stored->experts_only) in.set_if_given("jobs.0.precision", "precision");
  in.set_if_given("jobs.0.cache_precision", "cache_precision");

  set_counts(in, {{"parallelism.tensor", "tp"},
                  {"parallelism.pipeline", "pp"},
                  {"parallelism.expert", "ep"},
                  {"parallelism.attention_data", "attention_dp"},
                  {"software.serving.max_tokens", "max_batch_tokens"},
                  {"max_batch", "max_batch"},
                  {"speculative.tokens", "speculative"},
                  {"prefill.gpus", "prefill_gpus"}});
  if (!in.text("prefill_gpus").empty()) {
    const bool has_experts = in.cells.optional_count(in.row, "ep") > 1;
    for (const std::string& axis : has_experts ? core::Names{"attention_data", "expert"} : core::Names{"tensor"})
      in.set("jobs.0.prefill.parallelism." + axis, in_a_node);
  }
  set_requests(in);
}

/// Only a GPU's draw hardly depends on the prompt, so without its length nothing else is scored.
void read_deployed(RowReader& in, const char* column, const char* name, const char* figure) {
  in.is_empty = in.text(column).empty() || (in.text("input_len").empty() && std::string(column) != "gpu_watts");
  if (in.is_empty) return;

  set_deployment(in);
  in.made.source += std::string(", ") + name;
  in.made.measured = in.cells.positive(in.row, column);
  in.made.predict = figure_of_job(figure);
}

}  // namespace

std::function<Predicted(const sim::Scenario&)> figure_of_job(const std::string& key) {
  return [key](const sim::Scenario& scenario) {
    const core::Json job = sim::summarise(scenario, sim::run_campaign(scenario, false))["jobs"].at(0);
    const core::Json::json_pointer place("/" + core::replace_all(key, ".", "/"));
    if (!job.contains(place) || !job[place].is_number())
      throw core::ValueError(
          fmt::format("the first job has no figure '{}'; name a number that `run --json` gives it", key));
    return Predicted{job[place].get<double>(), job["fits_memory"] == true};
  };
}

void read_served(RowReader& in) {
  const int tensor = in.cells.count(in.row, "tp");
  in.set("cluster.node", in.needed("gpu"));
  in.set("cluster.nodes", core::divide_up(tensor, 8));
  in.set("jobs.0.kind", "serving");
  for (const std::string key : {"model", "software", "precision"}) in.set("jobs.0." + key, in.needed(key));
  in.set("jobs.0.gpus", tensor);
  in.set("jobs.0.parallelism.tensor", tensor);
  in.set("jobs.0.requests.count", in.cells.optional_count(in.row, "batch").value_or(saturating_requests));
  in.set("jobs.0.requests.input_tokens", in.cells.count(in.row, "input_len"));
  in.set("jobs.0.requests.output_tokens", in.cells.count(in.row, "output_len"));

  const bool is_latency = !in.text("latency_s").empty();
  in.made.measured = in.cells.positive(in.row, is_latency ? "latency_s" : "output_tokens_per_s");
  in.made.predict = figure_of_job(is_latency ? "step_time_s" : "output_tokens_per_s");
}

void read_next_token(RowReader& in) { read_deployed(in, "tpot_s", "between tokens", "next_token_s.mean"); }
void read_first_token(RowReader& in) { read_deployed(in, "ttft_s", "first token", "first_token_s.mean"); }
void read_served_tokens(RowReader& in) {
  read_deployed(in, "output_tokens_per_s", "throughput", "output_tokens_per_s");
}
void read_served_watts(RowReader& in) { read_deployed(in, "gpu_watts", "watts", "gpu_mean_w"); }

void read_rollout(RowReader& in) {
  set_gpus(in);
  in.set("jobs.0.kind", "rl");
  in.set("jobs.0.steps", 5);
  in.set("jobs.0.rollout.input_tokens", usual_rollout_prompt);
  in.set_if_given("jobs.0.algorithm", "algorithm");
  in.set_if_given("jobs.0.software", "train_backend");
  in.set_if_given("jobs.0.precision", "train_precision");
  in.set_if_given("jobs.0.rollout.software", "gen_engine");
  in.set_if_given("jobs.0.rollout.precision", "gen_precision");

  set_counts(in, {{"parallelism.tensor", "train_tp"},
                  {"parallelism.context", "train_cp"},
                  {"parallelism.expert", "train_ep"},
                  {"parallelism.pipeline", "train_pp"},
                  {"batch.global", "train_global_batch"},
                  {"rollout.prompts", "prompts"},
                  {"rollout.samples", "samples_per_prompt"},
                  {"rollout.output_tokens", "mean_response_len"},
                  {"rollout.max_tokens", "max_total_len"},
                  {"rollout.parallelism.tensor", "gen_tp"},
                  {"rollout.parallelism.pipeline", "gen_pp"}});
  if (core::lower(in.text("mode")) != "colocated") {
    set_counts(in, {{"rollout.gpus", "gen_gpus"}});
    in.set_if_given("jobs.0.rollout.staleness", "max_staleness_steps");
  }
  in.made.measured = in.cells.positive(in.row, "step_time_s");
  in.made.predict = figure_of_job("step_time_s");
}

}  // namespace racktwin::calibrate
