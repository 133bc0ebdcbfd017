#pragma once

#include <string>

#include "core/files/file.hpp"
#include "core/outputs/inputs.hpp"

namespace racktwin::core {

enum class FolderKind { run, plan, sweep, chakra, catalog, hall };

/// A sweep's folder has this from its start, long before it has a table.
inline constexpr const char* sweep_mark_file = ".racktwin-sweep";

/// Throws an InputError unless the folder is new, empty, or an earlier result of that kind which is unchanged and holds
/// none of the `inputs`. A sweep's folder may hold other files too.
void check_replaceable(const std::string& path, FolderKind kind, const Inputs& inputs);

/// Exchanges the folder's result for `files`, and touches nothing else in it. The folder stays the same one, and a file
/// that is replaced keeps its mode. A failure leaves the old result; a kill in the instant of the exchange leaves one
/// that no reader takes and the next call replaces.
void write_folder(const std::string& path, FolderKind kind, const Files& files);

}  // namespace racktwin::core
