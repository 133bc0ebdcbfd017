#pragma once

#include "calibrate/evidence.hpp"
#include "calibrate/stage.hpp"

namespace racktwin::calibrate {

/// The share of the expected bandwidth that the sweep's best large message reaches; nothing without a large message.
[[nodiscard]] std::optional<double> share_of_expected(const Sweep& sweep);

/// It refers to `sweeps`. What the parameters miss becomes a correction curve for each collective and group shape.
[[nodiscard]] Stage collective_stage(const std::vector<Sweep>& sweeps);

}  // namespace racktwin::calibrate
