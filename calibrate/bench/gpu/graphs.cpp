#include "gpu/graphs.hpp"

#include <deque>

#include "gpu/gemm.hpp"
#include "gpu/kernels.hpp"

namespace racktwin::bench {
namespace {

constexpr int empty_kernels = 256;
constexpr int decoded_layers = 32;

/// Times the replay of what `enqueue` puts on the device's stream.
Timing time_as_graph(const Device& device, const std::function<void()>& enqueue, int parts, const StoppingRule& rule) {
  device.select();
  enqueue();  // A library loads its kernels at their first launch, which a capture does not allow.
  check(cudaStreamBeginCapture(device.stream(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
  enqueue();
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(device.stream(), &graph), "capturing a graph");
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> owned(graph, cudaGraphDestroy);

  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiateWithFlags(&ready, graph, 0), "preparing a graph");
  const std::unique_ptr<CUgraphExec_st, cudaError_t (*)(cudaGraphExec_t)> owned_ready(ready, cudaGraphExecDestroy);
  return repeat(rule, [&] {
    return device.time([&] { check(cudaGraphLaunch(ready, device.stream()), "launching a graph"); }) / parts;
  });
}

/// The four products of each layer of a model like Llama 3 8B, without attention.
bool measure_decode_step(const Device& device, Measurement& row, const StoppingRule& rule) {
  std::deque<Gemm> products;
  for (const auto& [outputs, inputs] : {std::pair{6144, 4096}, {4096, 4096}, {28672, 4096}, {4096, 14336}}) {
    if (!products.emplace_back(device, "fp16", Shape{row.shape.m, outputs, inputs}).is_supported()) return false;
  }
  const auto step = [&] {
    for (int layer = 0; layer < decoded_layers; ++layer) {
      for (const Gemm& product : products) product.enqueue();
    }
  };
  row.timing = time_as_graph(device, step, 1, rule);
  for (const Gemm& product : products) product.verify();
  return true;
}

}  // namespace

void add_graphs(Session& session, const Device& device) {
  session.add({"launch", "in-a-graph"}, [&device](Measurement& row, const StoppingRule& rule) {
    const auto launch_all = [&] {
      for (int i = 0; i < empty_kernels; ++i) launch_empty(device.stream());
    };
    row.timing = time_as_graph(device, launch_all, empty_kernels, rule);
    return true;
  });
  for (const int batch : {16, 64, 256}) {
    session.add(
        {"decode-step", "batch-" + std::to_string(batch), {batch}},
        [&device](Measurement& row, const StoppingRule& rule) { return measure_decode_step(device, row, rule); });
  }
}

}  // namespace racktwin::bench
