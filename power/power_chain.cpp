#include "power/power_chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/arithmetic.hpp"

namespace racktwin::power {
namespace {

constexpr std::array block_levels{ChainLevel::transformer, ChainLevel::generator, ChainLevel::ups};

/// The next of Renard's R10 series, in which such equipment is rated.
Watts rating_for(Watts load) {
  constexpr std::array series{1.0, 1.25, 1.6, 2.0, 2.5, 3.15, 4.0, 5.0, 6.3, 8.0, 10.0};
  const double needed = std::max(load, 10 * kilowatt).value();
  const double decade = std::pow(10, std::floor(std::log10(needed)));
  return Watts(decade * *std::lower_bound(series.begin(), series.end() - 1, needed / decade));
}

}  // namespace

PowerChain::PowerChain(std::vector<RackDemand> racks, double site_over_it, const topology::PlantUnits& units,
                       Redundancy redundancy)
    : racks_(std::move(racks)), units_(units), redundancy_(redundancy) {
  std::vector<Span> busways;
  for (int rack = 0; rack < core::count_of(racks_); ++rack) {
    const bool goes_on = rack > 0 && racks_[rack].row == racks_[rack - 1].row &&
                         busways.back().power + racks_[rack].power <= std::min(units.busway, units.ups);
    if (!goes_on) busways.push_back({rack});
    busways.back().end = rack + 1;
    busways.back().power += racks_[rack].power;
  }

  Span site;
  for (int number = 0; const Span& busway : busways) {
    if (blocks_.empty() || blocks_.back().power + busway.power > units.ups) blocks_.push_back({busway.first});
    for (Span* whole : {&blocks_.back(), &site}) {
      whole->end = busway.end;
      whole->power += busway.power;
    }
    add(ChainLevel::busway, fmt::format("-{}", ++number), busway.power, busway, core::count_of(blocks_) - 1);
  }
  add(ChainLevel::utility, "", site_over_it * site.power, site, -1);

  for (int first = 0; first < core::count_of(blocks_); first += units.blocks_a_reserve) {
    const std::size_t first_part = parts_.size();
    for (int block = first; block < std::min(core::count_of(blocks_), first + units.blocks_a_reserve); ++block) {
      const Span& span = blocks_[block];
      for (const ChainLevel level : block_levels)
        add(level, fmt::format("-{}", block + 1), level == ChainLevel::ups ? span.power : site_over_it * span.power,
            span, block);
      add_coolant_units(span, block);
    }
    if (redundancy == Redundancy::n_plus_one) add_reserves(first_part, first);
  }
  std::ranges::stable_sort(parts_, {}, &ChainPart::level);
}

void PowerChain::add(ChainLevel level, const std::string& number, Watts load, const Span& racks, int block) {
  ChainPart part{core::name_of(level) + number, level, rating_for(load), load, block, racks.first, racks.end};
  if (redundancy_ != Redundancy::two_n) return parts_.push_back(part);

  part.design = load / 2;
  parts_.push_back(part);
  parts_.back().name += "-a";
  part.is_redundant = true;
  part.name += "-b";
  parts_.push_back(part);
}

void PowerChain::add_reserves(std::size_t first_part, int first_block) {
  for (const ChainLevel level : block_levels) {
    ChainPart reserve{fmt::format("{}-reserve-{}", core::name_of(level), first_block / units_.blocks_a_reserve + 1),
                      level};
    reserve.block = first_block;
    reserve.is_redundant = true;
    for (std::size_t part = first_part; part < parts_.size(); ++part) {
      if (parts_[part].level == level) reserve.capacity = std::max(reserve.capacity, parts_[part].capacity);
    }
    parts_.push_back(reserve);
  }
}

void PowerChain::add_coolant_units(const Span& racks, int block) {
  Watts heat;
  for (int rack = racks.first; rack < racks.end; ++rack) heat += racks_[rack].liquid_heat;
  if (heat == Watts{}) return;

  const auto needed = static_cast<int>(std::ceil(heat / units_.coolant_unit));
  const int installed = std::array{needed, needed + 1, 2 * needed}[static_cast<int>(redundancy_)];
  const Watts capacity = std::min(units_.coolant_unit, rating_for(heat / needed));
  for (int unit = 0; unit < installed; ++unit) {
    parts_.push_back({fmt::format("coolant-unit-{}-{}", block + 1, unit + 1), ChainLevel::coolant_unit, capacity,
                      heat / installed, block, racks.first, racks.end, unit >= needed});
  }
}

Watts PowerChain::stranded(ChainLevel level) const {
  Watts unused;
  for (const ChainPart& part : parts_) {
    if (part.level == level) unused += (part.is_redundant ? Watts{} : part.capacity) - part.design;
  }
  return std::max(Watts{}, unused);
}

/// A reserve stands in for the first of its blocks that needs it.
bool PowerChain::works(ChainLevel level, int block, const std::set<int>& out) const {
  const int first_of_group = block - block % units_.blocks_a_reserve;
  bool has_reserve = false;
  for (int index = 0; const ChainPart& part : parts_) {
    const bool is_out = out.contains(index++);
    if (part.level != level) continue;

    const bool is_reserve = part.is_redundant && redundancy_ == Redundancy::n_plus_one;
    if (!is_reserve && part.block == block && !is_out) return true;
    if (is_reserve && part.block == first_of_group && !is_out) has_reserve = true;
  }

  const auto came_first = [&](int index) {
    const ChainPart& part = parts_[index];
    return part.level == level && !part.is_redundant && part.block >= first_of_group && part.block < block;
  };
  return has_reserve && std::ranges::none_of(out, came_first);
}

std::vector<double> PowerChain::supply_without(const std::set<int>& out) const {
  std::vector<double> supply(racks_.size());
  std::vector<Watts> cooling(blocks_.size());
  std::vector<Watts> heat(blocks_.size());
  for (int index = 0; const ChainPart& part : parts_) {
    const bool is_out = out.contains(index++);
    if (part.level == ChainLevel::busway && !is_out)
      std::fill(supply.begin() + part.first_rack, supply.begin() + part.end_rack, 1);
    if (part.level != ChainLevel::coolant_unit) continue;
    heat[part.block] += part.design;
    cooling[part.block] += is_out ? Watts{} : part.capacity;
  }

  const bool has_grid = works(ChainLevel::utility, -1, out);
  for (int block = 0; block < core::count_of(blocks_); ++block) {
    const bool has_source =
        (has_grid && works(ChainLevel::transformer, block, out)) || works(ChainLevel::generator, block, out);
    const bool has_power = has_source && works(ChainLevel::ups, block, out);
    for (int rack = blocks_[block].first; rack < blocks_[block].end; ++rack) {
      if (!has_power) supply[rack] = 0;
      if (racks_[rack].liquid_heat > Watts{}) supply[rack] *= std::min(1.0, cooling[block] / heat[block] + 1e-9);
    }
  }
  return supply;
}

}  // namespace racktwin::power
