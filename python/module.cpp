// racktwin._core: the library's calls, each in a child process and with its answer as JSON. __init__.py is the face.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "racktwin/racktwin.hpp"

namespace racktwin {
namespace {

namespace py = pybind11;
using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;
using Folders = std::optional<Words>;

struct Source {
  std::string path_or_text;
  bool is_text = false;
  Overrides overrides;
  Folders catalog;
};

Catalog catalog_of(const Folders& folders) { return folders ? Catalog::open(*folders) : Catalog::open(); }

Scenario scenario_of(const Source& source) {
  return (source.is_text ? Scenario::parse : Scenario::load)(catalog_of(source.catalog), source.path_or_text,
                                                             source.overrides);
}

/// The child keeps a crash or a lack of memory from the interpreter, and can be stopped at any moment.
py::bytes isolated(const std::function<std::string()>& work) {
  std::string answer;
  {
    const py::gil_scoped_release released;
    answer = in_child_process(work, [] {
      const py::gil_scoped_acquire acquired;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
  }
  return answer;
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(const Table::Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) {
    const bool is_whole = *number == std::round(*number) && std::abs(*number) < 1e15;
    return is_whole ? Json(std::llround(*number)) : Json(*number);
  }
  if (const auto* flag = std::get_if<bool>(&cell)) return *flag;
  const auto* text = std::get_if<std::string>(&cell);
  return text != nullptr ? Json(*text) : Json();
}

py::bytes run_json(const Source& source, const std::string& out, bool sensitivity) {
  return isolated(
      [&] { return simulate(scenario_of(source), {.result_folder = out, .sensitivity = sensitivity}).json; });
}

py::bytes check_json(const Source& source) {
  return isolated([&] { return text_of(scenario_of(source).check()); });
}

py::bytes step_json(const Source& source, const std::string& job) {
  return isolated([&] {
    const Step step = predict_step(scenario_of(source), job);
    return text_of({{"step_time_s", step.time.value()},
                    {"step_time_band_s", {{"low", step.likely_least.value()}, {"high", step.likely_most.value()}}},
                    {"bottleneck", step.bottleneck},
                    {"fits_memory", step.fits_memory},
                    {"peak_memory_bytes", step.peak_memory ? json_of(step.peak_memory->value()) : Json()},
                    {"mfu", step.mfu ? Json(*step.mfu) : Json()}});
  });
}

py::bytes layout_json(const Source& source, const std::string& job, const Words& only, int top) {
  return isolated([&] { return search_layouts(scenario_of(source), {job, only, top}).json; });
}

py::bytes sweep_json(const std::vector<Source>& sources, const Words& vary, const std::string& out, int replicas,
                     int workers) {
  return isolated([&] {
    std::vector<Scenario> scenarios(sources.size());
    std::ranges::transform(sources, scenarios.begin(), scenario_of);
    const Table table = run_sweep(scenarios, {out, vary, replicas, workers}).table;

    Json rows = Json::array();
    for (const auto& row : table.rows) {
      Json& cells = rows.emplace_back(Json::array());
      for (const Table::Cell& cell : row) cells.push_back(json_of(cell));
    }
    return text_of({{"columns", table.columns}, {"rows", rows}});
  });
}

py::bytes plan_json(const Source& source, const std::string& out, int workers) {
  return isolated([&] { return plan_capacity(scenario_of(source), {out, workers}).json; });
}

py::bytes fit_json(const Source& source, const Words& files, const std::string& out, const std::string& op, int gpus,
                   int workers) {
  return isolated([&] {
    return fit_profile(scenario_of(source),
                       {.files = files, .profile = out, .op = op, .gpus = gpus, .workers = workers})
        .json;
  });
}

py::bytes reconcile_json(const Source& source, const Words& files, const std::string& meter, const std::string& out) {
  return isolated(
      [&] { return reconcile(scenario_of(source), {.files = files, .meter = meter, .profile = out}).json; });
}

py::bytes validate_json(const Words& tables, const std::string& profile, const Overrides& overrides,
                        const Folders& catalog, int workers) {
  return isolated([&] { return validate(catalog_of(catalog), {tables, profile, overrides, workers}).json; });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("version") = RACKTWIN_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::class_<Source>(module, "Source").def(py::init<std::string, bool, Overrides, Folders>());
  module.def("available_cores", available_cores);
  module.def("run", run_json);
  module.def("check", check_json);
  module.def("step", step_json);
  module.def("layout", layout_json);
  module.def("sweep", sweep_json);
  module.def("plan", plan_json);
  module.def("fit", fit_json);
  module.def("reconcile", reconcile_json);
  module.def("validate", validate_json);
}

}  // namespace racktwin
