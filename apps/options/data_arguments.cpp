#include "apps/options/data_arguments.hpp"

#include <filesystem>

#include "model/usage_error.hpp"

namespace sixma {

void DataArguments::declare(CommandLine& line) {
  line.section("Data");
  line.add("--positive", files.positive, "Windows around sites: FASTA, a table, or one a line")
      .shown_as("FILE");
  line.add("--negative", files.negative, "Windows around other bases").shown_as("FILE");
  line.add("--labelled,--labeled", files.labelled, "Tables of windows and labels").shown_as("FILE");
}

Dataset DataArguments::read(std::optional<WindowShape> shape, Progress& progress) const {
  if (paths().empty())
    throw UsageError("give the data as --positive FILE --negative FILE, or as --labelled FILE");
  Dataset data = read_dataset(files, shape);
  if (data.skipped.total() > 0) progress.warn(data.skipped.describe(data.shape));
  return data;
}

std::vector<std::string> DataArguments::paths() const {
  std::vector<std::string> all = files.positive;
  all.insert(all.end(), files.negative.begin(), files.negative.end());
  all.insert(all.end(), files.labelled.begin(), files.labelled.end());
  return all;
}

std::string DataArguments::words() const {
  std::string text;
  const auto add = [&](const char* option, const std::vector<std::string>& paths) {
    if (!paths.empty()) text += (text.empty() ? "" : " ") + std::string(option);
    for (const std::string& path : paths) text += " " + file_word(path);
  };
  add("--positive", files.positive);
  add("--negative", files.negative);
  add("--labelled", files.labelled);
  return text;
}

void add_windows_argument(CommandLine& line, std::vector<std::string>& files) {
  line.add("windows", files, "FASTA, a table or one window a line; may be gzipped; - is stdin")
      .required()
      .shown_as("FILE");
}

std::string file_word(const std::string& path) { return shell_word(std::filesystem::path(path).filename()); }

}  // namespace sixma
