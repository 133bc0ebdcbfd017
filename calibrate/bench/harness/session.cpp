#include "harness/session.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <sstream>
#include <stdexcept>

#include "harness/output.hpp"

namespace racktwin::bench {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first signal ends the run after the measurement under way, and a second ends it at once.
void on_signal(int number) {
  interrupted = 1;
  std::signal(number, SIG_DFL);
}

std::string as_row(const Measurement& row) {
  std::ostringstream text;
  text << row.kind << ',' << row.variant << ',' << row.shape.m << ',' << row.shape.n << ',' << row.shape.k << ','
       << row.bytes << ',' << row.gpus << ',' << row.nodes << ',' << row.timing.median.count() * 1e6 << ','
       << row.timing.spread << ',' << row.timing.samples << ',' << row.watts << ',' << row.throttled << '\n';
  return text.str();
}

}  // namespace

void Session::describe(const std::string& key, const std::string& value) {
  std::string line = "# " + key + ": " + value;
  std::replace_if(
      line.begin(), line.end(), [](char letter) { return letter == '\n' || letter == '"' || letter == ','; }, ' ');
  notes_ += line + "\n";
}

void Session::skip(const std::string& what, const std::string& why) {
  if (writes_) std::fprintf(stderr, "skipping %s: %s\n", what.c_str(), why.c_str());
  describe("skipped", what + " (" + why + ")");
}

void Session::save(bool complete) const {
  if (!writes_) return;
  std::ostringstream text;
  text << measurements_start << "1\n# complete: " << (complete ? "true" : "false") << '\n'
       << notes_ << "kind,variant,m,n,k,size_bytes,gpus,nodes,time_us,spread,samples,power_w,throttled\n"
       << rows_;
  replace_file(options_.out, text.str());
}

void Session::show_progress(std::size_t done, const Measurement& next) const {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!writes_ || (!on_terminal && done > 0 && tasks_[done - 1].first.kind == next.kind)) return;
  std::fprintf(stderr, on_terminal ? "\r\033[K[%zu/%zu] %s %s" : "[%zu/%zu] %s %s\n", done + 1, tasks_.size(),
               next.kind.c_str(), next.variant.c_str());
}

void Session::run() {
  interrupted = 0;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  StoppingRule rule;
  rule.budget = options_.length / static_cast<double>(std::max<std::size_t>(tasks_.size(), 1));
  rule.least_time = rule.budget / 4;
  std::size_t done = 0;
  int wrong = 0;
  int declined = 0;
  for (; done < tasks_.size() && interrupted == 0; ++done) {
    auto& [row, task] = tasks_[done];
    show_progress(done, row);
    const auto began = std::chrono::steady_clock::now();
    try {
      if (!task(row, rule)) {
        describe("declined", row.kind + " " + row.variant + " " + std::to_string(row.shape.m) + "x" +
                                 std::to_string(row.shape.n) + "x" + std::to_string(row.shape.k) + " " +
                                 std::to_string(row.bytes) + " B");
        ++declined;
        continue;
      }
      if (annotate) annotate(row, began);
      rows_ += as_row(row);
    } catch (const WrongResult&) {
      describe("wrong result", row.kind + " " + row.variant);
      ++wrong;
    }
    save(false);
  }
  save(done == tasks_.size());
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  if (writes_ && isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
  if (writes_ && declined > 0)
    std::fprintf(stderr, "the device declined %d measurements, which the file lists\n", declined);
  if (done < tasks_.size())
    throw std::runtime_error("interrupted after " + std::to_string(done) + " of " + std::to_string(tasks_.size()) +
                             " measurements, which are in " + options_.out);
  if (wrong > 0)
    throw std::runtime_error(std::to_string(wrong) + " measurements gave wrong results and were left out of " +
                             options_.out + "; check the hardware");
  if (writes_)
    std::fprintf(stderr, "wrote %s; fit it with: racktwin calibrate fit FILE --scenario SCENARIO --out PROFILE\n",
                 options_.out.c_str());
}

}  // namespace racktwin::bench
