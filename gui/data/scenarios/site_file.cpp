#include "gui/data/scenarios/site_file.hpp"

#include <QRegularExpression>
#include <vector>

namespace racktwin::gui {

std::optional<SiteFile> site_file_in(const QByteArray& start) {
  const QString text = QString::fromUtf8(start.left(1 << 13));
  const auto has = [&](const char* pattern) {
    return text.contains(
        QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption));
  };
  if (has(R"re(^(cluster|extends|version|name|plan):|^\{\s*cluster:|"cluster":\s*\{|\A[^\n]*(^|[,;\t])"?status"?[,;\t])re"))
    return std::nullopt;

  // The more telling marks come first.
  static const std::vector<std::pair<const char*, SiteFile>> marks{
      {R"(^(switchguid|vendid)=|^(Switch|Ca)\s+\d+\s+"|^(SW|CA)\s+\d+\s+\d+\s+0x)",
       {"ibnetdiscover", "an InfiniBand fabric", "fabric.import"}},
      {R"((Switch|Block)Name\s*=|^- topology:)", {"slurm-topology", "Slurm's topology", "fabric.import"}},
      {R"(GPU0\s+X\s)", {"smi-topo", "a node's topology", "cluster.node.topo"}},
      {R"("model_type")", {"model", "a model", "jobs.0.model"}},
      {R"("traceEvents"|"deviceProperties")", {"kineto", "a profiler trace", ""}},
      {R"(DCGM_FI_|"resultType"|#\s*Entity|power\.draw|per iteration|\[titan\]|s/it\]|it/s\]|ttft|first_token)",
       {"telemetry", "telemetry", ""}},
      {R"(submit|"submission"|^; (Version|Computer):)", {"jobs", "a log of jobs", "scheduler.job_log"}},
      {R"(ContextTokens|input_length|request tokens|input_tokens)",
       {"requests", "a log of requests", "jobs.0.requests.trace"}},
      {R"(^LOCATION,|temperature_2m|dry.?bulb)", {"weather", "weather", "facility.weather"}},
      {R"(carbon|co2|moer)", {"carbon", "a grid's carbon", "facility.grid.carbon"}},
      {R"(price|\blmp\b|\brrp\b)", {"price", "prices of electricity", "facility.grid.price"}},
      {R"(fault)", {"faults", "a log of faults", "failures.trace"}},
      {R"(power|\bk?W\b|_k?w\b|\bpue\b)", {"telemetry", "telemetry", ""}}};
  for (const auto& [pattern, file] : marks) {
    if (has(pattern)) return file;
  }
  return std::nullopt;
}

}  // namespace racktwin::gui
