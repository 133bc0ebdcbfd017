#pragma once

#include "plan/layout/launch_flags.hpp"
#include "workloads/serving/workers.hpp"

namespace racktwin::plan {

enum class ServingEngine { vllm, sglang, tensorrt_llm };
inline core::Names names(ServingEngine /*unused*/) { return {"vllm", "sglang", "tensorrt-llm"}; }

enum class WorkerRole { both, prefill, decode };

/// What follows `vllm serve`, `sglang.launch_server` or `trtllm-serve` and the checkpoint, for one worker.
[[nodiscard]] LaunchFlags serving_flags(const workloads::Workers& workers, WorkerRole role, ServingEngine engine);

}  // namespace racktwin::plan
