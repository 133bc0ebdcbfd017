// Times the real window, offscreen at 1280x800. Arguments keep only the benchmarks whose names contain one of them.
#include <fmt/core.h>

#include <QDir>
#include <QElapsedTimer>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QWidget>
#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/files/file.hpp"
#include "core/random.hpp"
#include "core/settings/catalog.hpp"
#include "core/spoken.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"
#include "gui/data/wording.hpp"
#include "offscreen.hpp"

namespace racktwin::gui {
namespace {

constexpr int openings = 3;

struct GuiBenchmark {
  std::string name;
  QString view;
  QString canvas;                                   // Where the wheel is turned.
  std::function<QStringList(const QDir&)> prepare;  // Returns what to open.
  bool has_targets = true;
};

QString made_by(const QString& command, const QString& scenario, const QString& folder, const QStringList& options) {
  const Outcome outcome = run_racktwin(
      QStringList{command, qt(core::catalog::data_folder()) + "/" + scenario + ".yaml", "--out", folder} + options);
  if (!outcome.has_result()) throw std::runtime_error(outcome.errors.toStdString());
  return folder;
}

/// A real sweep's rows with all their columns, repeated with seeded noise on every figure.
QStringList large_sweep(const QDir& scratch) {
  const QString folder = made_by("sweep", "llama3-70b", scratch.filePath("sweep"),
                                 {"--vary", "cluster.nodes=64,128", "--vary", "cluster.power_cap=500W,700W"});
  const std::string file = folder.toStdString() + "/results.csv";
  const auto rows = core::parse_rows(core::read_text(file), ',');
  std::string table = core::csv_line(rows.front().cells);
  for (int row = 0; row < 10'000; ++row) {
    auto cells = rows[1 + row % (rows.size() - 1)].cells;
    for (std::size_t column = 2; column < cells.size(); ++column) {
      if (const auto number = core::to_number(cells[column]))
        cells[column] = fmt::format("{}", *number * (0.7 + 0.6 * core::uniform(row, column)));
    }
    table += core::csv_line(cells);
  }
  core::write_file(file, table);
  return {folder};
}

QStringList years(const QDir& scratch, const QStringList& climates) {
  QStringList folders;
  for (const QString& climate : climates)
    folders << made_by("run", "llama3-70b", scratch.filePath(climate),
                       {"--set", "jobs=[{duration: 1 year}]", "--set", "facility.weather=" + climate, "--set",
                        "facility.grid.price=time-of-use"});
  return folders;
}

/// Made-up records: each of 2,048 nodes runs one short job after another.
QStringList million_jobs(const QDir& scratch) {
  const QString folder =
      made_by("run", "llama3-405b", scratch.filePath("jobs"), {"--set", "jobs=[{duration: 1 year}]"});
  std::string jobs = "name,tenant,gpus,submit_s,start_s,end_s,wait_s,outcome\n";
  std::string stays = "job,start_s,end_s,nodes,gpus\n";
  std::string queue = "time_s,waiting_jobs,waiting_gpus,busy_gpus,down_gpus\n";
  for (int job = 0; job < 1'000'000; ++job) {
    const double start = job * 31.4;
    const double end = start + 2048 * 31.4 * core::uniform(job, 0);
    jobs += fmt::format("job-{0},team-{1},8,{2:.1f},{2:.1f},{3:.1f},0,completed\n", job, job % 5, start, end);
    stays += fmt::format("{},{:.1f},{:.1f},{},8\n", job, start, end, job % 2048);
    queue += fmt::format("{:.1f},{},0,{},0\n", start, job % 97, 8000 + job % 991);
  }
  for (const auto& [name, table] :
       {std::pair{"/jobs.csv", &jobs}, {"/allocations.csv", &stays}, {"/queue.csv", &queue}})
    core::write_file(folder.toStdString() + name, *table);
  return {folder};
}

Seconds timed(const std::function<void()>& action) {
  QElapsedTimer timer;
  timer.start();
  action();
  return Seconds(static_cast<double>(timer.nsecsElapsed()) * 1e-9);
}

/// The median time to open and first paint, and the slowest zoom level's median time to zoom and paint the window.
std::pair<Seconds, Seconds> measure_view(const GuiBenchmark& benchmark, const QStringList& paths) {
  constexpr int levels = 12;
  std::vector<Seconds> opens;
  std::array<std::vector<Seconds>, levels> redraws;
  for (int opening = 0; opening < openings; ++opening) {
    Offscreen gui;
    opens.push_back(timed([&] {
      gui.open(paths, benchmark.view);
      std::ignore = gui.window->grab();
    }));
    if (!gui.window->view().has_content()) throw std::runtime_error(benchmark.name + " did not open");
    auto& canvas = gui.the<QWidget>(benchmark.canvas);
    for (int level = 0; level < levels; ++level) {
      redraws.at(level).push_back(timed([&] {
        if (level > 0) Offscreen::turn_wheel(canvas, canvas.rect().center(), 1);
        std::ignore = gui.window->grab();
      }));
    }
  }
  const auto median = [](std::vector<Seconds> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  };
  Seconds slowest;
  for (const auto& level : redraws) slowest = std::max(slowest, median(level));
  return {median(opens), slowest};
}

bool run_benchmarks(const std::vector<std::string>& filters) {
  const std::vector<GuiBenchmark> benchmarks{
      {"window, fabric of 16,384 GPUs", "fabric", "fabric map",
       [](const QDir& in) { return QStringList{made_by("run", "llama3-405b", in.filePath("a"), {})}; }},
      {"window, fabric of 16,384 GPUs, ECMP", "fabric", "fabric map",
       [](const QDir& in) {
         return QStringList{made_by("run", "llama3-405b", in.filePath("a"), {"--set", "fabric.routing=ecmp"})};
       }},
      {"window, hall of 131,072 GPUs", "hall", "hall scrubber",
       [](const QDir& in) {
         return QStringList{made_by("run", "llama3-405b", in.filePath("a"),
                                    {"--set", "cluster.nodes=16384", "--set", "jobs.0.batch.global=16384"})};
       }},
      {"window, timeline of 16 stages", "timeline", "step timeline",
       [](const QDir& in) { return QStringList{made_by("run", "llama3-405b", in.filePath("a"), {})}; }},
      {"window, sweep of 10,000 rows", "sweep", "sweep scatter", large_sweep},
      {"window, a year of hours", "facility", "power plot", [](const QDir& in) { return years(in, {"phoenix"}); }},
      {"window, a year of hours for four designs", "facility", "power plot",
       [](const QDir& in) {
         return years(in, {"phoenix", "lulea", "dublin", "tokyo"});
       }},
      {"window, a million jobs", "operations", "jobs plot", million_jobs, false}};
  const Offscreen application;
  fmt::print("| Benchmark | Open | Slowest redraw | Target |\n|---|---|---|---|\n");
  bool all_met = true;
  for (const GuiBenchmark& benchmark : benchmarks) {
    if (!filters.empty() &&
        std::ranges::none_of(filters, [&](const auto& part) { return core::contains(benchmark.name, part); }))
      continue;
    const QTemporaryDir scratch;
    const auto [open, redraw] = measure_view(benchmark, benchmark.prepare(scratch.path()));
    const bool met = !benchmark.has_targets || (open < Seconds(1) && redraw < Seconds(0.05));
    fmt::print("| {} | {} | {} | {}{} |\n", benchmark.name, core::spoken(open), core::spoken(redraw),
               benchmark.has_targets ? "1 s, 50 ms" : "", met ? "" : " MISSED");
    std::fflush(stdout);
    all_met = all_met && met;
  }
  return all_met;
}

}  // namespace

}  // namespace racktwin::gui

int main(int argc, char** argv) {
  try {
    return racktwin::gui::run_benchmarks({argv + 1, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
