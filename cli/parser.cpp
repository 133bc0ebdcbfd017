#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>

#include "cli/manual.hpp"
#include "cli/planning.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "racktwin/batch.hpp"

namespace racktwin::cli {
namespace {

using Action = std::function<ExitStatus()>;

/// Adds a command whose options live as long as the parser.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& parent, Action& chosen, const std::string& name,
                                           const std::string& help, ExitStatus (*command)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* app = parent.add_subcommand(name, help);
  app->callback([&chosen, options, command] { chosen = [options, command] { return command(*options); }; });
  return {*app, *options};
}

void add_json(CLI::App& app, bool& json) { app.add_flag("--json", json, "Print one JSON document and nothing else"); }

void add_overwrite(CLI::App& app, bool& overwrites) {
  app.add_flag("--overwrite", overwrites, "Replace the file even if racktwin did not write it, unless it is an input");
}

void add_overrides(CLI::App& app, ScenarioOptions& options) {
  app.add_option("--set", options.overrides, "Override a key, as in cluster.nodes=64; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_json(app, options.json);
}

void add_simulation(CLI::App& app, ScenarioOptions& options) {
  app.add_option("--fidelity", options.fidelity, "folded, or full to run every rank with live flows");
  app.add_option("--seed", options.seed, "For hashing, placement and stragglers")->type_name("N");
}

void add_scenario(CLI::App& app, ScenarioOptions& options, bool simulates) {
  app.add_option("SCENARIO", options.path, "A scenario file")->required();
  add_overrides(app, options);
  if (simulates) add_simulation(app, options);
}

void add_simulating_commands(CLI::App& parser, Action& chosen) {
  {
    auto [app, options] = add_command(parser, chosen, "run", "Simulate a scenario", run);
    add_scenario(app, options.scenario, true);
    app.add_option("--out", options.out, "Store the summary, resolved scenario, series and timeline")->type_name("DIR");
    app.add_flag("--sensitivity", options.sensitivity,
                 "Show what twice the NICs, NVLink, memory bandwidth or FLOP/s would buy");
    app.add_flag("--progress", options.progress, "Print `progress DONE TOTAL` lines on stderr as jobs end");
    app.add_option("--chakra", options.chakra, "Export the first model job's step as Chakra traces")->type_name("DIR");
    auto* metrics = app.add_option("--metrics", options.metrics, "Export the series as OpenMetrics, under DCGM's names")
                        ->type_name("FILE");
    app.add_option("--metrics-step", options.metrics_step, "Between its samples; default: 1 min")->needs(metrics);
    app.add_option("--metrics-gpus", options.metrics_gpus,
                   "Give the first N GPUs a series each, in place of their mean")
        ->check(CLI::Range(1, core::most_gpus))
        ->needs(metrics);
  }
  {
    auto [app, options] = add_command(parser, chosen, "check", "Report a scenario's errors and unwise settings", check);
    add_scenario(app, options, false);
  }
}

void add_hardware_commands(CLI::App& parser, Action& chosen) {
  {
    auto [app, options] =
        add_command(parser, chosen, "fabric", "Show switches, cables, bisection and the bill of materials", fabric);
    add_scenario(app, options.scenario, false);
    app.add_option("--export", options.format, "Print the wiring instead: graphml, dot, slurm or cables")
        ->excludes("--json");
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "hall", "Show racks, cables, the power chain and the whole bill", hall);
    add_scenario(app, options.scenario, false);
    app.add_option("--out", options.out, "Store the bill, elevations and cables as CSV, and the floor plan")
        ->type_name("DIR");
    app.add_flag("--run", options.runs,
                 "Also run the jobs, for each rack's load and temperature and the swing in power");
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "collective", "Print the table that nccl-tests would", collective);
    add_scenario(app, options.scenario, true);
    app.add_option("--op", options.op,
                   "all_reduce (default), all_gather, reduce_scatter, all_to_all, broadcast, reduce or sendrecv");
    app.add_option("--gpus", options.gpus, "Ranks; default: all GPUs")->check(CLI::Range(1, core::most_gpus));
    app.add_option("--sizes", options.sizes, "As nccl-tests counts them, as in 4096,1GiB");
    app.add_option("--gpus-per-node", options.gpus_per_node, "Use only this many on each node")
        ->check(CLI::Range(1, 128));
    app.add_option("--placement", options.placement, "packed, spread, random, or nodes such as 0-3,32-35");
    app.add_option("--groups", options.groups, "Split the ranks into groups that run at once")
        ->check(CLI::Range(1, core::most_gpus));
    app.add_flag("--strided", options.strided, "Rank r joins group r mod GROUPS");
    app.add_option("--algorithm", options.algorithm, "ring, tree, nvls, nvls-tree, sharp or pat");
    app.add_option("--protocol", options.protocol, "ll, ll128 or simple");
    app.add_option("--log", options.log, "An nccl-tests log, to print measured beside expected")
        ->type_name("FILE")
        ->excludes("--sizes");
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "gemm", "Print the kernel model's time for matrix products", gemm);
    add_scenario(app, options.scenario, false);
    app.add_option("--precision", options.precision, "fp32, tf32, fp16, bf16 (default) or fp8");
    app.add_option("--shapes", options.shapes, "MxNxK, as in 4096x4096x4096,16x1024x256")->required();
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "attention", "Print the kernel model's time for flash attention", attention);
    add_scenario(app, options.kernel.scenario, false);
    app.add_option("--precision", options.kernel.precision, "fp16 or bf16 (default)");
    app.add_option("--shapes", options.kernel.shapes, "Heads over the batch x length x head size, as in 32x8192x128")
        ->required();
    app.add_flag("--bidirectional", options.bidirectional, "Not causal");
    app.add_flag("--backward", options.backward, "The backward pass too");
    app.add_flag("--portable", options.portable, "FlashAttention-2, and not the GPU's best kernel");
  }
}

void add_workers(CLI::App& app, int& workers) {
  workers = available_cores();
  app.add_option("-j,--jobs", workers, "Worker processes; default: one for each core")->check(CLI::Range(1, 512));
}

void add_batch(CLI::App& app, BatchOptions& options) {
  add_workers(app, options.workers);
  app.add_flag("--progress", options.progress, "Print `progress DONE TOTAL` lines on stderr, for another program");
}

void add_planning_commands(CLI::App& parser, Action& chosen) {
  {
    auto [app, options] =
        add_command(parser, chosen, "sweep", "Run every combination of some values; the same command resumes", sweep);
    app.add_option("SCENARIO", options.files, "One scenario file or several")->required();
    app.add_option("--vary", options.vary,
                   "Values or ranges (8..64:8, 8..512:x2); 'A=1,2;B=3,4' links two keys; repeatable")
        ->type_name("KEY=A,B,C")
        ->allow_extra_args(false);
    app.add_option("--replicas", options.replicas, "Seeds for each point, with confidence intervals")
        ->check(CLI::Range(1, 100'000));
    app.add_option("--out", options.batch.out, "For results.csv and the finished runs")->type_name("DIR")->required();
    add_batch(app, options.batch);
    app.add_option("--executor", options.executor, "local (default) or slurm");
    app.add_option("--sbatch", options.sbatch, "Pass an option on, as in --sbatch=--partition=cpu; repeatable")
        ->type_name("OPTION")
        ->allow_extra_args(false);
    app.add_option("--points-per-task", options.points_per_task, "In one Slurm task; default: enough for 200 tasks")
        ->check(CLI::Range(1, 100'000));
    add_overrides(app, options.scenario);
    add_simulation(app, options.scenario);
  }
  {
    auto [app, options] = add_command(parser, chosen, "sweep-task", "What a Slurm task of a sweep runs", sweep_task);
    app.group("");
    app.add_option("DIR", options.folder)->required();
    app.add_option("TASK", options.number)->required();
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "extract", "Print one row of a sweep or plan as a scenario", extract);
    app.add_option("DIR", options.folder, "The sweep's or plan's folder")->required();
    app.add_option("ROW", options.number, "Of its results.csv, from 1")->required();
  }
  {
    auto [app, options] = add_command(parser, chosen, "layout", "Rank the parallel layouts of a job", layout);
    add_scenario(app, options.scenario, false);
    app.add_option("--seed", options.scenario.seed, "For hashing, placement and stragglers")->type_name("N");
    app.add_option("--job", options.job, "Its name or position; default: the first that trains a transformer");
    app.add_option("--only", options.only, "Narrow the search, as in tensor=4,8 or recompute=none; repeatable")
        ->type_name("AXIS=A,B")
        ->allow_extra_args(false);
    app.add_option("--top", options.top, "How many to list; default: 10")->check(CLI::Range(1, 100'000));
    app.add_option("--flags", options.flags,
                   "megatron, torchtitan, vllm, sglang or tensorrt-llm; default: as the job's software");
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "plan", "Find the designs that meet stated goals, or plan growth", plan_capacity);
    app.add_option("FILE", options.scenario.path, "A scenario with a `plan:` block")->required();
    app.add_option("--out", options.batch.out, "For the report, the table and the designs; default: NAME.plan")
        ->type_name("DIR");
    add_batch(app, options.batch);
    add_overrides(app, options.scenario);
  }
  {
    auto [app, options] = add_command(parser, chosen, "compare", "Show designs side by side", compare);
    app.add_option("DIR_OR_SCENARIO", options.designs, "The first is the baseline")->required();
    add_overrides(app, options.scenario);
  }
  {
    auto [app, options] = add_command(parser, chosen, "report", "Write one HTML page with charts", report);
    app.add_option("DIR", options.designs, "Result folders or scenarios, or one sweep or plan")->required();
    app.add_option("--html", options.html, "The page")->type_name("FILE")->required();
    add_overwrite(app, options.overwrites);
    add_overrides(app, options.scenario);
  }
}

void add_calibrating_commands(CLI::App& parser, Action& chosen) {
  CLI::App& calibrate =
      *parser.add_subcommand("calibrate", "Measure hardware, and fit the twin to it")->require_subcommand(1);
  {
    auto [app, options] = add_command(calibrate, chosen, "measure", "Run the microbenchmarks on this machine", measure);
    app.add_flag("--host", options.host, "Measure the CPU, memory and disk in place of the GPUs");
    app.add_option("--out", options.out, "The measurements")->type_name("FILE")->required();
    app.add_option("--seconds", options.seconds, "About how long to take; default: 180, or 30 with --host")
        ->type_name("N");
  }
  {
    auto [app, options] =
        add_command(calibrate, chosen, "fit", "Fit a scenario's hardware to measurements, logs and tables", fit);
    app.add_option("FILE", options.files,
                   "Measurements, nccl-tests or nvidia-smi logs, or tables of GEMMs, collectives or steps")
        ->required();
    app.add_option("--scenario", options.scenario.path, "The hardware that was measured")
        ->type_name("SCENARIO")
        ->required();
    app.add_option("--out", options.out, "The profile")->type_name("PROFILE")->required();
    add_overwrite(app, options.overwrites);
    add_overrides(app, options.scenario);
    add_workers(app, options.workers);
    app.add_option("--op", options.op, "The collective of a log that does not say");
    app.add_option("--gpus", options.gpus, "The ranks of a log that does not say")
        ->check(CLI::Range(1, core::most_gpus));
    app.add_flag("--keep-slow", options.keep_slow, "Also fit logs that are far below what their hardware should do");
  }
  {
    auto [app, options] = add_command(calibrate, chosen, "catalog",
                                      "Fit the catalog's own constants to tables of measurements", fit_catalog);
    app.add_option("STAGE", options.asked.stage, "Which constants; `racktwin catalog fits` lists them")->required();
    app.add_option("TABLE", options.asked.tables, "As `validate` takes them")->required();
    app.add_option("--out", options.asked.folder, "For the entries that change")->type_name("DIR");
    app.add_option("--iterations", options.asked.iterations, "Of the solver; default: 4")->check(CLI::Range(0, 1000));
    app.add_flag("--leave-out", options.asked.leaves_sources_out, "Also score each source under a fit without it");
    add_workers(app, options.asked.workers);
    add_json(app, options.json);
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "reconcile", "Set a running cluster's telemetry beside its twin", reconcile);
    ReconcileOptions& asked = options.asked;
    add_scenario(app, options.scenario, true);
    app.add_option("FILE", asked.files,
                   "Metrics, meters' tables, logs of steps, requests or jobs, or a Prometheus address");
    auto* fit = app.add_flag("--fit", options.fits, "Turn the gaps into a profile");
    fit->needs(app.add_option("--out", asked.profile, "That profile")->type_name("PROFILE")->needs(fit));
    app.add_option("--html", asked.page, "Write a page with the charts")->type_name("FILE");
    app.add_option("--meter", asked.meter, "What a power that does not say is of: site, it, nodes, node or gpu");
    app.add_option("--from", asked.from, "The start of the range to ask Prometheus for")->type_name("TIME");
    app.add_option("--to", asked.to, "Its end")->type_name("TIME");
    app.add_option("--column", asked.column, "Of a table, only this one");
    app.add_option("--rows", asked.rows, "Of a table, only those with this cell")->type_name("COLUMN=VALUE");
    app.add_option("--unit", asked.unit, "Of a table's power, where it does not say");
    app.add_option("--time-zone", asked.time_zone, "Of a table's times, where it does not say; default: UTC");
    app.add_option("--date-order", asked.date_order, "day-first or month-first");
    add_overwrite(app, asked.overwrites);
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "validate", "Score predictions against tables of measurements", validate);
    app.add_option("TABLE", options.asked.tables, "Of runs, collectives, GEMMs, attention, served models or scenarios")
        ->required();
    app.add_option("--profile", options.asked.profile, "Score this calibration, and not the catalog alone")
        ->type_name("FILE");
    app.add_option("--set", options.asked.overrides, "Override a key in every row's scenario; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    add_workers(app, options.asked.workers);
    add_json(app, options.json);
  }
}

void add_reading_commands(CLI::App& parser, Action& chosen) {
  {
    auto [app, options] = add_command(parser, chosen, "inspect", "Show what a reader understood of a file", inspect);
    app.add_option("KIND", options.kind,
                   "model, carbon, price, weather, jobs, faults, requests, nccl-tests, ibnetdiscover, slurm-topology, "
                   "smi-topo, chakra, kineto or telemetry")
        ->required();
    app.add_option("FILE", options.file, "The file")->required();
    app.add_option("--column", options.column, "Of a series: the header of its values");
    app.add_option("--unit", options.unit, "Of a series: the unit of its values");
    app.add_option("--rows", options.rows, "Only those with this cell")->type_name("COLUMN=VALUE");
    app.add_option("--time-zone", options.time_zone, "Of a series: the zone of its times");
    app.add_option("--date-order", options.date_order, "Of a series or a job log: day-first or month-first");
    add_json(app, options.json);
  }
  {
    auto [app, options] = add_command(parser, chosen, "init", "Print a commented scenario to start from", init);
    app.add_option("TEMPLATE", options.name, "One of the example scenarios; default: llama3-70b");
    app.add_option("--from", options.from, "Translate a Megatron-LM launch script or a torchtitan TOML file")
        ->type_name("FILE")
        ->excludes("TEMPLATE");
  }
  {
    auto [app, options] =
        add_command(parser, chosen, "catalog", "List the presets, or show one with its sources", catalog);
    app.add_option("KIND", options.kind, "Such as gpus, nodes, switches, models or software");
    app.add_option("NAME", options.name, "A preset of that kind");
    add_json(app, options.json);
  }
  {
    auto [app, options] = add_command(parser, chosen, "schema", "Print the scenario's JSON Schema", schema);
    app.add_flag("--markdown", options.markdown, "Print the reference page instead");
    app.add_flag("--json")->description("The default")->excludes("--markdown");
  }
}

void describe_commands(const CLI::App& app, const std::string& name, std::vector<CommandHelp>& commands) {
  const auto inner = app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
  for (const CLI::App* each : inner)
    describe_commands(*each, name.empty() ? each->get_name() : name + " " + each->get_name(), commands);
  if (!inner.empty()) return;
  CommandHelp& command = commands.emplace_back(CommandHelp{name, app.get_description()});
  for (const CLI::Option* option :
       app.get_options([&](const CLI::Option* each) { return each != app.get_help_ptr(); })) {
    const std::string type = option->get_type_name();
    auto& described = command.options.emplace_back(CommandHelp::Option{
        {}, option->get_positional() ? option->get_name() : type.substr(0, type.find(':')), option->get_description()});
    for (const auto& letter : option->get_snames()) described.flags.push_back("-" + letter);
    for (const auto& word : option->get_lnames()) described.flags.push_back("--" + word);
  }
}

void add_manual_commands(CLI::App& parser, Action& chosen) {
  for (const bool is_man : {true, false}) {
    parser
        .add_subcommand(is_man ? "man" : "completion",
                        is_man ? "Print the man page" : "Print the completion script for bash")
        ->callback([&parser, &chosen, is_man] {
          std::vector<CommandHelp> commands;
          describe_commands(parser, "", commands);
          std::fputs((is_man ? man_page(commands, RACKTWIN_VERSION) : bash_completion(commands)).c_str(), stdout);
          chosen = [] { return done; };
        });
  }
}

/// An empty value is most often a shell variable that was not set, and would be taken for no value.
void refuse_empty_values(const CLI::App& app) {
  for (const CLI::App* command : app.get_subcommands()) refuse_empty_values(*command);
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_expected_min() > 0 && std::ranges::count(option->results(), "") > 0)
      throw core::InputError({option->get_name()}, "is empty; give it a value");
  }
}

void refuse_unknown_command(const CLI::App& parser, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* command :
       parser.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); }))
    known.push_back(command->get_name());
  throw core::ValueError("'" + word + "' is not a command; " + core::suggest(word, known));
}

}  // namespace

ExitStatus parse_and_run(int argc, char** argv) {
  CLI::App parser("racktwin: a digital twin and capacity planner for GPU clusters", "racktwin");
  parser.set_version_flag("--version", "racktwin " RACKTWIN_VERSION);
  parser.footer(
      "Start with: racktwin init > run.yaml && racktwin run run.yaml\n"
      "Exit status: 0 done, 1 failed while running, 2 bad input or usage, 3 simulated but infeasible");
  parser.require_subcommand(0, 1);
  Action chosen = [&] {
    std::fputs(parser.help().c_str(), stderr);
    return bad_input;
  };
  add_simulating_commands(parser, chosen);
  add_hardware_commands(parser, chosen);
  add_planning_commands(parser, chosen);
  add_calibrating_commands(parser, chosen);
  add_reading_commands(parser, chosen);
  add_manual_commands(parser, chosen);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && argv[1][0] != '-' && parser.get_subcommands().empty()) refuse_unknown_command(parser, argv[1]);
    return parser.exit(error) == 0 ? done : bad_input;
  }
  refuse_empty_values(parser);
  return chosen();
}

}  // namespace racktwin::cli
