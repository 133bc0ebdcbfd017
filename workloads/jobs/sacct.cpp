#include "workloads/jobs/sacct.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "workloads/jobs/job_table.hpp"

namespace racktwin::workloads {
namespace {

using core::count_of;
using Cells = std::vector<std::string>;

/// What Open XDMoD has sites export, without a header.
constexpr const char* xdmod_format =
    "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End,Elapsed,ExitCode,State,"
    "NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName";

constexpr int most_stray_bars = 64;
constexpr std::size_t most_sacct_fields = 1000;

bool is_among(const std::string& header, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, core::lower(header)) != names.end();
}

bool starts_with_digit(const std::string& cell) {
  return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell.front())) != 0;
}

bool is_iso_time(const std::string& cell) { return cell.size() >= 19 && cell[4] == '-' && cell[10] == 'T'; }

/// Whether the cell can stand under this header.
bool suits(const std::string& header, const std::string& cell) {
  if (is_among(header, {"submit", "eligible", "start", "end"}))
    return is_iso_time(cell) || cell == "Unknown" || cell == "None" || core::to_number(cell) > 1e9;
  if (is_among(header, {"jobid", "jobidraw", "elapsedraw", "cputimeraw", "ncpus", "nnodes", "alloccpus"}))
    return starts_with_digit(cell);
  if (is_among(header, {"elapsed", "cputime", "exitcode", "suspended"}))
    return core::contains(cell, ":") && starts_with_digit(cell);
  if (is_among(header, {"alloctres", "reqtres"})) return cell.empty() || core::contains(cell, "=");
  return true;
}

/// sacct does not escape a bar inside a field. The surplus ones are given to the free-text fields, in the first way
/// that leaves every time, count and ID looking like one.
bool realign(const Cells& header, const Cells& cells, int column, int cell, std::set<std::pair<int, int>>& dead_ends,
             Cells& aligned) {
  if (column == count_of(header)) return cell == count_of(cells);
  if (!dead_ends.emplace(column, cell).second) return false;
  const bool is_free = is_among(header[column], {"jobname", "comment", "admincomment", "systemcomment", "constraints",
                                                 "submitline", "workdir", "extra", "container"});
  const int surplus = is_free ? count_of(cells) - cell - (count_of(header) - column) : 0;
  for (int taken = 1; taken <= 1 + surplus; ++taken) {
    aligned[column] = cells[cell];
    if (suits(header[column], cells[cell]) && realign(header, cells, column + 1, cell + taken, dead_ends, aligned))
      return true;
  }
  return false;
}

class SacctReader {
 public:
  SacctReader(const std::string& text, const JobLogSource& source, JobLog& log)
      : rest_(text), source_(source), log_(log) {}

  bool read(const TakeJobs& take) && {
    if (!find_header()) return false;
    core::Table table{.file = source_.file.absolute, .separator = '|', .header = {header_line_}};
    std::vector<int> kept;
    int id = -1;
    for (int column = 0; column < count_of(header_); ++column) {
      if (is_among(header_[column], {"jobid"}) || (id < 0 && is_among(header_[column], {"jobidraw"}))) id = column;
      const bool picks =
          core::plain_words(header_[column]) == core::plain_words(source_.rows.substr(0, source_.rows.find('=')));
      if (!is_job_column(header_[column], source_.columns) && !picks) continue;
      kept.push_back(column);
      table.header.cells.push_back(header_[column]);
    }
    std::string job;
    while (!rest_.empty()) {
      Cells cells = cells_of(next_line());
      if (cells.empty()) continue;
      if (id >= 0 && is_step(cells[id], job)) {
        ++log_.skipped["job steps"];
        continue;
      }
      if (id >= 0) job = cells[id];
      core::Row& row = table.rows.emplace_back(core::Row{line_});
      row.cells.reserve(kept.size());
      for (const int column : kept) row.cells.push_back(std::move(cells[column]));
      if (table.rows.size() < jobs_in_a_part) continue;
      take(table);
      table.rows.clear();
    }
    take(table);
    return true;
  }

 private:
  std::string_view next_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
    ++line_;
    return line;
  }

  /// A cut-off ID ends in `+`, which can hide a step's dot. It then repeats the start of its job's.
  static bool is_step(const std::string& id, const std::string& job) {
    return core::contains(id, ".") || (id.ends_with('+') && !job.ends_with('+') && id == job + "+");
  }

  bool find_header() {
    std::string_view above;
    while (!rest_.empty() && line_ < 50) {
      const std::string_view before = rest_;
      const std::string_view line = next_line();
      const Cells cells = core::split(line, '|');
      if (cells.size() > most_sacct_fields) return false;
      if (core::trim(line).starts_with("---") && line.find_first_not_of("- \r") == std::string::npos &&
          core::contains(core::lower(above), "jobid"))
        return take_widths(above, line);
      if (cells.size() > 1 && std::ranges::any_of(cells, [](const std::string& cell) {
            return is_among(cell, {"jobid", "jobidraw", "alloctres"});
          })) {
        header_ = cells;
        header_line_ = line_;
        return true;
      }
      if (cells.size() > 2 && (std::ranges::any_of(cells, is_iso_time) || !source_.format.empty())) {
        if (core::contains(above, "|")) return false;  // A table with headers of its own.
        rest_ = before;
        --line_;
        return assume_header(cells);
      }
      if (!core::trim(line).empty()) above = line;
    }
    return false;
  }

  bool take_widths(std::string_view names, std::string_view dashes) {
    for (auto start = dashes.find('-'); start != std::string::npos;
         start = dashes.find('-', start + widths_.back().second))
      widths_.emplace_back(start, std::min(dashes.find_first_not_of('-', start), dashes.size()) - start);
    header_line_ = line_ - 1;
    header_ = cut(names);
    return true;
  }

  bool assume_header(const Cells& first) {
    for (const auto& name : core::split(source_.format.empty() ? xdmod_format : source_.format, ','))
      header_.push_back(name.substr(0, name.find('%')));
    if (first.size() == header_.size() + 1 && first.back().empty()) header_.emplace_back();
    if (first.size() < header_.size() ||
        !std::ranges::equal(header_, Cells(first.begin(), first.begin() + count_of(header_)), suits)) {
      throw core::InputError({source_.file.absolute, line_ + 1},
                             source_.format.empty()
                                 ? "has no header; run sacct without --noheader, or give its --format as job_log.format"
                                 : "does not match job_log.format; list the fields as they were given to sacct");
    }
    if (source_.format.empty())
      log_.assumptions.emplace_back("the file has no header, and is read in the column order of Open XDMoD");
    return true;
  }

  [[nodiscard]] Cells cut(std::string_view line) const {
    Cells cells;
    for (const auto& [start, width] : widths_)
      cells.emplace_back(core::trim(line.substr(std::min(start, line.size()), width)));
    return cells;
  }

  /// Nothing for a line that holds no record.
  Cells cells_of(std::string_view line) {
    if (line.find_first_not_of("-| \t\r") == std::string::npos || line.starts_with("```")) return {};
    Cells cells = widths_.empty() ? core::split(line, '|') : cut(line);
    if (cells == header_) return {};
    if (std::ranges::count(cells, "Submit") > 0 && std::ranges::count(cells, "JobID") > 0) {
      throw core::InputError({source_.file.absolute, line_},
                             "an export with other fields starts here; give every export the same --format");
    }
    if (cells.size() == header_.size()) return cells;
    Cells aligned(header_.size());
    std::set<std::pair<int, int>> dead_ends;
    if (cells.size() > header_.size() && cells.size() <= header_.size() + most_stray_bars &&
        realign(header_, cells, 0, 0, dead_ends, aligned))
      return aligned;
    ++log_.skipped["that do not match the header"];
    return {};
  }

  std::string_view rest_;
  const JobLogSource& source_;
  JobLog& log_;
  int line_ = 0;
  int header_line_ = 0;
  Cells header_;
  std::vector<std::pair<std::size_t, std::size_t>> widths_;  // Of fixed-width output: each column's start and width.
};

}  // namespace

bool read_sacct(const std::string& text, const JobLogSource& source, JobLog& log, const TakeJobs& take) {
  log.jobs.reserve(std::ranges::count(text, '\n'));
  return SacctReader(text, source, log).read(take);
}

}  // namespace racktwin::workloads
