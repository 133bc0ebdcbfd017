#include "sim/sections/operations.hpp"

namespace racktwin::sim {

void declare(core::Settings& settings, Tenant& tenant) {
  settings.add("name", tenant.name, "As jobs or the log spell it.").required();
  settings.add("share", tenant.share, "Its weight under fair share.").positive();
  settings.add("quota", tenant.quota, "The most GPUs that it may hold at once.").positive();
}

void declare(core::Settings& settings, ServiceClass& qos) {
  settings.add("name", qos.name, "As jobs or the log spell it.").required();
  settings.add("priority", qos.priority, "Added to a job's own.").within(-1e12, 1e12);
  settings.add("preemptible", qos.preemptible, "Whether a job of higher priority may evict it.");
}

void declare(core::Settings& settings, Downtime& downtime) {
  settings.add("at", downtime.at, "After the start of the run.").within(0, 100 * year.value()).required();
  settings.add("duration", downtime.duration, "Until jobs start again.").within(1, year.value()).required();
}

void declare(core::Settings& settings, Shifting& shifting) {
  settings.add("follow", shifting.follow, "Jobs with a deadline run when and where this is lowest.");
  settings.add("forecast", shifting.forecast,
               "`naive` takes each hour to be as it was on the last day before the job's submission.");
  settings.add("pause", shifting.pause, "Jobs may also stop and go on, at the cost of a restart.");
  settings.add("flexible", shifting.flexible, "The share of logged or synthetic jobs that get a deadline.")
      .within(0, 1);
  settings.add("slack", shifting.slack, "How far past their length it lies.").within(0, year.value());
}

void declare(core::Settings& settings, SchedulerRules& rules) {
  settings.add("policy", rules.policy, "Backfill is EASY: a job may go ahead if that does not delay the first in line.")
      .by_default("backfill with a log or arrivals, else fifo");
  settings.add("depth", rules.depth, "Waiting jobs that backfill looks at.").within(1, 1e6);
  settings.add("topology_aware", rules.topology_aware,
               "Put a job under as few leaf switches or NVLink domains as can be, in place of the lowest free nodes.");
  settings.add("preemption", rules.preemption,
               "The first in line evicts jobs of lower priority, which lose their unsaved work.");
  settings.add("fair_share", rules.fair_share,
               "At equal priority, the tenant that has used least for its share goes first.");
  settings.add("half_life", rules.half_life, "Of past usage.").positive();
  settings.add("tenants", rules.tenants, "Shares and quotas. Others have a share of 1 and no quota.");
  settings.add("qos", rules.qos, "Classes of service.");
  settings.add("downtime", rules.downtime, "Planned stops. No job starts that is expected to run into one.");
  settings.add("job_log", rules.job_log, "Jobs to replay, beside `jobs`.");
  settings.add("arrivals", rules.arrivals, "Or synthetic ones.");
  settings.add("checkpoint", rules.checkpoint, "Of those jobs.").by_default("never");
  settings.add("shifting", rules.shifting, "Move flexible jobs to cleaner or cheaper hours and sites.");
}

void declare(core::Settings& settings, WideArea& link) {
  settings.add("bandwidth", link.bandwidth, "Each way.").positive();
  settings.add("round_trip", link.round_trip, "To the other sites or the server.").within(0, 3600);
}

void declare(core::Settings& settings, PoolSection& pool) {
  const auto read_later = [](core::Node&, core::Reader&) {};
  settings.add("name", pool.name, "What jobs call it.").required();
  settings.add("speed", pool.speed, "How many times as fast as in the main cluster a job of known length runs here.")
      .within(1e-3, 1e3)
      .by_default("from the GPUs' rates");
  settings.custom("cluster", "As at the top level.", read_later).required();
  settings.custom("fabric", "Likewise.", read_later);
  settings
      .custom("facility", "Likewise. It makes the pool a site of its own, unless it holds only `outages`.", read_later)
      .by_default("the top level's");
  for (const char* key : {"economics", "collectives", "failures", "storage", "wan"})
    settings.custom(key, "Likewise. It replaces the top level's whole.", read_later).by_default("the top level's");
}

}  // namespace racktwin::sim
