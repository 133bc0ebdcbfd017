#include "plan/layout/layout_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "plan/layout/launch_flags.hpp"
#include "workloads/training/layout_rules.hpp"

namespace racktwin::plan {
namespace {

using workloads::divisors;
using workloads::Recompute;

constexpr int largest_usual_micro = 64;
constexpr int most_usual_chunks = 32;
constexpr int shortest_context_part = 512;  // Tokens. Attention kernels starve on less.

/// The divisors of `whole` that were chosen, or else those up to `most`.
std::vector<int> parts_of(int whole, const std::vector<int>& chosen, int most) {
  auto parts = divisors(whole);
  std::erase_if(parts, [&](int part) { return chosen.empty() ? part > most : std::ranges::count(chosen, part) == 0; });
  return parts;
}

template <class T>
std::vector<T> chosen_or(std::vector<T> chosen, std::vector<T> usual) {
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen.empty() ? usual : chosen;
}

/// Two or three chunks shorten the bubble even where they are unequal.
std::vector<int> usual_chunks(int stage_layers) {
  std::vector<int> counts = core::sequence(std::min(stage_layers, most_usual_chunks), 1);
  std::erase_if(counts, [&](int count) { return count > 3 && stage_layers % count != 0; });
  return counts;
}

/// Of a layout's stages.
std::vector<int> valid_chunks(Layout layout, workloads::Training& job, const LayoutChoices& choices) {
  auto chunks = layout.pipeline == 1 ? std::vector{1}
                                     : chosen_or(choices.virtual_stages,
                                                 usual_chunks(core::divide_up(job.model.layers, layout.pipeline)));
  std::erase_if(chunks, [&](int count) {
    layout.virtual_stages = count;
    adopt(layout, job);
    return !workloads::split_conflicts(job).empty();
  });
  return chunks;
}

/// Flash attention leaves a dense model's selective recomputation nothing to drop.
std::vector<Recompute> usual_recomputes(const workloads::Training& job) {
  const bool selects = job.software.selective_by_operator || job.attention == workloads::AttentionKernel::standard ||
                       std::ranges::any_of(job.software.recompute_modules, [&](workloads::Module module) {
                         return module != workloads::Module::scores && workloads::has_module(job.model, module);
                       });
  if (selects) return {Recompute::none, Recompute::selective, Recompute::full};
  return {Recompute::none, Recompute::full};
}

/// The choices that leave the groups of ranks as they are.
void add_schedules(Layout layout, workloads::Training& job, const LayoutChoices& choices, std::vector<Layout>& found) {
  const int data = job.gpus / (layout.tensor * layout.context * layout.pipeline);
  if (*job.batch.global % data != 0) return;

  // One replica has nothing to shard, and under a pipeline ZeRO 3 does what ZeRO 1 does.
  const auto zeros = chosen_or(
      choices.zero, data * layout.context == 1 ? std::vector{1} : core::sequence(layout.pipeline > 1 ? 3 : 4));
  const auto chunks = valid_chunks(layout, job, choices);
  const auto recomputes = chosen_or(choices.recompute, usual_recomputes(job));
  const bool is_megatron = job.software.name == "megatron" || job.software.name == "nemo";
  const bool shards_as_torchtitan = choices.zero.empty() && job.software.name == "torchtitan";
  const auto can_run = [&] {
    if (!(job.teacher ? workloads::conflicts(job) : workloads::batch_conflicts(job)).empty()) return false;
    return (!shards_as_torchtitan || torchtitan_shards_so(job)) && (!is_megatron || !megatron_objection(job));
  };

  for (const int micro : parts_of(*job.batch.global / data, choices.micro, largest_usual_micro)) {
    for (const int virtual_stages : chunks) {
      // Megatron-LM and PyTorch interleave only whole rounds of one micro-batch for each stage.
      if (virtual_stages > 1 && *job.batch.global / data / micro % layout.pipeline != 0) continue;
      for (const Recompute recompute : recomputes) {
        for (const int zero : zeros) {
          std::tie(layout.micro, layout.virtual_stages, layout.recompute, layout.zero) =
              std::tie(micro, virtual_stages, recompute, zero);
          adopt(layout, job);
          if (can_run()) found.push_back(layout);
        }
      }
    }
  }
}

}  // namespace

void declare(core::Settings& settings, LayoutChoices& choices) {
  settings.add("tensor", choices.tensor, "Sizes to try.").positive().by_default("up to an NVLink domain");
  settings.add("pipeline", choices.pipeline, "Likewise.").positive().by_default("up to the layers");
  settings.add("virtual_stages", choices.virtual_stages, "Likewise.")
      .within(1, 1024)
      .by_default("2, 3, and up to 32 that divide a stage's layers");
  settings.add("context", choices.context, "Likewise.").positive().by_default("those that leave 512 tokens");
  settings.add("expert", choices.expert, "Likewise.").positive().by_default("those that divide the experts");
  settings.add("zero", choices.zero, "Likewise.").within(0, 3).by_default("all");
  settings.add("micro", choices.micro, "Likewise.").positive().by_default("up to 64");
  settings.add("recompute", choices.recompute, "Likewise.").by_default("all");
}

void adopt(const Layout& layout, workloads::Training& training) {
  auto& parallelism = training.parallelism;
  parallelism.tensor = layout.tensor;
  parallelism.pipeline = layout.pipeline;
  parallelism.virtual_stages = layout.virtual_stages;
  parallelism.context = layout.context;
  parallelism.expert = layout.expert;
  parallelism.zero = layout.zero;
  parallelism.sequence = layout.tensor > 1;
  training.batch.micro = layout.micro;
  training.recompute = layout.recompute;
  training.share_to_fit = 0;
}

std::vector<Layout> layouts_of(workloads::Training training, const LayoutChoices& choices, int widest_tensor) {
  const workloads::Model& model = training.model;
  const int length = training.batch.sequence_length;
  training.batch.global = training.global_batch();
  std::vector<Layout> found;
  for (const int tensor : parts_of(std::gcd(training.gpus, model.heads), choices.tensor, widest_tensor)) {
    for (const int context : parts_of(std::gcd(training.gpus / tensor, length), choices.context,
                                      std::max(1, length / shortest_context_part))) {
      for (const int pipeline : parts_of(training.gpus / tensor / context, choices.pipeline, model.layers)) {
        for (const int expert :
             parts_of(std::gcd(std::max(1, model.experts), training.gpus / pipeline), choices.expert, training.gpus))
          add_schedules({.tensor = tensor, .pipeline = pipeline, .context = context, .expert = expert}, training,
                        choices, found);
      }
    }
  }
  return found;
}

std::string describe(const Layout& layout) {
  core::Names parts;
  for (const auto& [axis, size] : {std::pair{"tensor", layout.tensor},
                                   {"context", layout.context},
                                   {"expert", layout.expert},
                                   {"pipeline", layout.pipeline}}) {
    if (size > 1) parts.push_back(fmt::format("{} {}", axis, size));
  }
  if (layout.virtual_stages > 1) parts.back() += fmt::format(" x {} virtual", layout.virtual_stages);
  parts.push_back(fmt::format("ZeRO {}, micro-batch {}", layout.zero, layout.micro));
  if (layout.recompute != Recompute::none) parts.push_back(core::name_of(layout.recompute) + " recomputation");
  return core::join(parts, ", ");
}

}  // namespace racktwin::plan
