// Measures the GPUs of this machine, or of all the processes that srun or mpirun started.
#include <memory>
#include <stdexcept>
#include <vector>

#include "gpu/collectives.hpp"
#include "gpu/gemm.hpp"
#include "gpu/graphs.hpp"
#include "gpu/memory.hpp"
#include "gpu/power.hpp"

namespace racktwin::bench {
namespace {

/// A lone process on a node takes all its GPUs, and one of several takes one.
std::vector<int> own_gpus(const Peers& peers) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    throw std::runtime_error(std::string("no NVIDIA GPU with a working driver was found (") +
                             cudaGetErrorString(status) +
                             "); run this on a GPU node, or use --host to measure the CPU");
  }
  if (peers.local_count > count && count > 1)
    throw std::runtime_error("this node has more tasks than GPUs; start one task for each node or each GPU");
  std::vector<int> indices;
  for (int index = 0; index < count; ++index) {
    if (peers.local_count == 1 || index == peers.local_rank % count) indices.push_back(index);
  }
  return indices;
}

void describe(Session& session, const Device& device) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "reading the driver's version");
  session.describe("target", "gpu");
  session.describe("device", device.properties.name);
  session.describe("multiprocessors", std::to_string(device.properties.multiProcessorCount));
  session.describe("memory_bytes", std::to_string(device.properties.totalGlobalMem));
  session.describe("cuda_driver", std::to_string(driver));
  session.describe("cublaslt", std::to_string(cublasLtGetVersion()));
}

void measure_gpus(const Options& options) {
  const Peers peers = Peers::from_environment();
  const std::vector<int> indices = own_gpus(peers);
  const auto telemetry = peers.rank == 0 ? std::make_unique<Telemetry>(pci_bus_id(indices.front())) : nullptr;
  const bool has_telemetry = telemetry && telemetry->works();
  const Measurement idle = has_telemetry && peers.count == 1 ? measure_idle_draw(*telemetry) : Measurement{};
  const std::deque<Device> devices(indices.begin(), indices.end());
  const Device& first = devices.front();

  Session session(options, peers.rank == 0);
  describe(session, first);
  if (has_telemetry) {
    session.describe("power_limit_w", std::to_string(telemetry->since({}).limit_watts));
    session.annotate = [&](Measurement& row, Telemetry::Moment began) {
      row.throttled = telemetry->since(began).throttled;
    };
  } else {
    session.skip("power and throttling", "nvidia-smi gave no readings");
  }
  // Every process must have the same tasks, since their number sets each one's time and all must stop together.
  if (peers.count > 1) {
    session.skip("one-GPU measurements", "several processes measure only collectives; run it alone for the rest");
  } else {
    if (has_telemetry) session.add(idle, [](Measurement& row, const StoppingRule&) { return row.timing.samples > 0; });
    add_gemms(session, first);
    add_kernel_probes(session, first);
    add_graphs(session, first);
    add_copies(session, devices);
    if (has_telemetry) add_busy_draws(session, first, *telemetry);
  }
#ifdef RACKTWIN_HAS_NCCL
  add_collectives(session, devices, peers, options, has_telemetry ? telemetry.get() : nullptr);
#else
  session.skip("collectives", "this program was built without NCCL");
#endif
  session.run();
}

}  // namespace
}  // namespace racktwin::bench

int main(int argc, char** argv) {
  using namespace racktwin::bench;
  return run_main(argc, argv, Duration(180), measure_gpus);
}
