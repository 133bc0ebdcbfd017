#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/quantity.hpp"

namespace racktwin::core {

inline constexpr Bytes largest_data_file = 256 * mebibyte;

/// The file's bytes, unzipped if it is gzip. More than `limit` of them is an InputError.
[[nodiscard]] std::string read_bytes(const std::string& path, Bytes limit);

/// UTF-8 text without a byte-order mark. Lines that end in a lone CR, as from Excel on a Mac, end in LF, and the
/// no-break spaces of text copied from a web page are plain ones.
[[nodiscard]] std::string read_text(const std::string& path, Bytes limit = largest_data_file);

/// `path` as seen from the folder that holds `file`, made absolute.
[[nodiscard]] std::string beside(const std::string& file, const std::string& path);

/// Afterwards the file is whole and new, or as it was before.
void write_file(const std::string& path, std::string_view content);

/// Relative names and contents.
using Files = std::vector<std::pair<std::string, std::string>>;

/// Empty where there is no such file.
[[nodiscard]] std::string content_of(const Files& files, const std::string& name);

/// Refuses a folder that `write_folder` could not replace without destroying something of the user's.
void check_replaceable(const std::string& path);

/// Writes a sibling folder and swaps it in, so that a reader sees all of the old files or all of the new ones.
void write_folder(const std::string& path, const Files& files);

}  // namespace racktwin::core
