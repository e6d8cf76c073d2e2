#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/shell/manual.hpp"
#include "apps/version.hpp"

namespace sixma {
namespace {

constexpr const char* kClosingSections = R"(.SH EXIT STATUS
0 on success, 2 for wrong usage, 75 for a job that a signal stopped with its checkpoint saved,
and 1 for any other failure.
.SH ENVIRONMENT
.TP
.B CUDA_VISIBLE_DEVICES
The GPUs that sixma may use.
.TP
.B SIXMA_MPI
If it is off, each task of mpirun or srun is a job of its own.
.TP
.B TMPDIR
Where scratch files go.
.SH SEE ALSO
The full manual is installed under share/doc/sixma.
)";

// Left alone, roff sets these as typographic hyphens and quotes, which a shell does not take.
std::string escaped(const std::string& text) {
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '-':
        roff += "\\-";
        break;
      case '\\':
        roff += "\\e";
        break;
      case '\'':
        roff += "\\(aq";
        break;
      case '`':
        roff += "\\(ga";
        break;
      case '^':
        roff += "\\(ha";
        break;
      default:
        roff += letter;
    }
  }
  return roff;
}

std::string option_entry(const OptionManual& option) {
  std::string name = option.flags.empty() ? option.name : fmt::to_string(fmt::join(option.flags, ", "));
  name = fmt::format("\\fB{}\\fR", escaped(name));
  if (!option.value.empty())
    name += fmt::format(" \\fI{}\\fR{}", escaped(option.value), option.takes_many ? "..." : "");
  if (option.required) name += " (required)";
  if (!option.initial.empty()) name += fmt::format(" (default {})", escaped(option.initial));
  return fmt::format(".TP\n{}\n{}\n", name, escaped(option.help));
}

std::string options_and_example(const Manual& command) {
  std::string roff;
  std::string section;
  for (const OptionManual& option : command.options) {
    if (option.section != section) roff += fmt::format(".PP\n{}:\n", escaped(option.section));
    section = option.section;
    roff += option_entry(option);
  }
  return roff + fmt::format(".PP\nExample:\n.IP\n.B {}\n", escaped(command.example));
}

}  // namespace

std::string man_page(const Manual& program) {
  std::string roff = fmt::format(
      ".TH SIXMA 1 \"\" \"{}\"\n.nh\n.ad l\n.SH NAME\nsixma \\- {}\n.SH SYNOPSIS\n"
      "\\fBsixma\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n"
      "Results go to stdout, and progress to stderr. An output file appears whole or not at all.\n",
      version(), escaped(program.summary));
  for (const Manual& command : program.commands)
    roff += fmt::format(".TP 20\n.B {}\n{}\n", escaped(command.name), escaped(command.summary));
  roff += ".SH OPTIONS\n" + options_and_example(program) + ".SH COMMANDS\n";
  for (const Manual& command : program.commands) {
    roff += fmt::format(".SS sixma {}\n{}.\n{}", escaped(command.name), escaped(command.summary),
                        options_and_example(command));
  }
  return roff + kClosingSections;
}

}  // namespace sixma
