#include "sim/result/fabric_summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "core/arithmetic.hpp"
#include "sim/network/link_sums.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

constexpr std::size_t most_moments = 64;

struct HotLink {
  int link = -1;
  double utilization = 0;
  Bandwidth load;
  Bandwidth largest;
  int job = 0;
  int communicator = 0;
};

/// The starts of the longest jobs: every set of jobs that run together begins at some start.
std::vector<Seconds> moments_of(std::vector<JobRecord> records) {
  std::erase_if(records, [](const JobRecord& record) { return !record.step; });
  std::ranges::stable_sort(records, std::greater(), [](const JobRecord& record) { return record.end - record.start; });
  std::vector<Seconds> moments;
  for (const auto& record : records) {
    if (moments.size() < most_moments && std::ranges::find(moments, record.start) == moments.end())
      moments.push_back(record.start);
  }
  return moments;
}

LinkSums<HotLink> loads_at(Seconds moment, const std::vector<JobRecord>& records, const topology::Fabric& fabric) {
  LinkSums<HotLink> loads;
  for (int job = 0; job < core::count_of(records); ++job) {
    if (!records[job].step || records[job].start > moment || records[job].end <= moment) continue;
    for (const LinkLoad& link : records[job].step->links) {
      HotLink& hot = loads[link.link];
      hot.link = link.link;
      hot.load += link.load;
      hot.utilization = hot.load / fabric.links()[link.link].capacity;
      if (link.load > hot.largest)
        std::tie(hot.largest, hot.job, hot.communicator) = std::tie(link.load, job, link.cause);
    }
  }
  return loads;
}

}  // namespace

Json summarise_cluster(const topology::Cluster& cluster) {
  return {{"nodes", cluster.nodes},
          {"gpus", cluster.gpus()},
          {"gpu", cluster.node.gpu.name},
          {"node", cluster.node.name},
          {"nics_per_node", cluster.node.nics},
          {"nic_bytes_per_s", cluster.node.nic_bandwidth.value()}};
}

std::vector<topology::BillLine> bill_lines(const AsBuilt& built) {
  auto lines = built.bill().lines;
  if (built.spares().count > 0) lines.push_back(built.spares());
  return lines;
}

Json summarise_fabric(const topology::Cluster& cluster, const AsBuilt& built) {
  const topology::Bill& bill = built.bill();
  const auto& wiring = cluster.fabric->wiring();
  const int copies = cluster.design.nic_ports;
  std::vector<int> by_tier = wiring.switches_by_tier();
  for (int& count : by_tier) count *= copies;

  Json lines = Json::array();
  for (const auto& line : bill_lines(built)) {
    lines.push_back({{"network", line.network},
                     {"item", line.item},
                     {"count", line.count},
                     {"power_kw", line.power / kilowatt},
                     {"price", line.price.value()}});
  }
  return {{"technology", cluster.design.technology.name},
          {"switch", cluster.switch_model().name},
          {"routing", core::name_of(cluster.design.routing())},
          {"tiers", cluster.fabric->tiers()},
          {"switches", copies * wiring.switches.size()},
          {"switches_by_tier", by_tier},
          {"cables", bill.cables},
          {"node_cables", copies * wiring.adapter_count()},
          {"switch_cables", copies * wiring.trunks.size()},
          {"optics", bill.optics},
          {"bisection_bytes_per_s", cluster.fabric->bisection(cluster.nodes).value()},
          {"node_racks", bill.node_racks},
          {"switch_racks", bill.switch_racks},
          {"power_kw", bill.power / kilowatt},
          {"price", bill.price.value()},
          {"bill", lines}};
}

Json hot_links(const Scenario& scenario, const std::vector<JobRecord>& records) {
  const topology::Fabric& fabric = *scenario.cluster.fabric;
  std::vector<HotLink> by_tier(fabric.tiers() + 1);
  for (const Seconds moment : moments_of(records)) {
    loads_at(moment, records, fabric).each([&](int link, const HotLink& hot) {
      HotLink& hottest = by_tier[fabric.links()[link].tier];
      if (hot.utilization > hottest.utilization * (1 + 1e-9)) hottest = hot;
    });
  }
  Json list = Json::array();
  for (const HotLink& hot : by_tier) {
    if (hot.link < 0) continue;
    list.push_back({{"tier", fabric.tier_of(hot.link)},
                    {"link", fabric.link_name(hot.link)},
                    {"utilization", hot.utilization},
                    {"load_bytes_per_s", hot.load.value()},
                    {"job", scenario.jobs[hot.job].name},
                    {"traffic", records[hot.job].step->communicators[hot.communicator]}});
  }
  return list;
}

}  // namespace racktwin::sim
