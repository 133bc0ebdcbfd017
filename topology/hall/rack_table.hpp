#pragma once

#include <optional>
#include <string>
#include <vector>

namespace racktwin::topology {

struct ListedDevice {
  std::string name;
  std::string rack;
  std::string row;  // Empty where the table has none.
  std::string role;
  std::optional<int> position;
  int line = 0;
};

struct RackTable {
  std::string file;
  std::vector<ListedDevice> devices;  // Those that have a name and a rack.
};

/// A table with the columns name and rack, and perhaps row or location, position and role.
[[nodiscard]] RackTable read_rack_table(const std::string& path);

}  // namespace racktwin::topology
