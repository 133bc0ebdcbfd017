#include "fuzz/readers.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "calibrate/evidence.hpp"
#include "calibrate/nccl_log.hpp"
#include "calibrate/telemetry/telemetry_file.hpp"
#include "plan/batch/axes.hpp"
#include "plan/batch/results_table.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/purchase/quotes.hpp"
#include "plan/report/report.hpp"
#include "power/grid_files.hpp"
#include "power/weather_files.hpp"
#include "topology/hall/rack_table.hpp"
#include "topology/import/import.hpp"
#include "topology/import/smi_topo.hpp"
#include "topology/shapes/host_list.hpp"
#include "workloads/jobs/fault_trace.hpp"
#include "workloads/launch/translate.hpp"
#include "workloads/model/hugging_face.hpp"
#include "workloads/serving/request_log.hpp"
#include "workloads/trace/replay.hpp"

namespace racktwin::testing {
namespace {

using Text = const std::string&;

constexpr const char* small_run = "{cluster: {nodes: 2}, jobs: [{model: gpt3-125m, batch: {global: 16}}]}";

const calibrate::Subject& small_subject() {
  static const core::Node document = core::parse_document(small_run, "run.yaml");
  static const calibrate::Subject subject{document, sim::resolve_scenario(document)};
  return subject;
}

void use_profile(Text /*unused*/, Text file) {
  core::Node document = small_subject().document;
  core::assign(document, "cluster.calibration=" + file);
  std::ignore = sim::resolve_scenario(document);
}

void import_topology(Text /*unused*/, Text file) {
  topology::FabricDesign design = small_subject().scenario.cluster.design;
  design.import = {file};
  std::ignore = topology::import_fabric({.nodes = 0, .nics = 2, .rate = 400 * gigabit_per_second}, design);
}

template <workloads::TraceFormat format>
void replay(Text /*unused*/, Text file) {
  const auto& gpu = small_subject().scenario.cluster.node.gpu;
  std::ignore = workloads::lower_trace(workloads::read_trace(file, format), 8, gpu, gpu);
}

void add_evidence(Text /*unused*/, Text file) {
  calibrate::Evidence evidence;
  calibrate::read_evidence(file, small_subject(), evidence);
}

/// A result folder whose summary is the input.
class StoredResult {
 public:
  explicit StoredResult(Text summary) {
    std::filesystem::create_directory(folder_);
    std::ofstream(folder_ / "summary.json") << summary;
    std::ofstream(folder_ / "scenario.yaml") << small_run;
  }
  StoredResult(const StoredResult&) = delete;
  StoredResult& operator=(const StoredResult&) = delete;
  ~StoredResult() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] plan::Design read() const { return plan::read_design(folder_); }

 private:
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / fmt::format("racktwin-fuzz-{}", getpid());
};

const std::map<std::string, void (*)(Text text, Text file), std::less<>> fuzzed_readers{
    {"scenario",
     [](Text text, Text file) {
       std::ignore = plan::resolve_for_check(plan::without_blocks(core::parse_document(text, file)));
     }},
    {"axis", [](Text text, Text) { std::ignore = plan::parse_axis(text); }},
    {"hosts", [](Text text, Text) { std::ignore = topology::expand_host_list(text); }},
    {"profile", use_profile},
    {"topology", import_topology},
    {"quotes", [](Text, Text file) { std::ignore = plan::read_quotes(file, {}); }},
    {"telemetry",
     [](Text text, Text file) {
       calibrate::Telemetry telemetry;
       calibrate::read_telemetry(text, file, {}, telemetry);
     }},
    {"racks", [](Text, Text file) { std::ignore = topology::read_rack_table(file); }},
    {"measurements", add_evidence},
    {"summary", [](Text text, Text) { std::ignore = plan::designs_report({{StoredResult(text).read()}}); }},
    {"results", [](Text text, Text) { std::ignore = plan::search_report("sweep", {}, text); }},
    {"row", [](Text text, Text) { std::ignore = plan::decode_row(text); }},
    {"space", [](Text, Text file) { std::ignore = plan::load_space(file); }},
    {"growth", [](Text, Text file) { std::ignore = plan::forecast_of({.history = {file}}); }},
    {"smi-topo", [](Text text, Text file) { std::ignore = topology::parse_smi_topology(text, file); }},
    {"megatron", [](Text text, Text file) { std::ignore = workloads::parse_megatron(text, file); }},
    {"megatron-log", [](Text text, Text file) { std::ignore = workloads::parse_megatron_log(text, file); }},
    {"nemo", [](Text text, Text file) { std::ignore = workloads::parse_nemo(text, file); }},
    {"torchtitan", [](Text text, Text file) { std::ignore = workloads::parse_torchtitan(text, file); }},
    {"chakra", replay<workloads::TraceFormat::chakra>},
    {"kineto", replay<workloads::TraceFormat::kineto>},
    {"model", [](Text, Text file) { std::ignore = workloads::read_hugging_face(file); }},
    {"jobs", [](Text, Text file) { std::ignore = workloads::read_job_log({{file}}); }},
    {"faults", [](Text, Text file) { std::ignore = workloads::read_fault_trace(file); }},
    {"requests", [](Text, Text file) { std::ignore = workloads::read_request_log(file); }},
    {"nccl-tests", [](Text, Text file) { std::ignore = calibrate::read_nccl_log(file); }},
    {"carbon", [](Text, Text file) { std::ignore = power::read_carbon({{file}}); }},
    {"price", [](Text, Text file) { std::ignore = power::read_prices({{file}}); }},
    {"weather", [](Text, Text file) { std::ignore = power::read_weather({{file}}); }}};

}  // namespace

void read_fuzzed(std::string_view input) {
  const auto line_end = input.find('\n');
  const auto reader = fuzzed_readers.find(input.substr(0, line_end));
  if (line_end == std::string::npos || reader == fuzzed_readers.end()) return;
  static const std::string file = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  const std::string text(input.substr(line_end + 1));
  std::ofstream(file, std::ios::binary) << text;
  try {
    reader->second(text, file);
  } catch (const core::InputError&) {
  } catch (const core::ValueError&) {
  }
}

}  // namespace racktwin::testing
