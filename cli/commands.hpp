#pragma once

#include <string>
#include <vector>

#include "racktwin/calibration.hpp"
#include "racktwin/reconciliation.hpp"

/// Each command takes its options as typed, prints its answer, and returns the exit status.
namespace racktwin::cli {

enum ExitStatus { done = 0, failed = 1, bad_input = 2, infeasible = 3 };

struct ScenarioOptions {
  std::string path;
  std::vector<std::string> overrides;
  std::string fidelity;
  std::string seed;
  bool json = false;
};

struct RunOptions {
  ScenarioOptions scenario;
  std::string out;
  std::string chakra;
  bool sensitivity = false;
  std::string metrics;
  std::string metrics_step = "1 min";
  int metrics_gpus = 0;
  bool progress = false;
};

struct FabricOptions {
  ScenarioOptions scenario;
  std::string format;
};

struct HallOptions {
  ScenarioOptions scenario;
  std::string out;
  bool runs = false;
};

struct CollectiveOptions {
  ScenarioOptions scenario;
  std::string op;
  int gpus = 0;
  int gpus_per_node = 0;
  std::string placement = "packed";
  int groups = 1;
  bool strided = false;
  std::string sizes;
  std::string algorithm;
  std::string protocol;
  std::string log;
};

struct GemmOptions {
  ScenarioOptions scenario;
  std::string precision = "bf16";
  std::string shapes;
};

struct AttentionOptions {
  GemmOptions kernel;
  bool bidirectional = false;
  bool backward = false;
  bool portable = false;
};

struct MeasureOptions {
  bool host = false;
  std::string out;
  std::string seconds;
};

struct FitOptions {
  std::vector<std::string> files;
  ScenarioOptions scenario;
  std::string out;
  std::string op;
  int gpus = 0;
  bool keep_slow = false;
  bool overwrites = false;
  int workers = 1;
};

struct ValidateOptions {
  ValidationOptions asked;
  bool json = false;
};

struct FitCatalogOptions {
  CatalogFitOptions asked;
  bool json = false;
};

struct ReconcileCommand {
  ScenarioOptions scenario;
  ReconcileOptions asked;
  bool fits = false;
};

struct InspectOptions {
  std::string kind;
  std::string file;
  std::string column;
  std::string unit;
  std::string time_zone;
  std::string date_order;
  std::string rows;
  bool json = false;
};

struct InitOptions {
  std::string name = "llama3-70b";
  std::string from;
};

struct CatalogOptions {
  std::string kind;
  std::string name;
  bool json = false;
};

struct SchemaOptions {
  bool markdown = false;
};

ExitStatus run(const RunOptions& options);
ExitStatus check(const ScenarioOptions& options);
ExitStatus fabric(const FabricOptions& options);
ExitStatus hall(const HallOptions& options);
ExitStatus collective(const CollectiveOptions& options);
ExitStatus gemm(const GemmOptions& options);
ExitStatus attention(const AttentionOptions& options);
ExitStatus measure(const MeasureOptions& options);
ExitStatus fit(const FitOptions& options);
ExitStatus fit_catalog(const FitCatalogOptions& options);
ExitStatus validate(const ValidateOptions& options);
ExitStatus reconcile(const ReconcileCommand& options);
ExitStatus inspect(const InspectOptions& options);
ExitStatus init(const InitOptions& options);
ExitStatus catalog(const CatalogOptions& options);
ExitStatus schema(const SchemaOptions& options);

}  // namespace racktwin::cli
