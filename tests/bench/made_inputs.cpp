#include "made_inputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/calendar.hpp"
#include "core/random.hpp"

namespace racktwin {
namespace {

namespace fs = std::filesystem;

constexpr int new_year = 1767225600;

struct MadeFolder {
  MadeFolder() { fs::create_directories(path); }
  MadeFolder(const MadeFolder&) = delete;
  MadeFolder& operator=(const MadeFolder&) = delete;
  ~MadeFolder() { fs::remove_all(path); }

  fs::path path = fs::temp_directory_path() / fmt::format("racktwin-inputs-{}", getpid());
};

void write_jobs(std::ostream& out, int count) {
  out << "cluster: {nodes: 1024}\njobs:\n";
  for (int job = 0; job < count; ++job) {
    out << fmt::format("  - {{model: llama3-8b, gpus: {}, submit: {} min, steps: {}}}\n", 8 * (1 + core::hash(job) % 8),
                       job, 1000 + core::hash(job, 1) % 4000);
  }
}

void write_sacct(std::ostream& out) {
  const auto stamp = [](int time) { return core::to_iso(Seconds(new_year + time)).substr(0, 19); };
  out << "JobID|Account|Partition|QOS|Submit|Start|End|Elapsed|Timelimit|AllocTRES|NCPUS|NNodes\n";
  for (int job = 0; job < 1'000'000; ++job) {
    out << fmt::format(
        "{}|lab{}|gpu|normal|{}|{}|{}|01:00:00|04:00:00|billing=64,cpu=64,gres/gpu=8,mem=500G,node=1|64|1\n", job,
        job % 40, stamp(30 * job), stamp(30 * job + 60), stamp(30 * job + 3660));
  }
}

void write_trace(std::ostream& out) {
  constexpr int kernels = 400'000;
  out << R"({"deviceProperties":[{"name":"NVIDIA H100 80GB HBM3"}],"traceEvents":[)"
      << fmt::format(R"({{"ph":"X","cat":"user_annotation","name":"ProfilerStep#1","pid":1,"tid":1,"ts":0,"dur":{}}})",
                     20 * kernels + 20);
  for (int kernel = 0; kernel < kernels; ++kernel) {
    out << fmt::format(
        R"(,{{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":{0},"dur":5,"args":{{"External id":{1},"Input Dims":[[8192,4096],[4096,4096]],"Input type":["c10::BFloat16","c10::BFloat16"]}}}})"
        R"(,{{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":{0},"dur":2,"args":{{"External id":{1},"correlation":{1}}}}})"
        R"(,{{"ph":"X","cat":"kernel","name":"sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64","pid":0,"tid":7,"ts":{2},"dur":12,"args":{{"External id":{1},"stream":7,"correlation":{1},"grid":[132,1,1],"block":[384,1,1],"registers per thread":168}}}})",
        20 * kernel + 1, kernel, 20 * kernel + 6);
  }
  out << "]}";
}

/// Three days.
void write_reply(std::ostream& out, int part) {
  constexpr int minutes = 3 * 1440;
  out << R"({"status":"success","data":{"resultType":"matrix","result":[)";
  for (int gpu = 0; gpu < 1024; ++gpu) {
    out << fmt::format(
        R"({}{{"metric":{{"__name__":"DCGM_FI_DEV_POWER_USAGE","hostname":"n{}","gpu":"{}"}},"values":[)",
        gpu > 0 ? "," : "", gpu / 8, gpu % 8);
    for (int minute = 0; minute < minutes; ++minute)
      out << fmt::format(R"({}[{},"{}"])", minute > 0 ? "," : "", new_year + 60 * (part * minutes + minute),
                         580 + core::hash(gpu, minute) % 50);
    out << "]}";
  }
  out << "]}}";
}

}  // namespace

std::vector<std::string> made_input(const std::string& name) {
  static const MadeFolder folder;
  const auto number = [&] { return std::stoi(name.substr(name.find('-') + 1)); };
  const bool is_metrics = name.starts_with("metrics-");

  std::vector<std::string> paths;
  for (int part = 0; part < (is_metrics ? number() : 1); ++part) {
    const std::string& path =
        paths.emplace_back(folder.path / (is_metrics ? fmt::format("reply-{}.json", part) : name));
    if (fs::exists(path)) continue;
    std::ofstream out(path);
    if (is_metrics) write_reply(out, part);
    if (name.starts_with("jobs-")) write_jobs(out, number());
    if (name == "sacct.txt") write_sacct(out);
    if (name == "trace.json") write_trace(out);
    if (name == "site.yaml") out << "{cluster: {nodes: 128}, jobs: [{duration: 30 days}]}\n";
  }
  return paths;
}

}  // namespace racktwin
