#include "fuzz/readers.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include "calibrate/evidence.hpp"
#include "calibrate/nccl_log.hpp"
#include "plan/batch/axes.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/layout/auto_layout.hpp"
#include "power/grid_files.hpp"
#include "power/weather_files.hpp"
#include "topology/import/host_list.hpp"
#include "topology/import/ibnetdiscover.hpp"
#include "topology/import/slurm_topology.hpp"
#include "topology/import/smi_topo.hpp"
#include "workloads/hugging_face.hpp"
#include "workloads/jobs/fault_trace.hpp"
#include "workloads/launch/launch.hpp"
#include "workloads/serving/request_log.hpp"
#include "workloads/trace/chakra.hpp"
#include "workloads/trace/kineto.hpp"

namespace racktwin::testing {
namespace {

using Text = const std::string&;

const std::map<std::string, void (*)(Text text, Text file), std::less<>> fuzzed_readers{
    {"scenario",
     [](Text text, Text file) {
       std::ignore = plan::resolve_for_check(plan::without_blocks(core::parse_document(text, file)));
     }},
    {"axis", [](Text text, Text) { std::ignore = plan::parse_axis(text); }},
    {"hosts", [](Text text, Text) { std::ignore = topology::expand_host_list(text); }},
    {"ibnetdiscover", [](Text text, Text file) { std::ignore = topology::parse_ibnetdiscover(text, file); }},
    {"slurm-topology", [](Text text, Text file) { std::ignore = topology::parse_slurm_topology(text, file); }},
    {"smi-topo", [](Text text, Text file) { std::ignore = topology::parse_smi_topology(text, file); }},
    {"megatron", [](Text text, Text file) { std::ignore = workloads::parse_megatron(text, file); }},
    {"torchtitan", [](Text text, Text file) { std::ignore = workloads::parse_torchtitan(text, file); }},
    {"chakra", [](Text text, Text file) { std::ignore = workloads::parse_chakra(text, file); }},
    {"kineto", [](Text text, Text file) { std::ignore = workloads::parse_kineto(text, file, 0); }},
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
