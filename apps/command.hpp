// What a subcommand is. Only command.cpp includes CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace sixma {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required();
  // Both ends are allowed.
  Option range(double least, double most);
  Option comma_separated();
  // For a list that must not swallow a positional argument: each value has its own flag.
  Option one_at_a_time();
  // Names the value in --help, such as FILE.
  Option shown_as(const std::string& name);
  Option excludes(Option other);

 private:
  CLI::Option* option_;
};

// A name without dashes is positional. A target's value when it is declared is its default.
class CommandLine {
 public:
  explicit CommandLine(CLI::App& app) : app_(app) {}

  // T is int, std::uint64_t, double or std::string, or a std::optional or std::vector of one.
  template <class T>
  Option add(const std::string& name, T& target, const std::string& help);
  Option flag(const std::string& name, bool& target, const std::string& help);

  // `target` is a Value or a std::optional of one.
  template <class Value>
  Option choice(const std::string& name, auto& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::vector<std::string> names;
    std::string initial;
    for (const auto& [text, value] : choices) {
      names.push_back(text);
      if (target == value) initial = text;
    }
    return pick(
        name, names, initial, [&target, choices](std::size_t i) { target = choices[i].second; }, help);
  }

  // The heading in --help of the options that follow.
  void section(const std::string& heading);
  // Replaces the help of a shared option that means something else in this command.
  void reword(const std::string& flag, const std::string& help);

 private:
  Option pick(const std::string& name, const std::vector<std::string>& names, const std::string& initial,
              const std::function<void(std::size_t)>& chosen, const std::string& help);

  CLI::App& app_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(CommandLine& line) = 0;
  // Whether all of a launcher's ranks run it. If not, rank 0 runs it alone.
  virtual bool spreads() const { return false; }
  virtual void run() = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  const char* example;
  std::unique_ptr<Command> (*make)();
};

// Runs the subcommand that the arguments name, or prints help. Throws UsageError for wrong usage.
void run_command(std::span<const CommandEntry> entries, int argc, const char* const* argv);

// The command line that run_command was given, as a shell needs it typed.
const std::string& typed_command();

// A word as a shell needs it typed.
std::string shell_word(const std::string& word);

}  // namespace sixma
