#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace racktwin::core {

/// Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;
};

struct Diagnostic {
  Location where;
  std::string key;      // Dotted path of the setting, if there is one.
  std::string message;  // What is wrong, then how to go on.
};

/// `file:line:column: key: message`, without the parts that are unknown.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);

/// Input that cannot be used, with every fault that was found in it.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(Location where, std::string message);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

/// A bad value, raised by code that does not know where the value came from. Its caller adds the place.
class ValueError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A setting that conflicts with others. `key` is relative to the section that was checked.
struct Conflict {
  std::string key;
  std::string message;
};

/// "did you mean 'x'?" where a choice is close to `given`, else a list of the choices.
[[nodiscard]] std::string suggest(std::string_view given, const std::vector<std::string>& choices);

}  // namespace racktwin::core
