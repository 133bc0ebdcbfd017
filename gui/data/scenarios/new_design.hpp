#pragma once

#include <QStringList>

namespace racktwin::gui {

/// The answers to File > New.
struct NewDesign {
  enum class Work { training, serving, reinforcement };

  Work work = Work::training;
  QString model;
  QString amount;  // Tokens, a rate of requests, or steps.
  QString node;
  QString size;
  bool is_in_racks = false;
  QString technology;
  int site = 0;
};

/// Each sets the weather, the grid's carbon and the price together.
[[nodiscard]] QStringList site_names();

/// One job's YAML, on one line.
[[nodiscard]] QString job_text(const QString& name, NewDesign::Work work, const QString& model, const QString& amount);

[[nodiscard]] QString scenario_text(const NewDesign& design);

}  // namespace racktwin::gui
