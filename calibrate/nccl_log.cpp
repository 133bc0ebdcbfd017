#include "calibrate/nccl_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/json.hpp"
#include "core/tables/lines.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

using core::contains;
using workloads::Collective;
using Words = std::vector<std::string>;

/// Without srun's "12: ", mpirun's "[1,0]<stdout>:" and the comment's "#".
Words content_of(std::string line) {
  // mpirun also tags a row anew after each flush inside it.
  for (auto tag = line.find("<stdout>:"); tag != std::string::npos; tag = line.find("<stdout>:", tag)) {
    const auto start = line.rfind('[', tag) == std::string::npos ? 0 : line.rfind('[', tag);
    line.replace(start, tag + 9 - start, " ");
    tag = start;
  }
  Words words = core::words(core::lower(line));
  if (!words.empty() && words.front().ends_with(':')) {
    const std::string label = words.front();
    std::erase(words, label);
  }
  if (!words.empty() && words.front() == "#") words.erase(words.begin());
  return words;
}

std::optional<Collective> op_named_in(const std::string& text) {
  const std::string plain = core::replace_all(core::replace_all(core::lower(text), "_", ""), "-", "");
  for (const Collective op :
       {Collective::all_reduce, Collective::all_gather, Collective::reduce_scatter, Collective::all_to_all,
        Collective::broadcast, Collective::sendrecv, Collective::reduce}) {
    if (contains(plain, core::replace_all(core::name_of(op), "_", ""))) return op;
  }
  return std::nullopt;
}

/// The other programs of nccl-tests. The bytes of an alltoallv differ from peer to peer.
std::string other_op_named_in(const std::string& text) {
  const std::string plain = core::replace_all(core::replace_all(core::lower(text), "_", ""), "-", "");
  for (const char* name : {"alltoallv", "hypercube", "bisection"}) {
    if (contains(plain, name)) return name;
  }
  for (const char* name : {"gather", "scatter"}) {
    if (contains(plain, name) && !op_named_in(plain)) return name;
  }
  return "";
}

bool is_whole(const std::string& word) {
  return word.size() < 16 && word.find_first_not_of("0123456789") == std::string::npos;
}

bool is_row(const Words& words) {
  return words.size() >= 6 && is_whole(words[0]) && is_whole(words[1]) &&
         std::ranges::any_of(Words{"float", "double", "half", "int", "uint", "bfloat", "f8", "fp8"},
                             [&](const auto& type) { return words[2].starts_with(type); });
}

/// The last lines of a run, where it found wrong values or fell short of the bandwidth asked for.
bool marks_a_failure(const Words& words) {
  return words.size() > 3 && words.back() == "failed" && (words[2] == "bounds" || words[2] == "bandwidth");
}

/// What the program printed beside the JSON of its -J option.
std::string as_printed_log(const std::string& text, const std::string& file) try {
  const core::Json run = core::parse_json(text, file);
  std::string log = "# " + run.at("args").at(0).get<std::string>() + "\n";
  for (const core::Json& device : run.at("config").value("devices", core::Json::array())) {
    log += fmt::format("# Rank {} Group {} on {} device 0 [] {}\n", device.at("rank").dump(), device.value("group", 0),
                       device.value("hostname", "host"), device.value("device_info", ""));
  }

  log += "# size count type redop root time algbw busbw #wrong\n";
  for (const core::Json& result : run.at("results")) {
    const core::Json& timed = result.at(result.contains("out_of_place") ? "out_of_place" : "in_place");
    const core::Json root = result.value("root", core::Json(-1));
    log +=
        fmt::format("{} {} {} {} {} {} {} {} {}\n", result.at("size").dump(), result.at("count").dump(),
                    result.value("type", "float"), result.value("redop", "none"),
                    root.is_string() ? root.get<std::string>() : root.dump(), timed.at("time").dump(),
                    timed.at("alg_bw").dump(), timed.at("bus_bw").dump(), timed.value("nwrong", core::Json(0)).dump());
  }
  return log;
} catch (const core::Json::exception&) {
  throw core::InputError({file}, "is JSON, but not what nccl-tests writes with -J; give that, or what it prints");
}

/// Gathers a log's lines into tables.
class LogReader {
 public:
  explicit LogReader(std::string path) : path_(std::move(path)) {}

  std::vector<NcclTable> read() && {
    std::string text = core::read_text(path_);
    if (core::trim(text).starts_with('{')) text = as_printed_log(text, path_);
    core::each_line(text, path_, [&](std::string_view line, int number) {
      const Words words = content_of(std::string(line));
      const auto program = std::ranges::find_if(words, [](const auto& word) { return contains(word, "_perf"); });
      if (is_row(words)) {
        if (table_.rows.empty()) table_.line = number;
        add_row(words, number);
      } else if (words.size() > 4 && words[0] == "size" && words[1] == "count") {
        close_table();
        header_ = words;
      } else if (words.size() > 3 && words[0] == "rank" && is_whole(words[1])) {
        close_table();
        add_rank(words, line);
      } else if (marks_a_failure(words)) {
        add_failure(number, fmt::format("the run is marked as failed ('{}')", core::join(words, " ")));
      } else if (program != words.end() && !contains(line, "concluded")) {
        close_table();
        const std::string name = program->substr(program->rfind('/') + 1);
        named_ = op_named_in(name);
        table_.other_op = other_op_named_in(name);
      }
    });
    close_table();
    if (tables_.empty())
      throw core::InputError({path_},
                             "has no result rows; give the output of an nccl-tests program such as all_reduce_perf");
    return std::move(tables_);
  }

 private:
  /// `Rank 0 Group 0 Pid 7 on node01 device 0 [0x1b] NVIDIA H100 80GB HBM3`
  void add_rank(const Words& words, std::string_view line) {
    highest_rank_ = std::max(highest_rank_, static_cast<int>(std::min(std::stoll(words[1]), 1LL << 24)));
    ranks_.insert(words[1]);
    if (const auto on = std::ranges::find(words, "on"); on + 1 < words.end()) hosts_.insert(*(on + 1));
    if (words[2] == "group") groups_.insert(words[3]);

    // nccl-tests cuts a long list short with "...", and other output may run into a line.
    const auto bus_end = line.find("] ", line.find(" device "));
    if (bus_end == std::string::npos || contains(line, "...") || contains(line, "NCCL")) return;
    table_.devices.emplace(core::trim(line.substr(bus_end + 2)));
  }

  /// It belongs to the last table that has rows.
  void add_failure(int line, const std::string& what) {
    NcclTable& table = table_.rows.empty() && !tables_.empty() ? tables_.back() : table_;
    if (!table.failure) table.failure = {{path_, line}, "", what};
  }

  /// How far after a row's first time its counts of wrong values stand. Old logs give the largest error there.
  [[nodiscard]] std::vector<std::size_t> check_offsets() const {
    const auto time = std::ranges::find_if(header_, [](const std::string& name) { return name.ends_with("time"); });
    if (time == header_.end()) return {3, 7};
    std::vector<std::size_t> offsets;
    for (auto name = time; name != header_.end(); ++name) {
      if (*name == "#wrong" || *name == "error") offsets.push_back(name - time);
    }
    return offsets;
  }

  /// The header can name a column that the rows leave blank, so each row is read by what its cells hold.
  void add_row(const Words& words, int line) {
    std::size_t at = 3;
    reduces_ = !core::to_number(words[at]) && words[at] != "none";
    if (!core::to_number(words[at])) ++at;
    const bool header_has_root =
        header_.empty() ? words[at] == "-1" : std::ranges::find(header_, "root") != header_.end();
    rooted_ = header_has_root && words[at] != "-1";
    if (header_has_root) ++at;
    const auto figure = [&](std::size_t i) {
      return i < words.size() ? core::to_number(core::replace_all(words[i], ",", ".")) : std::nullopt;
    };
    if (!figure(at) || !figure(at + 1) || !figure(at + 2) || *figure(at) < 1e-3 || *figure(at) > 1e12) {
      throw core::ValueError(
          "this row is cut off or mixed with other output; remove it, or send NCCL's debug output to NCCL_DEBUG_FILE");
    }
    table_.rows.push_back({Bytes(std::stod(words[0])), *figure(at) * microsecond});
    for (const std::size_t offset : check_offsets()) {
      if (figure(at + offset) >= 1) add_failure(line, "the run gave wrong values");
    }
    if (*figure(at + 1) >= best_rate_)
      std::tie(best_rate_, bus_factor_) = std::pair(*figure(at + 1), *figure(at + 2) / std::max(*figure(at + 1), 1e-9));
  }

  /// An all-gather and an all-to-all look the same, so only a name tells them apart.
  [[nodiscard]] std::optional<Collective> inferred_op() const {
    if (rooted_) return reduces_ ? Collective::reduce : Collective::broadcast;
    if (bus_factor_ > 1.2) return Collective::all_reduce;
    const auto by_name = op_named_in(file_name());
    const bool name_reduces = by_name == Collective::all_reduce || by_name == Collective::reduce_scatter;
    if (by_name && (reduces_ || !name_reduces)) return by_name;
    return reduces_ && bus_factor_ > 0 && bus_factor_ < 0.99 ? std::optional(Collective::reduce_scatter) : std::nullopt;
  }

  /// A broadcast's two bandwidths are equal, and those of a gather or a scatter differ by (n - 1)/n.
  [[nodiscard]] std::string inferred_other_op() const {
    if (rooted_ && !reduces_ && best_rate_ > 0 && bus_factor_ < 1) return "gather or scatter";
    const std::string by_name = other_op_named_in(file_name());
    return rooted_ || reduces_ || by_name == "gather" || by_name == "scatter" ? "" : by_name;
  }

  [[nodiscard]] std::string file_name() const { return std::filesystem::path(path_).filename(); }

  void close_table() {
    if (table_.rows.empty()) return;
    if (!named_ && table_.other_op.empty()) table_.other_op = inferred_other_op();
    if (table_.other_op.empty()) table_.op = named_ ? named_ : inferred_op();
    table_.groups = std::max(1, core::count_of(groups_));
    const bool every_rank_listed = core::count_of(ranks_) == highest_rank_ + 1;
    // Without them the bus factor tells, as far as its two decimals allow.
    const double others = table_.op == Collective::all_reduce ? bus_factor_ / 2 : bus_factor_;
    const double implied = others > 0 && others < 1 - 1e-6 ? 1 / (1 - others) : 0;
    const bool implied_is_sharp = implied * implied * 0.01 < best_rate_ * 0.4;
    table_.gpus = implied > 0 && implied_is_sharp && !(every_rank_listed && std::abs(implied - highest_rank_ - 1) < 1)
                      ? static_cast<int>(std::lround(implied))
                  : every_rank_listed ? highest_rank_ + 1
                                      : 0;
    table_.nodes = every_rank_listed && table_.gpus == highest_rank_ + 1 ? core::count_of(hosts_) : 0;
    tables_.push_back(std::exchange(table_, {}));
    named_.reset();
    ranks_.clear();
    hosts_.clear();
    groups_.clear();
    highest_rank_ = -1;
    best_rate_ = bus_factor_ = 0;
  }

  std::string path_;
  std::vector<NcclTable> tables_;
  NcclTable table_;
  Words header_;
  std::optional<Collective> named_;
  std::set<std::string> ranks_;
  std::set<std::string> hosts_;
  std::set<std::string> groups_;
  int highest_rank_ = -1;
  bool reduces_ = false;
  bool rooted_ = false;
  double best_rate_ = 0;
  double bus_factor_ = 0;
};

}  // namespace

std::vector<NcclTable> read_nccl_log(const std::string& path) { return LogReader(path).read(); }

}  // namespace racktwin::calibrate
