#include "sim/result/confidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/spoken.hpp"

namespace racktwin::sim {
namespace {

struct Validation {
  std::string name;
  double low = 1;
  double high = 1;
  core::Names gpus;
  core::Names software;
  core::Names precisions;
  std::vector<double> job_gpus;
  std::vector<double> hidden;
  std::vector<double> sequence_length;
};

void declare(core::Settings& settings, Validation& validation) {
  settings.add("name", validation.name, "");
  settings.add("low", validation.low, "The 5th percentile of measured over predicted time.").required();
  settings.add("high", validation.high, "The 95th.").required();
  settings.add("gpus", validation.gpus, "Those that the measured runs used.");
  settings.add("software", validation.software, "Likewise.");
  settings.add("precisions", validation.precisions, "Likewise.");
  settings.add("job_gpus", validation.job_gpus, "The least and the most.").required();
  settings.add("hidden", validation.hidden, "Likewise.").required();
  settings.add("sequence_length", validation.sequence_length, "Likewise.").required();
}

}  // namespace

Confidence confidence_in(const Job& job, const topology::Cluster& cluster) {
  static const auto known = core::from_catalog<Validation>("validation", "step-time");
  Confidence confidence{known.low, known.high};
  if (!job.model) return confidence;
  auto& outside = confidence.extrapolations;
  const auto among = [&](const core::Names& seen, const std::string& what, const std::string& name) {
    if (std::ranges::find(seen, name) == seen.end()) outside.push_back(what + " " + name);
  };
  const auto within = [&](const std::vector<double>& range, const char* what, int value) {
    if (value >= range.front() && value <= range.back()) return;
    outside.push_back(
        fmt::format("{} {} (measured: {} to {})", what, core::grouped(value), range.front(), range.back()));
  };
  const workloads::Training& training = job.training;
  among(known.gpus, "the GPU", cluster.node.gpu.name);
  among(known.software, "the stack", training.software.name);
  among(known.precisions, "the precision", core::name_of(training.precision));
  within(known.job_gpus, "a GPU count of", training.gpus);
  within(known.hidden, "a hidden size of", training.model.hidden);
  within(known.sequence_length, "a sequence length of", training.batch.sequence_length);
  if (training.lora) outside.emplace_back("LoRA");
  if (training.model.latent) outside.emplace_back("latent attention");
  if (training.parallelism.pipeline > 1 && training.parallelism.schedule >= workloads::Schedule::gpipe) {
    outside.push_back("the schedule " + core::name_of(training.parallelism.schedule));
  }
  return confidence;
}

}  // namespace racktwin::sim
