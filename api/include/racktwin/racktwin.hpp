#pragma once

// The whole library. Its calls share SimGrid's one engine, so make them from one thread at a time.

#include "racktwin/batch.hpp"
#include "racktwin/calibration.hpp"
#include "racktwin/isolation.hpp"
#include "racktwin/layout.hpp"
#include "racktwin/reconciliation.hpp"
#include "racktwin/scenario.hpp"
#include "racktwin/simulation.hpp"
