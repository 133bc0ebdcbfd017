#pragma once

#include <optional>
#include <string>

#include "plan/batch/results_table.hpp"
#include "plan/layout/auto_layout.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// The finished runs of a sweep, each under a fingerprint of everything that it rests on: the resolved scenario, the
/// files that it names and the program. A changed input therefore reruns exactly the points that it reaches.
class RunStore {
 public:
  RunStore(const std::string& sweep_folder, const std::string& program);

  [[nodiscard]] std::string path_of(const core::Node& document, const OpenScenario& open) const;
  [[nodiscard]] static std::optional<Row> load(const std::string& path);

  /// The stored row, or else a new one, which is stored. `reused` says which. A document with errors throws.
  [[nodiscard]] Row run(const core::Node& document, bool& reused) const;

 private:
  std::string folder_;
  std::string program_;
};

/// The same on every machine.
[[nodiscard]] std::string digest(const std::string& bytes);

}  // namespace racktwin::plan
