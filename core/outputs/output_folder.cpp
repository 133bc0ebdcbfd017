#include "core/outputs/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/error.hpp"
#include "core/files/draft.hpp"
#include "core/files/manifest.hpp"
#include "core/outputs/output_file.hpp"

namespace racktwin::core {
namespace {

namespace fs = std::filesystem;

/// Inside the folder, which may be a mount point or stand in one that is read-only.
constexpr const char* draft_folder = ".racktwin-partial";

struct KindOfResult {
  FolderKind kind;
  const char* noun;
  const char* main_file;  // Tells the kind. It is the first to go and the last to come.
};

/// A plan has a results.csv too, and so comes before the sweep.
constexpr std::array kinds_of_result{KindOfResult{FolderKind::run, "a run", "summary.json"},
                                     KindOfResult{FolderKind::plan, "a plan", "plan.json"},
                                     KindOfResult{FolderKind::sweep, "a sweep", "results.csv"},
                                     KindOfResult{FolderKind::chakra, "a Chakra export", "comm_groups.json"},
                                     KindOfResult{FolderKind::catalog, "a fit of the catalog", "fit.json"},
                                     KindOfResult{FolderKind::hall, "a hall", "hall.json"}};

const KindOfResult& about(FolderKind kind) { return *std::ranges::find(kinds_of_result, kind, &KindOfResult::kind); }

std::vector<std::string> sweep_tables() { return {"results.csv", "space.json", "intervals.csv"}; }

/// Commands that use one folder at once take turns, where its file system has locks.
class TurnAtFolder {
 public:
  explicit TurnAtFolder(const fs::path& folder) : file_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    flock(file_, LOCK_EX);
  }
  TurnAtFolder(const TurnAtFolder&) = delete;
  TurnAtFolder& operator=(const TurnAtFolder&) = delete;
  ~TurnAtFolder() { close(file_); }

 private:
  int file_;
};

/// What a folder holds now. Its refusals name the folder as the user did.
class StoredResult {
 public:
  StoredResult(const std::string& path, const fs::path& folder)
      : path_(path), folder_(folder), manifest_(Manifest::of(folder)), is_sweep_(fs::exists(folder / sweep_mark_file)) {
    // Version 0.1 kept no list of a sweep's tables.
    if (is_sweep_ && manifest_.is_empty() && has("space.json"))
      manifest_ = Manifest::of_names(sweep_tables(), fs::last_write_time(folder / "space.json"));
  }

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] bool is_sweep() const { return is_sweep_; }
  [[nodiscard]] bool has(const std::string& name) const { return fs::exists(fs::symlink_status(folder_ / name)); }

  /// The relative names of what it holds, without racktwin's own records. Only the result's subfolders are entered, and
  /// no link is followed.
  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (fs::recursive_directory_iterator entry(folder_), end; entry != end; ++entry) {
      const std::string name = entry->path().lexically_relative(folder_);
      const bool is_folder = fs::is_directory(entry->symlink_status());
      if (is_folder && manifest_.lists_any_in(name)) continue;
      entry.disable_recursion_pending();

      std::error_code unreadable;
      const bool is_record = name == manifest_file || name == unfinished_manifest_file || name == draft_folder;
      if (!is_record && !(is_folder && fs::is_empty(entry->path(), unreadable))) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
  }

  /// Those of `files` that the manifest lists.
  [[nodiscard]] std::vector<std::string> own_files() const {
    std::vector<std::string> names = files();
    std::erase_if(names, [&](const std::string& name) { return !manifest_.lists(name); });
    return names;
  }

  void refuse_other_kind(FolderKind wanted) const {
    const std::optional<FolderKind> found = kind();
    if (!found || found == wanted) return;
    throw InputError({path_}, fmt::format("holds {}, which {} does not replace; name another folder",
                                          about(*found).noun, about(wanted).noun));
  }

  void refuse_changed() const {
    for (const std::string& name : own_files()) {
      if (manifest_.is_unchanged(folder_, name)) continue;
      throw InputError({path_}, fmt::format("holds {}, which has been changed since racktwin wrote it; move that file "
                                            "away, or name another folder",
                                            name));
    }
  }

  void refuse_foreign(const std::string& name) const {
    if (!has(name) || (manifest_.lists(name) && !fs::is_directory(folder_ / name))) return;
    throw InputError({path_}, fmt::format("holds {}, which racktwin did not write; name a new or empty folder", name));
  }

 private:
  [[nodiscard]] std::optional<FolderKind> kind() const {
    if (is_sweep_) return FolderKind::sweep;
    for (const KindOfResult& each : kinds_of_result) {
      if (manifest_.lists(each.main_file)) return each.kind;
    }
    return std::nullopt;
  }

  std::string path_;
  fs::path folder_;
  Manifest manifest_;
  bool is_sweep_;
};

/// With the subfolders that it leaves empty.
void remove_from(const fs::path& folder, const fs::path& name) {
  fs::remove(folder / name);
  for (fs::path inner = name.parent_path(); !inner.empty(); inner = inner.parent_path())
    rmdir((folder / inner).c_str());
}

void move_in(const Draft& draft, const fs::path& folder, const std::string& name) {
  fs::create_directories((folder / name).parent_path());
  fs::rename(draft.path() / name, folder / name);
}

}  // namespace

void check_replaceable(const std::string& path, FolderKind kind, const Inputs& inputs) {
  const fs::path folder = real_path(path);
  if (fs::exists(folder) && !fs::is_directory(folder)) throw InputError({path}, "is a file; name a folder");
  check_writable_folder(folder, path);
  if (!fs::exists(folder)) return;

  const TurnAtFolder turn(folder);
  const StoredResult stored(path, folder);
  stored.refuse_other_kind(kind);
  for (const std::string& name : stored.is_sweep() ? sweep_tables() : stored.files()) {
    if (inputs.contains(folder / name))
      throw InputError({path}, fmt::format("holds {}, which is an input of this command; name another folder", name));
    stored.refuse_foreign(name);
  }
  stored.refuse_changed();
}

void write_folder(const std::string& path, FolderKind kind, const Files& files) {
  const fs::path folder = real_path(path);
  fs::create_directories(folder);
  const TurnAtFolder turn(folder);

  // The work since `check_replaceable` may have taken hours.
  const StoredResult old(path, folder);
  old.refuse_other_kind(kind);
  old.refuse_changed();
  for (const auto& [name, content] : files) old.refuse_foreign(name);

  // All that needs room on the disk comes before anything is given up.
  const Draft draft(folder / draft_folder);
  fs::remove_all(draft.path());
  fs::create_directory(draft.path());
  Manifest fresh;
  for (const auto& [name, content] : files) {
    fs::create_directories((draft.path() / name).parent_path());
    write_draft(draft.path() / name, content, folder / name);
    fresh.add(name, content);
  }
  Manifest both = old.manifest();
  both.add(fresh);
  write_draft(draft.path() / manifest_file, fresh.text(), folder / manifest_file);
  write_draft(draft.path() / unfinished_manifest_file, both.text(), folder / unfinished_manifest_file);

  const std::string main_file = about(kind).main_file;
  const std::vector<std::string> old_files = old.own_files();
  move_in(draft, folder, unfinished_manifest_file);
  if (old.manifest().lists(main_file)) fs::remove(folder / main_file);
  for (const auto& [name, content] : files) {
    if (name != main_file) move_in(draft, folder, name);
  }
  for (const std::string& name : old_files) {
    if (!fresh.lists(name)) remove_from(folder, name);
  }
  if (fresh.lists(main_file)) move_in(draft, folder, main_file);
  move_in(draft, folder, manifest_file);
  fs::remove(folder / unfinished_manifest_file);
}

}  // namespace racktwin::core
