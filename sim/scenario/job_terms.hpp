#pragma once

#include <string>

#include "core/settings.hpp"

namespace racktwin::sim {

/// What a job asks of the scheduler, whatever its work is.
struct JobTerms {
  double priority = 0;
  std::string tenant;
};

void declare(core::Settings& settings, JobTerms& terms);

}  // namespace racktwin::sim
