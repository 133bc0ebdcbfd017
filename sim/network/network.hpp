#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sim/network/traffic.hpp"
#include "topology/hardware/torus.hpp"
#include "workloads/graph/graph.hpp"
#include "workloads/graph/software.hpp"

namespace racktwin::sim {

/// How a communicator's groups lie on the cluster. Where they differ, each figure is the worst.
struct GroupShape {
  int ranks = 1;
  int domains = 1;
  int local_ranks = 1;  // In one domain.
  int switch_hops = 0;
  topology::Reach torus;
  int bridge_links = 0;  // Of one GPU to the others in its node, where bridges join them all.
};

struct RoutedFlow {
  std::vector<int> links;
  double share = 0;
};

/// The load on the fabric while all of a communicator's groups run one pattern.
struct Footprint {
  struct Load {
    int link = 0;
    int flows = 0;
    double share = 0;  // Its bytes for each byte of the pattern.
  };

  std::vector<Load> loads;  // By link.
  int limiting_link = -1;   // -1 where nothing crosses the fabric.
  Bandwidth rate;           // Of the pattern, which moves in lock-step at its slowest link's pace.
  double crowding = 1;      // By which collisions and congestion stretch its time.
  double detoured = 0;      // The share of each flow that takes a path which is not shortest.
};

/// What other jobs put on a link, on average.
struct Neighbours {
  Bandwidth load;
  int jobs = 0;
};
using Background = std::unordered_map<int, Neighbours>;

/// A job's view of the fabric: its communicators on their GPUs, beside the other jobs' traffic.
class Network {
 public:
  Network(const topology::Cluster& on, const Nccl& library, const std::vector<workloads::Communicator>& of_job,
          const std::vector<int>& gpu_of_rank, const Background& background)
      : cluster(on), nccl(library), communicators(of_job), gpu_of_rank_(gpu_of_rank), background_(background) {}

  [[nodiscard]] const GroupShape& shape(int communicator);
  [[nodiscard]] const Footprint& footprint(int communicator, Pattern pattern);
  /// One group's flows, few enough to run live.
  [[nodiscard]] const std::vector<RoutedFlow>& live_flows(int communicator, int group, Pattern pattern);

  /// What is left for this job's data: all that the neighbours leave, and never less than a fair share.
  [[nodiscard]] Bandwidth capacity(int link) const;

  /// The same with no neighbours.
  [[nodiscard]] Bandwidth whole_capacity(int link) const;
  /// For a floor under a step's time: takes a communicator to have this shape, and a pattern to meet nothing but a
  /// limit of `rate` on the wire. Nothing is routed.
  void assume(int communicator, const GroupShape& shape, Pattern pattern, Bandwidth rate);
  /// A job gets less from a link than a benchmark does. Say so before asking anything.
  void run_by(const workloads::Software& stack);
  [[nodiscard]] double link_spread() const { return link_spread_; }

  const topology::Cluster& cluster;
  const Nccl& nccl;
  const std::vector<workloads::Communicator>& communicators;

 private:
  [[nodiscard]] std::vector<int> gpus_of(int communicator, int group) const;
  void add_pair(int one, int other, GroupShape& worst) const;
  [[nodiscard]] int bridge_links(int communicator) const;
  /// Of GPUs in one pod, on the slice that the job has there.
  [[nodiscard]] topology::Reach torus_reach(const std::vector<int>& gpus);
  /// The paths that each flow is split over.
  [[nodiscard]] int paths() const;
  template <class Visit>
  void route(int communicator, int group, Pattern pattern, int most_flows, double detoured, Visit visit) const;
  [[nodiscard]] Footprint measure(int communicator, Pattern pattern, double detoured);
  [[nodiscard]] double crowding_of(const Footprint& print) const;

  const std::vector<int>& gpu_of_rank_;
  const Background& background_;
  double efficiency_ = 1;
  double link_spread_ = 0;
  std::unordered_map<int, GroupShape> shapes_;
  std::map<std::pair<int, Pattern>, Footprint> footprints_;
  std::map<std::tuple<int, int, Pattern>, std::vector<RoutedFlow>> live_flows_;
  std::unordered_map<int, std::pair<int, int>> chips_;  // By GPU: its number in its slice, and the slice's size.
};

}  // namespace racktwin::sim
