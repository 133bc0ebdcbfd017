#include "workloads/jobs/job_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/files/file.hpp"
#include "core/spoken.hpp"
#include "core/tables/lines.hpp"
#include "core/text.hpp"
#include "workloads/jobs/job_table.hpp"
#include "workloads/jobs/sacct.hpp"
#include "workloads/jobs/sacct_json.hpp"
#include "workloads/jobs/swf.hpp"

namespace racktwin::workloads {

void declare(core::Settings& settings, JobColumns& columns) {
  settings.add("id", columns.id, "Each is a column's header. This one names the job.");
  settings.add("submit", columns.submit, "A date and time, or a number.");
  settings.add("eligible", columns.eligible, "When a held job was free to start. Its wait counts from then.");
  settings.add("start", columns.start, "Gives the recorded wait.");
  settings.add("end", columns.end, "With the start, stands in for a duration.");
  settings.add("duration", columns.duration, "Seconds, the unit in the header or the cell, or as Slurm writes it.");
  settings.add("limit", columns.limit, "The time asked for, which backfill plans with.");
  settings.add("gpus", columns.gpus, "In all.");
  settings.add("cpus", columns.cpus, "Likewise.");
  settings.add("nodes", columns.nodes, "Likewise.");
  settings.add("tenant", columns.tenant, "An account, group or user.");
  settings.add("qos", columns.qos, "A name in scheduler.qos.");
  settings.add("priority", columns.priority, "Read only if it is named here.");
  settings.add("pool", columns.pool, "Likewise: the pool that the job must run in, such as its partition.");
  settings.add("use", columns.use, "The mean use of its GPUs, as a share or in percent, which sets its draw.");
}

void declare(core::Settings& settings, JobLogSource& source) {
  settings.normalise = [](core::Node& node) {
    if (node.kind == core::Node::Kind::scalar) node.put("preset", node);
    if (const core::Node* named = node.find("preset")) node.put("file", *named);
    node.erase("preset");
  };
  settings.add("file", source.file, "sacct output, SWF or CSV.").required();
  settings.add("columns", source.columns, "For a table whose headers are not recognised.");
  settings.add("rows", source.rows, "Only those with this cell, as in Partition=gpu.");
  settings.add("format", source.format,
               "The --format of sacct output that has no header, as in JobID,Submit,Elapsed,AllocTRES.");
  settings.add("time_unit", source.time_unit, "Of submit, start and end times that are plain numbers, as in 1 ms.")
      .positive()
      .by_default("the header's, else seconds");
  settings.add("date_order", source.date_order, "For dates like 01/02/2024, where the file does not settle it.");
  settings.add("size", source.size,
               "What a job's GPU count is taken from. `auto` is GPUs if the log has any, else processors.");
  settings.add("load", source.load, "Above 1, the same jobs arrive this many times as fast.").within(1e-3, 1e3);
}

JobLog read_job_log(const JobLogSource& source) {
  const std::string& file = source.file.absolute;
  const std::string text = core::read_text(file, gibibyte);
  core::check_lines(text, file, most_logged_jobs);
  JobLog log;
  if (is_swf(text)) {
    log = parse_swf(text, file);
  } else {
    JobTableReader reader(source, log);
    const auto take = [&](core::Table& part) { reader.read(part); };
    log.format = "sacct";
    if (core::trim(text).starts_with('{')) {
      read_sacct_json(text, file, take);
    } else if (!read_sacct(text, source, log, take)) {
      log.format = "table";
      core::Table table = find_job_table(text, source);
      reader.read(table);
    }
    reader.finish();
  }
  if (log.jobs.empty())
    throw core::InputError(
        {file}, log.skipped.empty()
                    ? "holds no jobs; name a job log"
                    : fmt::format("holds no job that ran, only {}; give a longer log", describe_skipped(log)));
  if (!std::ranges::is_sorted(log.jobs, {}, &LoggedJob::submit))
    std::ranges::stable_sort(log.jobs, {}, &LoggedJob::submit);
  const Seconds first = log.jobs.front().submit;
  if (log.start) *log.start += first;
  for (LoggedJob& job : log.jobs) job.submit = (job.submit - first) / source.load;
  return log;
}

int size_jobs(JobLog& log, JobSize size, int gpus_per_node, int most) {
  if (size == JobSize::automatic) {
    const auto any = [&](int LoggedJob::*count) {
      return std::ranges::any_of(log.jobs, [&](const LoggedJob& job) { return job.*count > 0; });
    };
    size = any(&LoggedJob::gpus) ? JobSize::gpus : any(&LoggedJob::cpus) ? JobSize::cpus : JobSize::nodes;
    if (size != JobSize::gpus)
      log.assumptions.push_back(
          fmt::format("the log has no GPUs, so each {}; set size to choose",
                      size == JobSize::cpus ? "processor counts as one" : "job holds its nodes whole"));
  }
  for (LoggedJob& job : log.jobs)
    job.gpus = size == JobSize::gpus   ? job.gpus
               : size == JobSize::cpus ? job.cpus
                                       : std::min(job.nodes, most / gpus_per_node + 1) * gpus_per_node;
  const auto too_large = std::ranges::count_if(log.jobs, [&](const LoggedJob& job) { return job.gpus > most; });
  std::erase_if(log.jobs, [&](const LoggedJob& job) {
    if (job.gpus > 0 && job.gpus <= most) return false;
    ++log.skipped[job.gpus > 0 ? "larger than the cluster" : "without GPUs"];
    return true;
  });
  return static_cast<int>(too_large);
}

std::string describe_skipped(const JobLog& log) {
  core::Names parts;
  for (const auto& [reason, count] : log.skipped) parts.push_back(fmt::format("{} {}", core::grouped(count), reason));
  return core::join(parts, ", ");
}

}  // namespace racktwin::workloads
