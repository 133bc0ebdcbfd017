#include "gui/views/operations_tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/statistics.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_jobs_listed = 200;

std::string time_or_nothing(double time_s) { return std::isnan(time_s) ? "" : spoken_time(time_s).toStdString(); }

}  // namespace

std::vector<core::Names> table_of_jobs(const Operations& operations) {
  const auto& jobs = operations.jobs;
  // One that never started has waited for the rest of the run.
  const auto rank = [&](int job) {
    const double wait_s = std::isnan(jobs[job].wait_s) ? operations.duration_s - jobs[job].submit_s : jobs[job].wait_s;
    return std::pair{-wait_s, job};
  };
  std::vector<int> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + static_cast<std::ptrdiff_t>(std::min(order.size(), most_jobs_listed));
  std::ranges::partial_sort(order, last, {}, rank);
  order.erase(last, order.end());

  std::vector<core::Names> rows{{"job", "tenant", "outcome", "GPUs", "submitted at", "waited", "took"}};
  for (const int index : order) {
    const Operations::Job& job = jobs[index];
    rows.push_back({cell_text(job.name).toStdString(), operations.tenants[job.tenant].toStdString(),
                    operations.outcomes[job.outcome].toStdString(), core::grouped(std::llround(job.gpus)),
                    time_or_nothing(job.submit_s), time_or_nothing(job.wait_s),
                    time_or_nothing(job.end_s - job.start_s)});
  }
  return rows;
}

std::vector<core::Names> table_of_tenants(const Operations& operations) {
  struct Tenant {
    int jobs = 0;
    double gpu_s = 0;
    std::vector<double> waits_s;
  };
  std::vector<Tenant> tenants(operations.tenants.size());
  for (const Operations::Job& job : operations.jobs) {
    Tenant& tenant = tenants[job.tenant];
    ++tenant.jobs;
    if (std::isnan(job.start_s)) continue;
    tenant.waits_s.push_back(job.wait_s);
    tenant.gpu_s += job.gpus * ((std::isnan(job.end_s) ? operations.duration_s : job.end_s) - job.start_s);
  }

  std::vector<core::Names> rows{{"tenant", "jobs", "GPU-hours, start to end", "median wait", "wait, p95"}};
  for (int index = 0; const Tenant& tenant : tenants) {
    const QString& name = operations.tenants[index++];
    if (tenant.jobs == 0) continue;
    const auto wait = [&](double share) {
      return tenant.waits_s.empty() ? "" : time_or_nothing(core::quantile(tenant.waits_s, share));
    };
    rows.push_back({name.isEmpty() ? "(none)" : name.toStdString(), core::grouped(tenant.jobs),
                    core::grouped(std::llround(Seconds(tenant.gpu_s) / hour)), wait(0.5), wait(0.95)});
  }
  return rows;
}

}  // namespace racktwin::gui
