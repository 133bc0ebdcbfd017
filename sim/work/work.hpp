#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "sim/work/completion.hpp"
#include "sim/work/confidence.hpp"
#include "sim/work/doubts.hpp"
#include "sim/work/notes.hpp"
#include "sim/work/venue.hpp"

namespace racktwin::sim {

/// What a node's fault does to a job.
enum class OnFault {
  is_not_priced,  // Its length holds its faults already, or it is a record attempt.
  rolls_back,     // To its last checkpoint.
  carries_on      // Without the struck part, and with nothing lost.
};

/// What a job reads through its loaders in each step.
struct Intake {
  double samples = 0;
  Bytes sample_size;
};

/// What the cost of a million tokens and of an exaFLOP is reckoned on.
struct Trained {
  double tokens = 0;
  Flops work;
};

/// A job's part of what the run used.
struct JobFootprint {
  Joules energy;
  Kilograms carbon;
  Kilograms embodied;
  Dollars cost;
  Watts compute_draw;  // The mean of its nodes and of their part of the compute fabric, as the Green500 measures it.

  void add(const JobFootprint& other);
  /// Its keys in a summary, for so many times the job.
  [[nodiscard]] core::Json times(double factor) const;
};

/// GPUs that a job needs in another pool. They are held by a job of their own.
struct Annex {
  std::string key;  // The section that asks for them, and the end of that job's name.
  std::string pool;
  int gpus = 0;
};

/// A default that moves a result. `weight` is the share of a headline figure that may be off through it.
struct Assumption {
  std::string key;
  std::string value;
  double weight = 0;
  std::string why;
};

/// What a job does. The scheduler, the campaign and the accounts know a kind of job only through this.
class Work {
 public:
  virtual ~Work() = default;

  // Reading. A kind also has a static `words()`, the values of `kind:` that can mean it.

  /// Among the kinds that share a word, whether the job's section means this one.
  [[nodiscard]] virtual bool is_meant(const core::Node& /*written*/) const { return true; }
  /// The stack of a job that names none, where that is not the setting's default.
  [[nodiscard]] virtual std::string usual_stack(const core::Node& /*written*/) const { return ""; }
  /// Those of SharedKeys that it uses.
  [[nodiscard]] virtual core::Names shared_keys(const std::string& /*word*/) const { return {}; }
  /// Adds the keys that it alone uses.
  virtual void declare_own(core::Settings& /*settings*/) {}
  /// Fills in what depends on the cluster, and reads its files.
  virtual void complete(Completion& job) = 0;

  // The campaign. The work is `step_count` repeats of one phase, or else a known length.

  [[nodiscard]] virtual std::optional<Seconds> known_length() const { return std::nullopt; }
  [[nodiscard]] virtual double step_count() const { return 1; }
  /// The phase's length, power and link loads on these GPUs.
  [[nodiscard]] virtual StepOutcome simulate(const Venue& venue, const std::vector<int>& placement) const = 0;
  /// Names the groups of ranks that it wants inside one NVLink domain.
  virtual void group(Placement& /*placement*/) const {}
  /// Of the job's `gpus`, those that wait for each other.
  [[nodiscard]] virtual int lockstep_gpus(int gpus) const { return gpus; }
  /// 0 unless it is made of replicas that stop one by one.
  [[nodiscard]] virtual int replica_gpus() const { return 0; }
  [[nodiscard]] virtual OnFault on_fault() const { return OnFault::is_not_priced; }
  /// What a checkpoint saves. Nothing where it is not known.
  [[nodiscard]] virtual std::optional<Bytes> state() const { return Bytes{}; }
  /// What sites that train it together exchange. Zero if they cannot.
  [[nodiscard]] virtual Bytes update() const { return {}; }
  virtual void share_among(int /*sites*/) {}
  [[nodiscard]] virtual Intake intake() const { return {}; }
  /// It can run on any multiple of so many GPUs that `runs_on` allows; 0 if only on its own number.
  [[nodiscard]] virtual int size_step() const { return 0; }
  virtual void resize(int /*gpus*/) {}
  [[nodiscard]] virtual bool runs_on(const topology::Gpu& /*gpu*/) const { return true; }
  [[nodiscard]] virtual std::optional<Annex> annex() const { return std::nullopt; }
  /// Tells the job, or its annex, the pool of the other. Returns what keeps them from running.
  virtual std::vector<core::Conflict> join(const Grounds& /*other*/, bool /*is_annex*/) { return {}; }

  // The result.

  [[nodiscard]] virtual Trained trained() const { return {}; }
  [[nodiscard]] virtual Confidence confidence(const topology::Gpu& /*gpu*/) const { return {}; }
  /// Adds its own keys to the job's summary, which has those of its step.
  virtual void summarise(const StepOutcome& /*step*/, const topology::Node& /*node*/, core::Json& /*summary*/,
                         Notes& /*notes*/) const {}
  /// Adds what its footprint comes to for each unit of its work.
  virtual void rate(const StepOutcome& /*step*/, const JobFootprint& /*footprint*/, core::Json& /*summary*/) const {}
  /// Notes whether it fits, as far as that needs no simulation.
  virtual void foresee(const topology::Gpu& /*gpu*/, Notes& /*notes*/) const {}
  virtual void doubt(const topology::Node& /*node*/, Doubts& /*doubts*/) const {}
  [[nodiscard]] virtual std::vector<Assumption> assumptions() const { return {}; }
};

/// For a job whose length is its number of steps, which the user may not have given.
[[nodiscard]] Assumption assumed_steps(double steps);

/// The keys that say whether a GPU holds what it `needs`.
[[nodiscard]] core::Json memory_verdict(Bytes needs, Bytes capacity);
/// Stops at 1e18, which a 64-bit count holds.
[[nodiscard]] long long whole_bytes(Bytes size);

}  // namespace racktwin::sim
