#include "plan/batch/run_store.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>

#include "core/files/file.hpp"
#include "plan/layout/auto_layout.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::plan {
namespace {

namespace fs = std::filesystem;

std::string file_digest(const fs::path& path) { return digest(core::read_bytes(path, 64 * gibibyte)); }

/// Resolving has made every path absolute.
void add_named_files(const core::Node& node, std::string& inputs) {
  for (const auto& child : node.children) add_named_files(child, inputs);
  std::error_code absent;
  if (!node.text.starts_with('/') || node.key == "name" || node.key == "tenant") return;
  if (fs::is_regular_file(node.text, absent)) inputs += file_digest(node.text);
  const std::set<fs::path> files(fs::directory_iterator(node.text, absent), {});
  for (const auto& file : files) {
    if (fs::is_regular_file(file, absent)) inputs += file.string() + file_digest(file);
  }
}

}  // namespace

std::string digest(const std::string& bytes) { return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())); }

RunStore::RunStore(const std::string& sweep_folder, const std::string& program)
    : folder_(fs::absolute(sweep_folder) / "runs"), program_(file_digest(program)) {}

std::string RunStore::path_of(const core::Node& document, const OpenScenario& open) const {
  const sim::Scenario& scenario = open.scenario;
  std::string inputs = program_ + scenario.rates_note + core::to_flow(scenario.resolved);
  // What narrows a search is no part of the resolved scenario.
  if (!open.is_settled()) inputs += core::to_flow(*document.find("jobs"));
  add_named_files(scenario.resolved, inputs);
  return fmt::format("{}/{}.row", folder_, digest(inputs));
}

std::optional<Row> RunStore::load(const std::string& path) {
  return fs::exists(path) ? decode_row(core::read_bytes(path, core::largest_data_file)) : std::nullopt;
}

Row RunStore::run(const core::Node& document, bool& reused) const {
  OpenScenario open = open_layouts(document, false);
  const std::string path = path_of(document, open);
  const auto stored = load(path);
  if ((reused = stored.has_value())) return *stored;
  Row row = row_or_reason([&] {
    const sim::Scenario scenario = settle_all(std::move(open));
    return row_of(sim::summarise(scenario, sim::run_campaign(scenario, false)));
  });
  core::write_file(path, encode(row));
  return row;
}

}  // namespace racktwin::plan
