#pragma once

#include <QString>
#include <QStringList>
#include <vector>

#include "gui/data/results/result.hpp"

namespace racktwin::gui {

/// A result's timeline.json: one step of each job.
struct StepTimeline {
  struct Lane {
    int program = 0;
    QString name;
  };
  struct Span {
    double start_s = 0;
    double end_s = 0;
    int lane = 0;
    int activity = 0;
    int name = 0;
    int microbatch = -1;
    int layer = -1;  // If it can be opened.
  };

  /// A kernel or a collective, in time from its layer's start.
  struct Part {
    double start_s = 0;
    double end_s = 0;
    QString name;
    QString activity;
    bool is_collective = false;
  };

  QStringList programs;     // "pretrain: stage 3".
  std::vector<Lane> lanes;  // By program, with compute first.
  std::vector<Span> spans;
  QStringList activities;  // As the keys of a step's breakdown.
  QStringList names;
  std::vector<std::vector<Part>> layers;
};

[[nodiscard]] StepTimeline read_timeline(const Result& result);

}  // namespace racktwin::gui
