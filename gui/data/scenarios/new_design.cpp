#include "gui/data/scenarios/new_design.hpp"

#include <array>

#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

struct UsualSite {
  const char* name;
  const char* weather;
  const char* region;
  const char* price;  // An estimate of the industrial one.
};

constexpr std::array usual_sites{UsualSite{"Virginia", "ashburn", "us-east4", "0.09"},
                                 UsualSite{"Texas", "dallas", "us-south1", "0.07"},
                                 UsualSite{"Iowa", "des-moines", "us-central1", "0.07"},
                                 UsualSite{"Oregon", "the-dalles", "us-west1", "0.08"},
                                 UsualSite{"Finland", "helsinki", "europe-north1", "0.09"},
                                 UsualSite{"Northern Sweden", "lulea", "europe-north2", "0.06"},
                                 UsualSite{"Frankfurt", "frankfurt", "europe-west3", "0.20"},
                                 UsualSite{"Mumbai", "mumbai", "asia-south1", "0.11"},
                                 UsualSite{"Singapore", "singapore", "asia-southeast1", "0.20"},
                                 UsualSite{"Tokyo", "tokyo", "asia-northeast1", "0.16"}};

QString as_yaml_text(const QString& typed) { return qt(flow_text(core::Node::scalar(typed.trimmed().toStdString()))); }

}  // namespace

QStringList site_names() {
  QStringList names;
  for (const UsualSite& site : usual_sites) names.push_back(site.name);
  return names;
}

QString job_text(const QString& name, NewDesign::Work work, const QString& model, const QString& amount) {
  constexpr std::array rest{"tokens: %3, parallelism: auto",
                            "kind: serving, parallelism: auto, requests: {rate: %3, duration: 10 min, input_tokens: "
                            "2000, output_tokens: 500}",
                            "kind: rl, steps: %3, parallelism: {tensor: 4, zero: 3}, recompute: full, rollout: "
                            "{prompts: 128, samples: 16, input_tokens: 200, "
                            "output_tokens: 2000, max_tokens: 4096, parallelism: {tensor: 4}}"};
  return (QString("{name: %1, model: %2, ") + rest.at(static_cast<int>(work)) + "}")
      .arg(name, as_yaml_text(model), as_yaml_text(amount));
}

QString scenario_text(const NewDesign& design) {
  const UsualSite& site = usual_sites.at(design.site);
  const QString job = std::array{"train", "serve", "learn"}.at(static_cast<int>(design.work));
  const QString name = design.size.trimmed() + (design.is_in_racks ? " racks of " : " GPUs of ") + design.node;
  return QString("version: 1\nname: %1\ncluster: {%2: %3, node: %4}\nfabric: {technology: %5}\n")
             .arg(as_yaml_text(name), design.is_in_racks ? "racks" : "gpus", as_yaml_text(design.size), design.node,
                  design.technology) +
         QString("facility:\n  weather: %1\n  grid: {carbon: %2, price: %3 USD/kWh}    # the price is an estimate\n")
             .arg(site.weather, site.region, site.price) +
         "jobs:\n  - " + job_text(job, design.work, design.model, design.amount) + "\n";
}

}  // namespace racktwin::gui
