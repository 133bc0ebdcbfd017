#include <fmt/core.h>

#include "calibrate/nccl_log.hpp"
#include "calibrate/telemetry/telemetry_file.hpp"
#include "core/calendar.hpp"
#include "core/files/file.hpp"
#include "testing.hpp"
#include "workloads/jobs/job_log.hpp"

namespace racktwin::testing {
namespace {

constexpr int first_sample = 1767225600;
const std::string busy_site = "{cluster: {nodes: 6}, jobs: [{duration: 1 day}]}";

Json inspected_telemetry(const std::string& text) {
  const Folder folder;
  const Outcome outcome = shell("racktwin inspect telemetry --json " + folder.write("readings", text));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.json();
}

/// Six hours of the busy site with 4% of noise. `factor` is given the metric, the node, the GPU or port, and the hour.
std::string noisy_metrics(const std::function<double(const std::string&, int, int, double)>& factor) {
  const double draw = at(run(busy_site), "jobs.0.gpu_mean_w");
  Dice dice(1);
  std::string text = "# TYPE DCGM_FI_DEV_POWER_USAGE gauge\n";
  for (int node = 0; node < 6; ++node) {
    for (int part = 0; part < 8; ++part) {
      double sent = 0;
      for (int minute = 0; minute < 360; minute += 2) {
        const int time = first_sample + 60 * minute;
        text += fmt::format("DCGM_FI_DEV_POWER_USAGE{{Hostname=\"n{}\",gpu=\"{}\"}} {:.1f} {}\n", node, part,
                            draw * dice.real(0.93, 1.07) * factor("power", node, part, minute / 60.0), time);
        sent = minute == 100 ? 0 : sent + 1e11 * dice.real(0.9, 1.1) * factor("link", node, part, minute / 60.0);
        text += fmt::format(
            "node_infiniband_port_data_transmitted_bytes_total{{instance=\"n{}:9100\",device=\"mlx5_{}\"}} {:.0f} {}\n",
            node, part, sent, time);
      }
    }
  }
  return text + "# EOF\n";
}

Json reconciled(const Folder& folder, const std::string& scenario, const std::string& arguments) {
  const Outcome outcome =
      shell(fmt::format("racktwin reconcile {} {} --json", folder.write("site.yaml", scenario), arguments));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.json();
}

TEST_CASE("each format of telemetry gives its usable samples of power") {
  const std::vector<std::pair<std::string, std::array<double, 3>>> files{
      {R"({"status":"success","data":{"resultType":"matrix","result":[
         {"metric":{"__name__":"DCGM_FI_DEV_POWER_USAGE","gpu":"0","hostname":"a"},"values":[[1767225600,"600"],[1767225660.5,"NaN"]]},
         {"metric":{"__name__":"DCGM_FI_DEV_GPU_TEMP","gpu":"0","hostname":"a"},"values":[[1767225600,"60"]]},
         {"metric":{"gpu":"0","Hostname":"b"},"values":[[1767225600,"1e2"],[1767225660,"+Inf"],[1767225720,"200"]]}]}})",
       {2, 3, 300}},
      {"# TYPE x gauge\nDCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION{gpu=\"0\"} 1000000 1767225600\n"
       "DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION{gpu=\"0\"} 7000000 "
       "1767225660\nDCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION{gpu=\"0\"} 0 1767225720\n"
       "DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION{gpu=\"0\"} 18000000 1767225780\n",
       {1, 2, 200}},
      {"sep=,\r\n\"Time\",\"node-1\",\"node-2\"\r\n2026-01-01 00:00:00,600 W,1.20 kW\r\n2026-01-01 00:01:00,,600 W",
       {2, 3, 800}},
      {"\"Series\";\"Time\";\"Value\"\na;2026-01-01T00:00:00+01:00;100,5\nb;2026-01-01T00:00:00+01:00;299,5\n",
       {2, 2, 200}},
      {"#Entity   POWER   TOTEC   TMPTR\nID         W   mJ   C\nGPU 0   600.000   912345...   67\nGPU 1   N/A   N/A   "
       "41\n"
       "GPU 0   400.000   91234   67\n\ndmon was stopped due to receiving a signal\n",
       {1, 2, 500}},
      {"timestamp, index, name, power.draw [W], power.limit [W]\n2026/01/01 00:00:00.100, 0, NVIDIA H100, 650.00 W, "
       "700.00 W\n"
       "2026/01/01 00:00:00.105, 1, NVIDIA H100, [N/A], 700.00 W\n2026/01/01 00:00:01.100, 0, NVIDIA H100, 550.00 W, "
       "700.00 W\n",
       {1, 2, 600}},
      {"Hall A\n\nDate;Time;Facility power (kW);Chiller power (kW)\n13.01.2026;00:00;1,5;9\n13.01.2026;00:15;2,5;9\n",
       {1, 2, 2000}}};
  for (const auto& [text, expected] : files) {
    INFO(text);
    const Json found = inspected_telemetry(text);
    CHECK(std::array{at(found, "series"), at(found, "samples"), at(found, "mean_w")} == expected);
  }
}

TEST_CASE("a meter's unit is read however its header spells it") {
  for (const auto& [unit, watts] : {std::pair{"W", 2.0},
                                    {"kW", 2e3},
                                    {"K W", 2e3},
                                    {"megawatts", 2e6},
                                    {"MW", 2e6},
                                    {"mW", 2e-3},
                                    {"milliwatts", 2e-3},
                                    {"uW", 2e-6},
                                    {"µW", 2e-6}}) {
    calibrate::Telemetry telemetry;
    calibrate::read_telemetry(fmt::format("time_s,IT power ({})\n0,2\n60,2\n", unit), "m.csv", {}, telemetry);
    CHECK(telemetry.channels.begin()->second.readings().front().value == near(watts));
  }

  calibrate::Telemetry in_cells;
  calibrate::read_telemetry("time_s,IT power\n0,2 mW\n60,2 MW\n120,2 kw\n", "m.csv", {}, in_cells);
  const auto readings = in_cells.channels.begin()->second.readings();
  CHECK(readings.at(0).value == near(2e-3));
  CHECK(readings.at(1).value == near(2e6));
  CHECK(readings.at(2).value == near(2e3));

  CHECK_SAYS(complaint([&] { calibrate::read_telemetry("TIME_S,GPU POWER (MW)\n0,350000\n", "m.csv", {}, in_cells); }),
             "m.csv:2: this power is past");
}

TEST_CASE("a training log gives its step times, without the warm-up") {
  for (const char* log : {" [2026-01-01 00:00:00] iteration   1/ 100 | elapsed time per iteration (ms): 9000.0 |\n"
                          " [2026-01-01 00:00:02] iteration   2/ 100 | elapsed time per iteration (ms): 2500.0 |\n",
                          "[rank0]:[titan] 2026-01-01 00:00:00,000 - root - INFO - step:  1  loss: 9\n"
                          "[rank0]:[titan] 2026-01-01 00:00:22,500 - root - INFO - step: 10  loss: 8\n",
                          "  1%|  | 1/100 [00:09<14:51,  9.00s/it]\r  2%|  | 2/100 [00:11<04:05,  2.50s/it]\n"}) {
    INFO(log);
    CHECK(at(inspected_telemetry(log), "measures.0.mean") == near(2.5));
  }
}

TEST_CASE("a slow node, a cap and a dead link are each named with their start, and a healthy site has no finding") {
  const Folder folder;
  const std::string healthy =
      folder.write("healthy.om", noisy_metrics([](const std::string&, int, int, double) { return 1.0; }));
  const Json calm = reconciled(folder, busy_site, healthy + " " + healthy);
  CHECK(calm["findings"].empty());
  CHECK(at(calm, "measures.0.points") == 180);
  CHECK(at(calm, "measures.0.error") < 0.01);

  const std::string sick = noisy_metrics([](const std::string& metric, int node, int part, double hours) {
    if (metric == "link") return node == 5 && part == 2 && hours >= 4 ? 0.0 : 1.0;
    return node == 1 && hours >= 2 ? 0.85 : node == 3 && part == 6 && hours >= 3 ? 0.7 : 1.0;
  });
  const Json found =
      reconciled(folder, busy_site, folder.write("sick.om", sick) + " --html " + folder.path("page.html"))["findings"];
  REQUIRE(found.size() == 3);
  for (int index = 0; const auto& [kind, where] :
                      {std::pair{"slow-node", "n1"}, {"capped-gpu", "n3 GPU 6"}, {"dead-link", "n5 mlx5_2"}}) {
    CHECK(found[index]["kind"] == kind);
    CHECK(found[index]["where"] == where);
    CHECK(at(found[index], "since_s") == near((2 + index) * 3600, 0.05));
    ++index;
  }
  CHECK_SAYS(core::read_text(folder.path("page.html")), "n3 GPU 6 is likely capped");
}

TEST_CASE("a fit finds a planted idle draw and load, and its profile carries them") {
  const Folder folder;
  const std::string site =
      "{cluster: {nodes: 2}, jobs: [{gpus: 8, duration: 10 h}, {gpus: 8, duration: 1 h, submit: 2 h}]}";
  const std::string metrics = folder.path("true.om");
  REQUIRE(shell(fmt::format(
                    "racktwin run {} --set 'cluster.node.host={{metered_idle: 1.3, metered_load: 0.8}}' --metrics {}",
                    folder.write("true.yaml", site), metrics))
              .status == 0);
  CHECK(at(reconciled(folder, site, metrics), "measures.0.error") > 0.01);

  const Json fitted = reconciled(folder, site, metrics + " --fit --out " + folder.path("fit.yaml"));
  CHECK(at(fitted, "fits.0.error_after") < at(fitted, "fits.0.error_before") / 3);
  const topology::Host host = scenario_of(site, {"cluster.calibration=" + folder.path("fit.yaml")}).cluster.node.host;
  CHECK(host.metered_idle == near(1.3, 0.02));
  CHECK(host.metered_load == near(0.8, 0.02));
}

TEST_CASE("a fit to step times brings the step to them") {
  const Folder folder;
  const std::string site = "{cluster: {nodes: 1}, jobs: [{model: gpt3-1.3b, batch: {global: 64}}]}";
  const double slower = 1.2 * step_time(site);
  std::string log;
  for (int step = 1; step < 10; ++step)
    log += fmt::format(" iteration {}/ 10 | elapsed time per iteration (ms): {}\n", step, 1000 * slower);
  const std::string file = folder.write("train.log", log);
  CHECK(at(reconciled(folder, site, file), "measures.0.error") == near(1 - 1 / 1.2, 1e-4));
  reconciled(folder, site, file + " --fit --out " + folder.path("fit.yaml"));
  CHECK(step_time(site, {"cluster.calibration=" + folder.path("fit.yaml")}) == near(slower, 0.01));
}

TEST_CASE("logged jobs wait from when they were eligible, stay out of downtime, and draw by their use") {
  const Folder folder;
  const std::string log = folder.write("jobs.csv",
                                       "id,submit,eligible,start,duration,gpus,gpu use (%),partition\n"
                                       "1,0,0,0,3600,8,50,gpu\n2,100,1800,3600,3600,8,50,gpu\n3,0,0,0,60,8,50,test\n");
  const std::string site =
      fmt::format("{{cluster: {{nodes: 1}}, scheduler: {{job_log: {{file: {}, rows: partition=GPU}}}}}}", log);
  const Json waits = reconciled(folder, site, "")["measures"][0];
  CHECK(std::array{at(waits, "points"), at(waits, "measured"), at(waits, "simulated")} ==
        std::array{2.0, 900.0, 900.0});

  const topology::GpuPower gpu = scenario_of(site).cluster.node.gpu.power;
  const double half = std::lerp(gpu.idle.value(), at(run(busy_site), "jobs.0.gpu_mean_w"), 0.25 + 0.75 / 2);
  CHECK(at(run(site), "energy.breakdown_kwh.gpus") == near(16 * half / 1000));
  CHECK(at(run(site, {"scheduler.downtime=[{at: 90 min, duration: 2 h}]"}), "duration_s") == near(4.5 * 3600));
}

TEST_CASE("Slurm's and nccl-tests' JSON, topology.yaml, and rows with a launcher's marks are read") {
  const Folder folder;
  const workloads::JobLog log = workloads::read_job_log({{folder.write("sacct.json", R"({"jobs": [
    {"job_id": 1, "account": "a", "time": {"submission": 1767225600, "eligible": 1767225660, "start": 1767225900, "end": 0, "elapsed": 50, "limit": 2},
     "tres": {"allocated": [{"type": "cpu", "name": null, "count": 4}, {"type": "gres", "name": "gpu:h100", "count": 2}, {"type": "gres", "name": "gpu", "count": 2}]}},
    {"job_id": 2, "time": {"submission": 1767225600, "start": 0, "end": 0, "elapsed": 0, "limit": {"set": false, "infinite": true, "number": 0}}}]})")}});
  REQUIRE(log.jobs.size() == 1);
  CHECK(std::tuple{log.jobs[0].gpus, log.jobs[0].cpus, log.jobs[0].limit, log.jobs[0].recorded_wait} ==
        std::tuple{2, 4, Seconds(120), std::optional(Seconds(240))});

  const std::string topology =
      folder.write("topology.yaml",
                   "- {topology: flat, flat: true}\n- topology: racks\n  cluster_default: true\n"
                   "  block:\n    blocks:\n      - {block: b1, nodes: \"n[1-3]\"}\n      - {block: b2, nodes: n4}\n");
  CHECK(scenario_of("{cluster: {}, fabric: {import: " + topology + "}}").cluster.nodes == 4);

  for (const char* text :
       {R"({"args": ["all_reduce_perf"], "config": {}, "results": [{"size": 1024, "count": 256, "type": "float",
                               "redop": "sum", "root": "  -1", "out_of_place": {"time": 20.0, "alg_bw": 0.05, "bus_bw": 0.09, "nwrong": null}}]})",
        "[1,0]<stdout>: 1024 256 float sum -1[1,0]<stdout>: 20.0 0.05 0.09 0[1,0]<stdout>: 21.0 0.05 0.09 0\n"})
    CHECK(calibrate::read_nccl_log(folder.write("nccl", text)).at(0).rows.at(0).time == 20 * microsecond);
}

TEST_CASE("reconcile asks a Prometheus server for a range longer than one query holds") {
  if (shell("command -v prometheus && command -v promtool && command -v curl").status != 0) {
    WARN("SKIPPED: Prometheus or curl is not installed");
    return;
  }
  const Folder folder;
  std::ignore = folder.write("site.yaml", "{cluster: {nodes: 2}, jobs: [{duration: 20 h}]}");
  std::ignore = folder.write("empty.yml", "{}");
  const Outcome outcome = shell(fmt::format(R"(cd {}
racktwin run site.yaml --metrics site.om >/dev/null
promtool tsdb create-blocks-from openmetrics --max-block-duration 240h site.om data >/dev/null
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
prometheus --config.file empty.yml --storage.tsdb.path data --storage.tsdb.retention.time 50y --web.listen-address 127.0.0.1:$port >log 2>&1 &
trap "kill $!" EXIT
export no_proxy=127.0.0.1
for try in $(seq 300); do curl -fs http://127.0.0.1:$port/-/ready >/dev/null && break; sleep 0.1; done
racktwin reconcile site.yaml http://127.0.0.1:$port --from 2025-01-01 --to 2025-01-01T19:00Z --json
)",
                                            folder.path()));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(at(outcome.json(), "measures.0.points") == 19 * 60 + 1);
  CHECK(at(outcome.json(), "measures.0.error") < 1e-4);
}

}  // namespace

}  // namespace racktwin::testing
