#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "workloads/launch/launch.hpp"
#include "workloads/launch/shell_words.hpp"

namespace racktwin::workloads {
namespace {

/// A script's flags, which remembers those that were asked for.
class Flags {
 public:
  Flags(const ShellScript& script, std::string file) : file_(std::move(file)) {
    for (auto word = script.words.begin(); word != script.words.end(); ++word) {
      if (!word->text.starts_with("--")) continue;
      const auto equals = word->text.find('=');
      const std::string name = core::replace_all(word->text.substr(2, equals - 2), "_", "-");
      const bool value_follows = word + 1 != script.words.end() && !(word + 1)->text.starts_with("--");
      given_[name] = {equals != std::string::npos ? word->text.substr(equals + 1)
                      : value_follows             ? (word + 1)->text
                                                  : "",
                      word->line};
    }
  }

  bool has(const std::string& name) {
    asked_.insert(name);
    return given_.contains(name);
  }

  std::string text(const std::string& name) { return has(name) ? given_.at(name).text : ""; }

  std::int64_t count(const std::string& name, std::int64_t absent = 0) {
    if (!has(name)) return absent;
    try {
      return core::parse_count(text(name));
    } catch (const core::ValueError&) {
      throw core::InputError(
          {file_, given_.at(name).line},
          fmt::format("--{} is '{}', which is not a number without running the script; write the number there", name,
                      text(name)));
    }
  }

  /// A node count often comes from the scheduler, so one that cannot be worked out is just unknown.
  int count_if_known(const std::string& name) {
    return static_cast<int>(std::clamp(core::to_number(text(name)).value_or(0), 0.0, 1e6));
  }

  [[nodiscard]] std::vector<std::string> never_asked() const {
    std::vector<std::string> names;
    for (const auto& [name, word] : given_) {
      if (!asked_.contains(name)) names.push_back("--" + name);
    }
    return names;
  }

 private:
  std::string file_;
  std::map<std::string, ShellWord> given_;
  std::set<std::string> asked_;
};

void copy_counts(Flags& flags, Launch& launch, std::initializer_list<std::pair<const char*, const char*>> keys) {
  for (const auto& [flag, key] : keys) {
    if (flags.has(flag)) launch.set(key, std::to_string(flags.count(flag)));
  }
}

void read_model(Flags& flags, Launch& launch) {
  copy_counts(flags, launch,
              {{"num-layers", "model.layers"},
               {"hidden-size", "model.hidden"},
               {"ffn-hidden-size", "model.ffn_hidden"},
               {"num-attention-heads", "model.heads"},
               {"kv-channels", "model.head_dim"},
               {"vocab-size", "model.vocab"},
               {"padded-vocab-size", "model.vocab"},
               {"num-experts", "model.experts"},
               {"moe-ffn-hidden-size", "model.expert_ffn_hidden"}});
  if (flags.has("group-query-attention"))
    launch.set("model.kv_heads", std::to_string(flags.count("num-query-groups", 1)));
  if (flags.has("num-experts")) launch.set("model.top_k", std::to_string(flags.count("moe-router-topk", 2)));
  if (const auto expert = flags.count("moe-ffn-hidden-size");
      expert > 0 && flags.has("moe-shared-expert-intermediate-size")) {
    launch.set("model.shared_experts", std::to_string(flags.count("moe-shared-expert-intermediate-size") / expert));
  }
  if (flags.has("swiglu") && !flags.has("ffn-hidden-size"))
    launch.set("model.ffn_hidden", std::to_string(flags.count("hidden-size") / 24 * 64));
  if (launch.job.nearest("model").find("vocab") == nullptr) {
    launch.set("model.vocab", "50304");
    launch.assumed.emplace_back("model.vocab is GPT-2's, since the script leaves it to the tokenizer");
  }
  const bool biases = !flags.has("disable-bias-linear");
  for (const auto& [key, on] : {std::pair{"gated_mlp", flags.has("swiglu")},
                                {"tied_embeddings", !flags.has("untie-embeddings-and-output-weights")},
                                {"linear_bias", biases},
                                {"qkv_bias", flags.has("add-qkv-bias") || biases},
                                {"norm_bias", flags.text("normalization") != "RMSNorm"},
                                {"qk_norm", flags.has("qk-layernorm")}}) {
    if (on) launch.set(std::string("model.") + key, "true");
  }
  const std::string positions = flags.text("position-embedding-type");
  if ((positions.empty() || positions == "learned_absolute") && !flags.has("use-rotary-position-embeddings")) {
    copy_counts(flags, launch, {{"max-position-embeddings", "model.positions"}});
  }
}

void read_layout(Flags& flags, Launch& launch) {
  copy_counts(flags, launch,
              {{"tensor-model-parallel-size", "parallelism.tensor"},
               {"pipeline-model-parallel-size", "parallelism.pipeline"},
               {"context-parallel-size", "parallelism.context"},
               {"expert-model-parallel-size", "parallelism.expert"},
               {"num-virtual-stages-per-pipeline-rank", "parallelism.virtual_stages"}});
  if (flags.has("num-experts"))
    launch.set("parallelism.expert_tensor", std::to_string(flags.count("expert-tensor-parallel-size",
                                                                       flags.count("tensor-model-parallel-size", 1))));
  if (const auto chunk = flags.count("num-layers-per-virtual-pipeline-stage"),
      stages = flags.count("pipeline-model-parallel-size", 1);
      chunk > 0 && stages > 0) {
    launch.set("parallelism.virtual_stages", std::to_string((flags.count("num-layers") + stages - 1) / stages / chunk));
  }
  const bool sharded = flags.has("use-torch-fsdp2") || flags.has("use-megatron-fsdp") || flags.has("use-custom-fsdp");
  launch.set("parallelism.zero",
             std::to_string(flags.count("zero-stage", flags.has("use-distributed-optimizer") && !sharded ? 1
                                                      : sharded                                          ? 3
                                                                                                         : 0)));
  if (flags.has("sequence-parallel")) launch.set("parallelism.sequence", "true");
  copy_counts(flags, launch,
              {{"global-batch-size", "batch.global"},
               {"micro-batch-size", "batch.micro"},
               {"seq-length", "batch.sequence_length"}});
}

void read_training(Flags& flags, Launch& launch) {
  const bool fp8 = flags.has("fp8-format") || flags.has("fp8-hybrid");
  const bool bf16 = flags.has("bf16");
  launch.set("precision", flags.has("fp16") && !fp8 ? "fp16" : fp8 ? "fp8" : bf16 ? "bf16" : "fp32");
  const std::string granularity = flags.text("recompute-granularity");
  if (granularity == "full" || flags.has("checkpoint-activations")) launch.set("recompute", "full");
  if (granularity == "selective" || flags.has("recompute-activations")) launch.set("recompute", "selective");
  const bool unfused = flags.text("attention-backend") == "unfused" || flags.text("transformer-impl") == "local";
  if (!flags.has("use-flash-attn") && unfused) launch.set("attention", "standard");
  launch.set("software", flags.has("deepspeed") ? "deepspeed" : "megatron");
  if (!flags.has("deepspeed")) {
    launch.set("software.overlap_gradients", flags.has("overlap-grad-reduce") ? "true" : "false");
    launch.set("software.overlap_parameters", flags.has("overlap-param-gather") ? "true" : "false");
    if (!flags.has("tp-comm-overlap")) launch.set("software.tensor_overlap", "0");
  }
  if (flags.has("train-iters")) {
    copy_counts(flags, launch, {{"train-iters", "steps"}});
  } else if (flags.has("train-samples")) {
    launch.set("tokens", fmt::format("{:.0f}", static_cast<double>(flags.count("train-samples")) *
                                                   static_cast<double>(flags.count("seq-length", 2048))));
  }
}

}  // namespace

Launch parse_megatron(const std::string& text, const std::string& file) {
  ShellScript script;
  try {
    script = read_shell(text);
  } catch (const core::ValueError& error) {
    throw core::InputError({file}, error.what());
  }
  Flags flags(script, file);
  for (const char* needed : {"num-layers", "hidden-size", "num-attention-heads"}) {
    if (!flags.has(needed))
      throw core::InputError(
          {file}, fmt::format("has no --{}; give a Megatron-LM launch script or a torchtitan TOML file", needed));
  }
  Launch launch;
  if (script.first_branch > 0)
    launch.assumed.push_back(
        fmt::format("no branch of the script was taken: where several set a variable, as on line {}, the last counts",
                    script.first_branch));
  read_model(flags, launch);
  read_layout(flags, launch);
  read_training(flags, launch);
  launch.nodes = std::max(flags.count_if_known("nnodes"), flags.count_if_known("nodes"));
  launch.gpus_per_node = std::max(flags.count_if_known("nproc-per-node"), flags.count_if_known("gpus-per-node"));
  launch.ignored = flags.never_asked();
  return launch;
}

}  // namespace racktwin::workloads
