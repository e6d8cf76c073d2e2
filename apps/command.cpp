#include "apps/command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "apps/process/console.hpp"
#include "apps/process/launch.hpp"
#include "apps/shell/manual.hpp"
#include "apps/version.hpp"
#include "data/io/text.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr std::string_view kExampleHeading = "Example:\n  ";

std::string command_line = "sixma";

// CLI11's own conversions read 010 as eight, and let NaN through a range.
template <class T>
T convert(const std::string& name, const std::string& text) {
  if constexpr (std::is_arithmetic_v<T>) {
    const std::optional<T> number = parse_number<T>(text);
    if (number && std::isfinite(static_cast<double>(*number))) return *number;
    throw CLI::ValidationError(name,
                               fmt::format("{} is not a {}", excerpt(text),
                                           std::is_integral_v<T> ? "whole number that fits" : "number"));
  } else {
    return text;
  }
}

template <class T>
constexpr const char* kValueName = std::is_integral_v<T>         ? "N"
                                   : std::is_floating_point_v<T> ? "X"
                                                                 : "TEXT";

template <class T>
CLI::Option* add_single(CLI::App& app, const std::string& name, auto& target) {
  const auto assign = [&target, name](const std::string& text) { target = convert<T>(name, text); };
  return app.add_option_function<std::string>(name, assign)->type_name(kValueName<T>);
}

template <class T>
CLI::Option* add_target(CLI::App& app, const std::string& name, T& target) {
  return add_single<T>(app, name, target)->default_str(fmt::format("{}", target));
}

template <class T>
CLI::Option* add_target(CLI::App& app, const std::string& name, std::optional<T>& target) {
  return add_single<T>(app, name, target);
}

template <class T>
CLI::Option* add_target(CLI::App& app, const std::string& name, std::vector<T>& target) {
  const auto assign = [&target, name](const std::vector<std::string>& texts) {
    target.clear();
    for (const std::string& text : texts) target.push_back(convert<T>(name, text));
  };
  return app.add_option_function<std::vector<std::string>>(name, assign)->type_name(kValueName<T>);
}

OptionManual manual_of(const CLI::Option& option) {
  OptionManual manual{.name = option.get_single_name(),
                      .value = option.get_type_name(),
                      .initial = option.get_default_str(),
                      .section = lower_case(option.get_group()) == "options" ? "" : option.get_group(),
                      .help = option.get_description(),
                      .required = option.get_required(),
                      .takes_many = option.get_allow_extra_args()};
  for (const std::string& name : option.get_snames()) manual.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) manual.flags.push_back("--" + name);
  return manual;
}

Manual manual_of(const CLI::App& app) {
  Manual manual{app.get_name(), app.get_description(), app.get_footer().substr(kExampleHeading.size())};
  for (const CLI::Option* option : app.get_options()) manual.options.push_back(manual_of(*option));
  for (const CLI::App* command : app.get_subcommands({})) manual.commands.push_back(manual_of(*command));
  return manual;
}

// Returns false if the arguments ask for help, which it prints.
bool parse(CLI::App& app, int argc, const char* const* argv) try {
  app.parse(argc, argv);
  return true;
} catch (const CLI::Success& request) {
  if (leads_launch()) app.exit(request);
  return false;
} catch (const CLI::ParseError& error) {
  const auto chosen = app.get_subcommands();
  if (chosen.empty() && argc > 1 && argv[1][0] != '-')
    throw UsageError(fmt::format("{} is not a subcommand\n{}", excerpt(argv[1]), app.help()));
  // CLI11 lists them backwards, and only once nothing that is required is missing.
  std::vector<std::string> unknown = app.remaining(true);
  std::erase(unknown, "--");
  const std::string problem =
      unknown.empty() ? error.what() : fmt::format("not expected: {}", fmt::join(unknown, " "));
  throw UsageError(fmt::format("{}\nSee sixma {}--help.", problem,
                               chosen.empty() ? "" : chosen.front()->get_name() + " "));
}

}  // namespace

Option Option::required() { return Option(option_->required()); }
Option Option::comma_separated() { return Option(option_->delimiter(',')->allow_extra_args(false)); }
Option Option::one_at_a_time() { return Option(option_->allow_extra_args(false)); }
Option Option::shown_as(const std::string& name) { return Option(option_->type_name(name)); }
Option Option::excludes(Option other) { return Option(option_->excludes(other.option_)); }

Option Option::range(double least, double most) {
  return Option(option_->check([=](const std::string& text) {
    const double value = parse_number<double>(text).value_or(least);
    return value < least || value > most ? fmt::format("{} is not from {} to {}", text, least, most) : "";
  }));
}

template <class T>
Option CommandLine::add(const std::string& name, T& target, const std::string& help) {
  return Option(add_target(app_, name, target)->description(help));
}

#define SIXMA_OPTION_TYPE(T)                                                                             \
  template Option CommandLine::add<T>(const std::string&, std::type_identity_t<T>&, const std::string&); \
  template Option CommandLine::add(const std::string&, std::optional<T>&, const std::string&);           \
  template Option CommandLine::add(const std::string&, std::vector<T>&, const std::string&);
SIXMA_OPTION_TYPE(int)
SIXMA_OPTION_TYPE(std::uint64_t)
SIXMA_OPTION_TYPE(double)
SIXMA_OPTION_TYPE(std::string)

Option CommandLine::flag(const std::string& name, bool& target, const std::string& help) {
  return Option(app_.add_flag_callback(name, [&target] { target = true; }, help));
}

Option CommandLine::pick(const std::string& name, const std::vector<std::string>& names,
                         const std::string& initial, const std::function<void(std::size_t)>& chosen,
                         const std::string& help) {
  const auto assign = [=](const std::string& text) {
    const auto found = std::ranges::find(names, lower_case(text));
    if (found == names.end())
      throw CLI::ValidationError(name,
                                 fmt::format("{} is not one of {}", excerpt(text), fmt::join(names, ", ")));
    chosen(found - names.begin());
  };
  return Option(app_.add_option_function<std::string>(name, assign, help)
                    ->type_name(fmt::to_string(fmt::join(names, "|")))
                    ->default_str(initial));
}

void CommandLine::section(const std::string& heading) { app_.option_defaults()->group(heading); }

void CommandLine::reword(const std::string& flag, const std::string& help) {
  app_.get_option(flag)->description(help);
}

void run_command(std::span<const CommandEntry> entries, int argc, const char* const* argv) {
  CLI::App app("Finds DNA N6-methyladenine (6mA) sites.", "sixma");
  app.set_version_flag("--version", version());
  const CLI::Option* man = app.add_flag("--man")->description("Print the man page, in roff");
  const CLI::Option* parse_only =
      app.add_flag("--parse-only")->description("Check the spelling of a command's options, and run nothing");
  app.require_subcommand(0, 1);
  app.footer(fmt::format("{}{}", kExampleHeading, entries.front().example));
  std::vector<std::unique_ptr<Command>> commands;
  for (const CommandEntry& entry : entries) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
    subcommand->footer(fmt::format("{}{}", kExampleHeading, entry.example));
    CommandLine line(*subcommand);
    commands.emplace_back(entry.make())->declare(line);
  }
  // The scripts in shell/ pass a half-typed line, which is not for the parser.
  if (argc > 1 && std::string_view(argv[1]) == "--complete")
    return print(completions(manual_of(app), std::vector<std::string>(argv + 2, argv + argc)));
  // The build runs this, perhaps under a launcher, so it must not wait for other ranks.
  if (argc == 2 && man->check_name(argv[1])) return print(man_page(manual_of(app)));

  for (int i = 1; i < argc; ++i) command_line += " " + shell_word(argv[i]);
  join_launch(command_line);
  if (!parse(app, argc, argv)) return;
  if (man->count() > 0) throw UsageError("--man takes nothing more; try sixma --man | man -l -");
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!app.got_subcommand(entries[i].name)) continue;
    if (parse_only->count() == 0 && takes_part(commands[i]->spreads())) commands[i]->run();
    return;
  }
  throw UsageError("name a subcommand\n" + app.help());
}

const std::string& typed_command() { return command_line; }

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_./,:=+@").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace sixma
