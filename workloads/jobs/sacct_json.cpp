#include "workloads/jobs/sacct_json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/json.hpp"

namespace racktwin::workloads {
namespace {

using core::Json;

/// From 23.02 on, a number that may be absent is `{set, infinite, number}`. Empty for none, and for 0.
std::string slurm_number(const Json& section, const char* key) {
  Json value = section.value(key, Json());
  if (value.is_object())
    value = value.value("set", true) && !value.value("infinite", false) ? value.at("number") : Json();
  return value.is_number() && value > 0 ? value.dump() : "";
}

std::string slurm_text(const Json& section, const char* key) {
  const Json value = section.value(key, Json());
  return value.is_string() ? value.get<std::string>() : "";
}

/// A site that tracks kinds of GPU lists each kind, and may list their sum too.
std::string allocated_count(const Json& job, const std::string& type, const std::string& name) {
  std::int64_t of_kinds = 0;
  for (const Json& resource : job.value(Json::json_pointer("/tres/allocated"), Json::array())) {
    if (resource.at("type") != type) continue;
    if (slurm_text(resource, "name") == name) return slurm_number(resource, "count");
    if (slurm_text(resource, "name").starts_with(name + ":")) of_kinds += resource.at("count").get<int>();
  }
  return std::to_string(of_kinds);
}

}  // namespace

void read_sacct_json(const std::string& text, const std::string& file, const TakeJobs& take) {
  core::Table table{.file = file,
                    .separator = '|',
                    .header = {1,
                               {"JobID", "Account", "User", "Partition", "QOS", "Submit", "Eligible", "Start", "End",
                                "ElapsedRaw", "Timelimit", "GPUs", "NCPUS", "NNodes"}}};
  int jobs = 0;
  try {
    std::ignore = core::parse_json(text, file, "jobs", [&](const Json& job) {
      ++jobs;
      const Json& time = job.at("time");
      const std::string limit = slurm_number(time, "limit");
      table.rows.push_back(
          {0,
           {slurm_number(job, "job_id"), slurm_text(job, "account"), slurm_text(job, "user"),
            slurm_text(job, "partition"), slurm_text(job, "qos"), slurm_number(time, "submission"),
            slurm_number(time, "eligible"), slurm_number(time, "start"), slurm_number(time, "end"),
            time.at("elapsed").dump(), limit.empty() ? "" : limit + " min", allocated_count(job, "gres", "gpu"),
            allocated_count(job, "cpu", ""), slurm_number(job, "allocation_nodes")}});
      if (table.rows.size() < jobs_in_a_part) return;
      take(table);
      table.rows.clear();
    });
  } catch (const Json::exception&) {
    throw core::InputError(
        {file}, fmt::format("its job number {} is not as `sacct --json` writes one; give that output whole", jobs));
  }
  if (jobs == 0)
    throw core::InputError({file}, "is JSON without a list of `jobs`; give the output of `sacct --json`, or a table");
  take(table);
}

}  // namespace racktwin::workloads
