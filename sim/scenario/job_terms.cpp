#include "sim/scenario/job_terms.hpp"

namespace racktwin::sim {

void declare(core::Settings& settings, JobTerms& terms) {
  settings.add("priority", terms.priority, "Higher starts first.").within(-1e12, 1e12);
  settings.add("tenant", terms.tenant, "Whose share and quota it counts against.");
}

}  // namespace racktwin::sim
