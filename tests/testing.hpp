#pragma once

#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "catch.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::testing {

using core::Json;
using Overrides = std::vector<std::string>;

[[nodiscard]] inline Approx near(double value, double tolerance = 1e-6) {
  return Approx(value).epsilon(tolerance).margin(1e-12);
}

/// No latency and no losses: one 1,000 TFLOP/s GPU and one 400 Gb/s port a node, on one switch.
inline const std::string ideal =
    "{cluster: {node: ideal}, fabric: {technology: ideal}, collectives: ideal, facility: {cooling: {pue: 1}}}";

/// The README's example.
[[nodiscard]] std::string example();

[[nodiscard]] sim::Scenario scenario_of(const std::string& yaml, const Overrides& overrides = {});
/// The summary that `run --json` would print.
[[nodiscard]] Json run(const std::string& yaml, const Overrides& overrides = {});
[[nodiscard]] double step_time(const std::string& yaml, const Overrides& overrides = {});
/// The figure at a dotted path.
[[nodiscard]] double at(const Json& json, const std::string& path);
[[nodiscard]] double sum_of(const Json& figures);

/// The message of the InputError or ValueError that `action` throws; empty if it throws none.
[[nodiscard]] std::string complaint(const std::function<void()>& action);
[[nodiscard]] std::string refusal(const std::string& yaml, const Overrides& overrides = {});

/// The text may belong to a temporary.
[[nodiscard]] inline std::string copy_of(const std::string& text) { return text; }

/// Shows both texts when it fails.
#define CHECK_SAYS(text, part)                                         \
  do {                                                                 \
    const std::string checked_text = racktwin::testing::copy_of(text); \
    INFO(checked_text);                                                \
    CHECK(racktwin::core::contains(checked_text, part));               \
  } while (false)

/// A folder that is removed with its content at the end of the test.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::string path_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// Runs a shell command with the built programs on its PATH.
[[nodiscard]] Outcome shell(const std::string& command);

/// A path in the published measurements beside the checkout.
[[nodiscard]] std::string shared(const std::string& path);
/// If they are not there it says so in the words that make CTest show the test as skipped.
[[nodiscard]] bool skips_without_shared_data();

/// Seeded choices for property tests.
class Dice {
 public:
  explicit Dice(int seed) : seed_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(core::hash(seed_, ++throws_) % (high - low + 1)); }
  double real(double low, double high) { return low + (high - low) * core::uniform(seed_, ++throws_); }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return *(choices.begin() + between(0, static_cast<int>(choices.size()) - 1));
  }

 private:
  int seed_;
  int throws_ = 0;
};

}  // namespace racktwin::testing
