#include "calibrate/telemetry/console_logs.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

#include "core/tables/lines.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

/// The number that follows `mark`, after any spaces.
std::optional<double> number_after(std::string_view line, std::string_view mark) {
  const auto at = line.find(mark);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view rest = core::trim(line.substr(at + mark.size()));
  double number = 0;
  return std::from_chars(rest.data(), rest.data() + rest.size(), number).ec == std::errc() ? std::optional(number)
                                                                                           : std::nullopt;
}

struct StepReport {
  double step = 0;
  std::optional<Seconds> length;
  std::optional<Seconds> clock;
};

/// tqdm redraws its bar many times on one line: ` 12%|##  | 120/1000 [05:00<36:40,  2.50s/it]`.
std::optional<StepReport> bar_report(std::string_view bar) {
  const bool is_slow = core::contains(bar, "s/it]");
  const auto times = bar.rfind('<');
  if ((!is_slow && !core::contains(bar, "it/s]")) || times == std::string::npos || bar.rfind('|') == std::string::npos)
    return std::nullopt;
  const auto step = number_after(bar.substr(bar.rfind('|')), "|");
  const auto rate = number_after(bar.substr(times), ",");
  if (!step || !(rate > 0)) return std::nullopt;
  return StepReport{*step, Seconds(is_slow ? *rate : 1 / *rate)};
}

/// `[titan] 2026-01-01 12:00:00,123 - root - INFO - step: 10  loss: ...`
std::optional<StepReport> titan_report(std::string_view line) {
  const auto step = number_after(line, "step:");
  const auto dash = line.find(" - ");
  constexpr std::size_t stamp_length = 23;
  if (!step || !core::contains(line, "loss:") || dash == std::string::npos || dash < stamp_length) return std::nullopt;
  const auto stamp = core::parse_stamp(std::string(line.substr(dash - stamp_length, 19)), core::DateOrder::day_first);
  const auto milliseconds = core::to_number(line.substr(dash - 3, 3));
  if (!stamp || !milliseconds) return std::nullopt;
  return StepReport{.step = *step, .clock = stamp->wall_clock + Seconds(*milliseconds / 1000)};
}

std::optional<StepReport> step_report(std::string_view line) {
  const auto milliseconds = number_after(line, "elapsed time per iteration (ms):");
  if (const auto step = number_after(line, "iteration "); milliseconds && step)
    return StepReport{*step, Seconds(*milliseconds / 1000)};
  const auto of_titan = titan_report(line);
  return of_titan ? of_titan : bar_report(line);
}

}  // namespace

void read_dmon(const std::string& text, const std::string& file, Telemetry& telemetry) {
  static const std::map<std::string, Gauge> fields{{"POWER", Gauge::gpu_power},
                                                   {"TOTEC", Gauge::counted_power},
                                                   {"PMLMT", Gauge::power_limit},
                                                   {"TMPTR", Gauge::temperature},
                                                   {"SMCLK", Gauge::clock}};
  const std::string host = std::filesystem::path(file).stem();
  core::Names header;
  std::map<std::string, int> rounds;
  core::each_line(text, file, [&](std::string_view line, int /*number*/) {
    core::Names words = core::words(line);
    const auto stamp = core::to_number(words.front());
    if (stamp) words.erase(words.begin());
    if (words.size() > 1 && words[0] == "#" && words[1] == "Entity") words.erase(words.begin());
    if (!words.empty() && words[0].ends_with("Entity")) header.assign(words.begin() + 1, words.end());
    if (words.size() != header.size() + 2 || words[0] != "GPU") return;

    if (!stamp)
      telemetry.assume(file + " has no times, so its rounds are taken to be a second apart, from the scenario's start");
    const Seconds time(stamp.value_or(rounds[words[1]]++));
    for (std::size_t column = 0; column < header.size(); ++column) {
      const auto field = fields.find(header[column]);
      if (field == fields.end()) continue;
      Channel& channel = telemetry.channel({field->second, host, words[1]});
      const double value = core::to_number(words[column + 2]).value_or(NAN);
      field->second == Gauge::counted_power ? channel.add_count(time, value / 1000) : channel.add(time, value);
    }
  });
}

bool read_training_log(const std::string& text, const std::string& file, Telemetry& telemetry) {
  const auto is_there = [&](const char* mark) { return core::contains(text, mark); };
  if (std::ranges::none_of(std::array{"elapsed time per iteration", "loss:", "s/it]", "it/s]"}, is_there)) return false;

  std::optional<StepReport> last;
  core::each_line(core::replace_all(text, "\r", "\n"), file, [&](std::string_view line, int /*number*/) {
    const auto report = step_report(line);
    // Other ranks repeat a step, and an evaluation's bar counts from 1 again.
    if (!report || (last && report->step <= last->step)) return;
    const auto before = std::exchange(last, report);
    if (!before || (!report->length && !before->clock)) return;
    const Seconds length =
        report->length ? *report->length : (*report->clock - *before->clock) / (report->step - before->step);
    telemetry.channel({Gauge::step_time}).add(Seconds(report->step), length.value());
  });
  return last.has_value();
}

}  // namespace racktwin::calibrate
