#include "gui/data/facility_series.hpp"

#include <vector>

#include "core/calendar.hpp"
#include "gui/data/columns.hpp"

namespace racktwin::gui {

FacilitySeries read_facility(const Result& result) {
  FacilitySeries series;
  std::vector<double> durations;
  read_in_stretches(result.file("facility.csv"), "duration_s", [&](const core::Table& table) {
    const int time = table.column("time");
    for (const core::Row& row : table.rows) {
      try {
        series.times.push_back(core::parse_instant(row.at(time)).value());
      } catch (const core::ValueError& error) {
        throw core::InputError({table.file, row.line}, error.what());
      }
    }
    append_numbers(table, "duration_s", durations);
    for (const char* name : {"facility_kw", "it_kw", "pue", "dry_bulb_c", "wet_bulb_c", "supply_c", "gpu_c",
                             "carbon_g_per_kwh", "price_usd_per_mwh"})
      append_numbers(table, name, series.columns[name]);
  });
  if (!durations.empty()) series.times.push_back(series.times.back() + durations.back());
  check_in_order(result.file("facility.csv"), series.times);
  return series;
}

}  // namespace racktwin::gui
