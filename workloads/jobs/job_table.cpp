#include "workloads/jobs/job_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/time_column.hpp"
#include "core/text.hpp"
#include "workloads/jobs/job_lengths.hpp"
#include "workloads/jobs/repeated_runs.hpp"

namespace racktwin::workloads {
namespace {

using core::count_of;
using Member = std::string JobColumns::*;

constexpr const char* sacct_command =
    "sacct --allusers --allocations --duplicates --parsable2 --starttime=now-90days "
    "--format=JobID,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,AllocTRES,NCPUS,NNodes";

/// Without spaces, punctuation, case or a unit or UTC at the end. The more exact come first.
const std::vector<std::pair<Member, core::Names>> usual_headers{
    {&JobColumns::id, {"jobid", "jobidraw", "id", "job", "jobnumber", "name", "jobname"}},
    {&JobColumns::submit,
     {"submit", "submittime", "submitted", "submittedtime", "submittedat", "submissiontime", "timesubmit", "arrival",
      "arrivaltime"}},
    {&JobColumns::eligible, {"eligible", "eligibletime", "timeeligible"}},
    {&JobColumns::start, {"start", "starttime", "started", "startedat", "timestart"}},
    {&JobColumns::end, {"end", "endtime", "ended", "endedat", "timeend", "finish", "finishtime"}},
    {&JobColumns::duration, {"elapsedraw", "elapsed", "duration", "runtime", "elapsedtime"}},
    {&JobColumns::limit,
     {"timelimit", "timelimitraw", "limit", "walltimelimit", "wallclockreq", "requestedtime", "reqwalltime"}},
    {&JobColumns::gpus,
     {"gpus", "numgpus", "numgpu", "gpunum", "ngpus", "gpucount", "numchips", "gpusreq", "alloctres", "allocgres",
      "reqtres", "reqgres"}},
    {&JobColumns::cpus,
     {"alloccpus", "ncpus", "cpus", "numcpus", "cpunum", "processors", "processorsreq", "cores", "reqcpus"}},
    {&JobColumns::nodes, {"nnodes", "allocnodes", "nodes", "numnodes", "nodenum", "nodesreq"}},
    {&JobColumns::tenant, {"tenant", "account", "vc", "project", "team", "group", "user"}},
    {&JobColumns::qos, {"qos"}},
    {&JobColumns::use, {"meangpuuse", "gpuuse", "gpuutil", "gpuutilization", "gpuutilisation", "meancpuuse", "cpuuse"}},
    {&JobColumns::priority, {}},
    {&JobColumns::pool, {}}};

std::string bare_header(const std::string& header) {
  return core::replace_all(core::replace_all(core::split_time_unit(header).first, " utc", ""), " ", "");
}

bool is_in_slurm_notation(const std::string& cell) {
  return cell.ends_with('K') || cell.ends_with('+') || core::contains(cell, "=") || core::contains(cell, ":");
}

/// Slurm shortens large counts, as in 2K. A list of trackable resources gives its GPUs.
std::optional<double> slurm_count(const std::string& cell) {
  if (core::is_missing(cell)) return 0;
  if (cell.ends_with('K') && core::to_number(cell.substr(0, cell.size() - 1)))
    return 1024 * *core::to_number(cell.substr(0, cell.size() - 1));
  if (!is_in_slurm_notation(cell)) return core::to_number(cell);
  double typed = 0;
  for (const auto& part : core::split(core::lower(cell), ',')) {
    if (!part.starts_with('g')) continue;
    const auto count = core::to_number(part.substr(part.find_last_of("=:") + 1));
    if (part.starts_with("gres/gpu=")) return count;
    if (part.starts_with("gres/gpu:") || part.starts_with("gpu:")) typed += count.value_or(0);
  }
  return typed;
}

}  // namespace

class JobTableReader::Part {
 public:
  Part(core::Table& table, JobTableReader& whole)
      : table_(table), whole_(whole), source_(whole.source_), log_(whole.log_) {
    for (const auto& header : table.header.cells) bare_headers_.push_back(bare_header(header));
  }

  void read() {
    require_columns();
    const auto clock = core::read_moments(table_,
                                          {column(&JobColumns::submit), column(&JobColumns::start),
                                           column(&JobColumns::end), column(&JobColumns::eligible)},
                                          source_.time_unit, source_.date_order, log_.assumptions);
    const auto &submits = clock.columns[0], &starts = clock.columns[1], &ends = clock.columns[2];
    auto durations = read_durations(table_, column(&JobColumns::duration), clock, log_.assumptions);
    for (std::size_t i = 0; i < durations.size(); ++i) {
      if (!durations[i] && starts[i] && ends[i]) durations[i] = *ends[i] - *starts[i];
    }
    const auto limits = read_limits(table_, column(&JobColumns::limit), durations, log_.assumptions);

    const int id = column(&JobColumns::id), priority = column(&JobColumns::priority);
    const std::array counts{counts_of(&JobColumns::gpus), counts_of(&JobColumns::cpus), counts_of(&JobColumns::nodes)};
    const std::array labels{column(&JobColumns::tenant), column(&JobColumns::qos), column(&JobColumns::pool)};
    const auto priorities = table_.numbers(priority);
    const bool has_starts = column(&JobColumns::start) >= 0, has_ends = column(&JobColumns::end) >= 0;
    if (clock.are_dates) log_.start = core::Instant{};
    const bool has_slurm_ids = id >= 0 && bare_headers_[id].starts_with("jobid");
    std::string step_start;  // sacct lists the steps of job 7 after it, as 7.batch and 7.0.
    const std::vector<float> uses = shares_of_use();
    for (std::size_t i = 0; i < table_.rows.size(); ++i) {
      const core::Row& row = table_.rows[i];
      const auto& duration = durations[i];
      const bool is_step = has_slurm_ids && !step_start.empty() && row.at(id).starts_with(step_start);
      if (!is_step) step_start = row.at(id) + ".";
      // Slurm's database gives a job that never started the time 0.
      const bool started = !has_starts || (starts[i] && submits[i] && *starts[i] > *submits[i] - year);
      const char* fault = is_step                  ? "job steps"
                          : !submits[i]            ? "without a submit time"
                          : !started               ? "that never started"
                          : !duration              ? "without a duration"
                          : *duration < Seconds{}  ? "that end before they start"
                          : *duration > 100 * year ? "that last over 100 years"
                                                   : nullptr;
      if (fault != nullptr) {
        ++log_.skipped[fault];
        continue;
      }
      whole_.unended_.push_back(has_ends && !ends[i]);
      const Seconds free_at = std::max(
          *submits[i], std::min(clock.columns[3][i].value_or(*submits[i]), starts[i].value_or(Seconds(HUGE_VAL))));
      log_.jobs.push_back({id >= 0 ? row.at(id) : std::to_string(log_.jobs.size() + 1), free_at, *duration,
                           std::max(Seconds{}, limits[i].value_or(Seconds{})),
                           starts[i] ? std::optional(std::max(Seconds{}, *starts[i] - free_at)) : std::nullopt,
                           counts[0][i], counts[1][i], counts[2][i],
                           static_cast<float>(std::clamp(priorities[i].value_or(0), -1e30, 1e30)),
                           label(row.at(labels[0])), label(row.at(labels[1])), label(row.at(labels[2])), uses[i]});
    }

    whole_.tells_jobs_apart_ = whole_.tells_jobs_apart_ && tells_jobs_apart(id);
  }

 private:
  /// A column with any number past 1.5 is in percent.
  std::vector<float> shares_of_use() {
    const int at = column(&JobColumns::use);
    const bool has_percent_sign = at >= 0 && (table_.take_unit(at) == "%" || core::contains(table_.header.at(at), "%"));
    const auto numbers = table_.numbers(at);
    const bool is_in_percent =
        has_percent_sign || std::ranges::any_of(numbers, [](const auto& use) { return use > 1.5; });
    std::vector<float> shares;
    shares.reserve(numbers.size());
    for (const auto& use : numbers)
      shares.push_back(use ? static_cast<float>(std::clamp(*use / (is_in_percent ? 100 : 1), 0.0, 1.0)) : 1);
    return shares;
  }

  /// Many jobs share a name, or the start of an ID that sacct cut off.
  [[nodiscard]] bool tells_jobs_apart(int id) const {
    if (id < 0 || core::contains(bare_headers_[id], "name")) return false;
    return std::ranges::none_of(
        table_.rows, [&](const core::Row& row) { return core::is_missing(row.at(id)) || row.at(id).ends_with('+'); });
  }

  [[nodiscard]] int column(Member member) const {
    if (const std::string& named = source_.columns.*member; !named.empty()) return table_.column(named);
    for (const auto& name : std::ranges::find(usual_headers, member, &std::pair<Member, core::Names>::first)->second) {
      const auto found = std::ranges::find(bare_headers_, name);
      if (found != bare_headers_.end()) return static_cast<int>(found - bare_headers_.begin());
    }
    return -1;
  }

  void require_columns() const {
    const auto has = [&](Member member) { return column(member) >= 0; };
    const char* missing = !has(&JobColumns::submit) ? "submit"
                          : !has(&JobColumns::duration) && !(has(&JobColumns::start) && has(&JobColumns::end))
                              ? "duration"
                          : !has(&JobColumns::gpus) && !has(&JobColumns::cpus) && !has(&JobColumns::nodes) ? "gpus"
                                                                                                           : nullptr;
    if (missing == nullptr) return;
    throw core::InputError(
        {table_.file, table_.header.line},
        log_.format == "sacct"
            ? fmt::format("lacks the times or sizes that a replay needs; get them with: {}", sacct_command)
            : fmt::format("no column is recognised as `{0}`; name one, as in job_log: {{file: FILE, columns: {{{0}: "
                          "HEADER}}}}. From Slurm, use: {1}",
                          missing, sacct_command));
  }

  [[nodiscard]] std::vector<int> counts_of(Member member) const {
    const int at = column(member);
    const bool from_slurm =
        std::ranges::any_of(table_.rows, [&](const core::Row& row) { return is_in_slurm_notation(row.at(at)); });
    const auto numbers = from_slurm ? std::vector<std::optional<double>>{} : table_.counts(at);
    std::vector<int> counts;
    counts.reserve(table_.rows.size());
    for (const core::Row& row : table_.rows) {
      const std::string& cell = row.at(at);
      if (cell.ends_with('+'))
        throw core::InputError({table_.file, row.line},
                               fmt::format("'{}' is cut off; get whole fields with: {}", cell, sacct_command));
      const auto value = from_slurm ? slurm_count(cell) : numbers[counts.size()].value_or(0);
      // "1.000" could be one or a thousand.
      if (!value || *value < 0 || *value >= 1e9 || *value != std::floor(*value) ||
          (*value < 1000 && cell.ends_with(".000")))
        throw core::InputError(
            {table_.file, row.line},
            fmt::format("'{}' under '{}' is not a whole number; write it without a thousands mark or a fraction", cell,
                        table_.header.at(at)));
      counts.push_back(static_cast<int>(*value));
    }
    return counts;
  }

  int label(const std::string& text) {
    if (text.empty()) return 0;
    const auto [found, is_new] = whole_.labels_.try_emplace(text, count_of(log_.labels));
    if (is_new) log_.labels.push_back(text);
    return found->second;
  }

  core::Table& table_;
  JobTableReader& whole_;
  const JobLogSource& source_;
  JobLog& log_;
  core::Names bare_headers_;
};

bool is_job_column(const std::string& header, const JobColumns& columns) {
  const std::string bare = bare_header(header);
  return !header.empty() && std::ranges::any_of(usual_headers, [&](const auto& usual) {
    const std::string& named = columns.*usual.first;
    return std::ranges::count(usual.second, bare) > 0 || (!named.empty() && bare_header(named) == bare);
  });
}

core::Table find_job_table(const std::string& text, const JobLogSource& source) {
  return core::table_under_header(text, source.file.absolute, [&](const core::Row& row) {
    return std::ranges::count_if(row.cells,
                                 [&](const std::string& cell) { return is_job_column(cell, source.columns); }) > 1;
  });
}

void JobTableReader::read(core::Table& table) {
  const std::size_t rows = table.rows.size();
  core::keep_rows(table, source_.rows);
  if (table.rows.size() < rows)
    log_.skipped["that job_log.rows does not pick"] += static_cast<int>(rows - table.rows.size());
  if (!table.rows.empty() || log_.jobs.empty()) Part(table, *this).read();
}

void JobTableReader::finish() {
  if (tells_jobs_apart_)
    merge_repeated_runs(log_, unended_, log_.format == "sacct" ? JobIds::one_for_a_task : JobIds::maybe_shared);

  std::set<std::string> said;
  std::erase_if(log_.assumptions, [&](const std::string& assumption) { return !said.insert(assumption).second; });
  if (const auto running = std::count(unended_.begin(), unended_.end(), true); running > 0)
    log_.assumptions.push_back(
        fmt::format("{} had not ended, and count with the time so far", core::counted(running, "job")));
}

}  // namespace racktwin::workloads
