#include "plan/purchase/division.hpp"

#include <algorithm>
#include <cmath>

#include "plan/purchase/timetable.hpp"

namespace racktwin::plan {
namespace {

using Sizes = std::vector<const SizedRun*>;

Division division_with(const Sizes& runs, const std::deque<RunSizer>& jobs, int gpus) {
  std::vector<Booking> bookings;
  for (std::size_t job = 0; job < jobs.size(); ++job)
    bookings.insert(bookings.end(), runs_in_a_year(jobs[job].wanted()), {runs[job]->held, runs[job]->booked});
  const auto starts = timetable_of(bookings, gpus);

  Division division{runs, std::vector<std::vector<Seconds>>(jobs.size())};
  auto start = starts.begin();
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (int run = 0; run < runs_in_a_year(jobs[job].wanted()); ++run, ++start) {
      division.has_room_for_all = division.has_room_for_all && *start;
      if (!*start) continue;
      division.starts[job].push_back(**start);
      division.gpu_time += runs[job]->gpu_time();
    }
  }
  return division;
}

/// Among those that fit, if any does.
const SizedRun* thriftiest(const Sizes& sizes, int gpus) {
  return std::ranges::min(sizes, {}, [&](const SizedRun* run) { return std::pair{run->held > gpus, run->gpu_time()}; });
}

/// Changes one job's size at a time, for as long as more runs then have room, or all do in less GPU time.
Division improved(Division best, const std::vector<Sizes>& choices, const std::deque<RunSizer>& jobs, int gpus) {
  const auto rank = [&](const Division& division) {
    Seconds left_out;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const auto missing = runs_in_a_year(jobs[job].wanted()) - std::ssize(division.starts[job]);
      left_out += static_cast<double>(missing) * jobs[job].thrifty().front()->gpu_time();
    }
    return std::pair{left_out, division.gpu_time};
  };

  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      for (const SizedRun* size : choices[job]) {
        Sizes runs = best.runs;
        runs[job] = size;
        Division other = division_with(runs, jobs, gpus);
        if (!(rank(other) < rank(best))) continue;
        best = std::move(other);
        has_changed = true;
      }
    }
  }
  return best;
}

}  // namespace

int runs_in_a_year(const Wanted& wanted) { return static_cast<int>(std::ceil(*wanted.terms.runs_a_year - 1e-9)); }

Division divide(std::deque<RunSizer>& jobs, int gpus) {
  std::vector<Sizes> choices;
  Sizes runs;
  Seconds least_time;
  for (const RunSizer& job : jobs) {
    runs.push_back(thriftiest(choices.emplace_back(job.thrifty()), gpus));
    least_time += runs_in_a_year(job.wanted()) * runs.back()->gpu_time();
  }
  Division division = improved(division_with(runs, jobs, gpus), choices, jobs, gpus);
  if (division.has_room_for_all || least_time > gpus * year) return division;

  // Each further size takes a layout search, so they come last.
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    choices[job] = jobs[job].up_to(gpus);
    runs[job] = std::ranges::min(choices[job], {}, [&](const SizedRun* run) {
      return std::pair{run->held > gpus, run->booked};
    });
  }
  division = improved(std::move(division), choices, jobs, gpus);
  if (division.has_room_for_all) return division;
  Division widest = improved(division_with(runs, jobs, gpus), choices, jobs, gpus);
  return widest.has_room_for_all ? widest : division;
}

}  // namespace racktwin::plan
