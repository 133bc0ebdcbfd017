#include "gui/data/fabric/wiring.hpp"

#include <QByteArray>
#include <QHash>
#include <QLatin1String>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QXmlStreamAttributes>
#include <QXmlStreamReader>
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "gui/data/designs/runner.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"
#include "topology/shapes/host_list.hpp"
#include "topology/shapes/wiring.hpp"

namespace racktwin::gui {
namespace {

/// Only the hardware is given, so that a result still shows when its weather or job files are gone.
QByteArray exported_graph(const Result& result, const Pool& pool) {
  core::Node hardware;
  for (const char* key : {"seed", "exchange_rates"}) {
    if (const core::Node* section = result.design.scenario.find(key)) hardware.put(key, *section);
  }
  for (const char* key : {"cluster", "fabric"}) {
    if (const core::Node* section = pool.scenario->find(key)) hardware.put(key, *section);
  }
  const QTemporaryDir scratch;
  const QString file = scratch.filePath("hardware.yaml");
  core::write_file(file.toStdString(), core::to_yaml(hardware));
  Outcome outcome = run_racktwin({"fabric", file, "--export", "graphml"});
  if (outcome.has_result()) return outcome.output;
  outcome.errors.remove(QRegularExpression(QRegularExpression::escape(file) + R"([:\d]* )"));
  throw core::InputError({result.file("scenario.yaml")}, outcome.errors.toStdString());
}

void place_last_device(Wiring& wiring, const QString& kind) {
  int row = kind == "host" ? 0 : 1;
  while (row > 0 && row < 64 && qt(topology::tier_name(row - 1)) != kind) ++row;
  while (core::count_of(wiring.rows) <= row)
    wiring.rows.push_back({qt(topology::tier_name(core::count_of(wiring.rows) - 1))});
  wiring.devices.back().row = row;
  wiring.devices.back().position = core::count_of(wiring.rows[row].devices);
  wiring.rows[row].devices.push_back(core::count_of(wiring.devices) - 1);
}

/// An import lists its switches in no useful order, so each goes above the middle of what is cabled to it from below.
/// Those of the top tier reach nearly everything, and go by their names.
void untangle(Wiring& wiring) {
  std::vector<double> sums(wiring.devices.size());
  std::vector<double> counts(wiring.devices.size());
  for (Wiring::Row& row : wiring.rows) {
    std::ranges::stable_sort(row.devices, {}, [&](int device) { return sums[device] / std::max(1.0, counts[device]); });
    if (&row == &wiring.rows.back() && wiring.rows.size() > 2)
      std::ranges::stable_sort(row.devices, topology::naturally_before,
                               [&](int device) { return wiring.devices[device].name.toStdString(); });

    for (int position = 0; position < core::count_of(row.devices); ++position) {
      Wiring::Device& device = wiring.devices[row.devices[position]];
      device.position = position;
      for (const int cable : device.up) {
        sums[wiring.cables[cable].upper] += (position + 0.5) / core::count_of(row.devices);
        counts[wiring.cables[cable].upper] += 1;
      }
    }
  }
}

}  // namespace

Wiring read_wiring(const Result& result, const Pool& pool) {
  Wiring wiring{.rows = {{"node"}}};
  QHash<QString, QString> meanings;
  for (QXmlStreamReader xml(exported_graph(result, pool)); !xml.atEnd();) {
    if (xml.readNext() != QXmlStreamReader::StartElement) continue;
    const QXmlStreamAttributes attributes = xml.attributes();
    if (xml.name() == u"key") {
      meanings[attributes.value("id").toString()] = attributes.value("attr.name").toString();
    } else if (xml.name() == u"node") {
      wiring.devices.emplace_back();
    } else if (xml.name() == u"edge") {
      const auto end = [&](const char* name) { return attributes.value(QLatin1String(name)).mid(1).toInt(); };
      wiring.devices.at(end("source")).up.push_back(core::count_of(wiring.cables));
      wiring.cables.push_back({end("source"), end("target")});
    } else if (xml.name() == u"data") {
      const QString meaning = meanings.value(attributes.value(QLatin1String("key")).toString());
      const QString text = xml.readElementText();
      if (meaning == u"gbps") wiring.cables.back().gigabits = text.toDouble();
      if (meaning == u"name") wiring.devices.back().name = text;
      if (meaning == u"kind") place_last_device(wiring, text);
    }
  }
  const double nodes = result.figure(pool.keys + "cluster.nodes");
  for (const int host : wiring.rows.front().devices)
    wiring.devices[host].is_other_host = wiring.devices[host].position >= nodes;

  // An import does not say which nodes share a rack.
  if (node_at(*pool.scenario, "fabric.import") != nullptr) {
    untangle(wiring);
  } else {
    wiring.rack_nodes = std::max(1, qt(pool.scenario->nearest("cluster.node.per_rack").text).toInt());
  }
  return wiring;
}

std::vector<int> Wiring::parts_up_to(int row, bool counts_dead) const {
  boost::disjoint_sets_with_storage<> sets(devices.size());
  for (const Cable& cable : cables) {
    if (devices[cable.lower].row > 0 && devices[cable.upper].row <= row && (counts_dead || cable.gigabits > 0))
      sets.union_set(cable.lower, cable.upper);
  }
  std::vector<int> parts(devices.size());
  for (std::size_t device = 0; device < parts.size(); ++device) parts[device] = static_cast<int>(sets.find_set(device));
  return parts;
}

std::vector<int> Wiring::pod_starts() const {
  const std::vector<int> parts = parts_up_to(core::count_of(rows) - 2, true);
  std::vector<int> starts;
  std::set<int> seen;
  std::optional<int> previous;
  for (const int node : rows.front().devices) {
    const int part = devices[node].up.empty() ? -1 : parts[cables[devices[node].up.front()].upper];
    if (std::exchange(previous, part) == part) continue;
    if (!seen.insert(part).second) return {0};
    starts.push_back(devices[node].position);
  }
  return starts;
}

}  // namespace racktwin::gui
