#pragma once

#include <racktwin/layout.hpp>

#include "plan/frontier/rollout_search.hpp"
#include "plan/frontier/serving_frontier.hpp"

namespace racktwin::api {

/// With `options.top` points of it, evenly spaced. `job` is its position in the `document`.
[[nodiscard]] LayoutSearch describe_frontier(const plan::ServingFrontier& frontier, const core::Node& document, int job,
                                             const LayoutOptions& options);

[[nodiscard]] LayoutSearch describe_splits(const plan::RolloutRanking& ranking, int top);

}  // namespace racktwin::api
