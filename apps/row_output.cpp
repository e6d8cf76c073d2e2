#include "apps/row_output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "data/output_file.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr std::string_view kKnownExtensions[] = {".csv",       ".bed", ".xlsx",   ".xls", ".json",   ".html",
                                                 ".parquet",   ".vcf", ".bcf",    ".gff", ".gff3",   ".gtf",
                                                 ".wig",       ".bw",  ".bigwig", ".bb",  ".bigbed", ".bam",
                                                 ".bedmethyl", ".zip", ".bz2",    ".xz",  ".zst"};

}  // namespace

void check_extension(const std::string& path, RowFormat format) {
  const bool table = format == RowFormat::kTable;
  const std::string extension = format_extension(path);
  if (extension == (table ? ".csv" : ".bed") || std::ranges::count(kKnownExtensions, extension) == 0) return;
  throw UsageError(
      fmt::format("-o {}: this command does not write {} files; end the name in {}, with or without .gz",
                  path, extension, table ? ".tsv or .csv" : ".bed or .bedgraph"));
}

Progress& begin_rows(const std::string& path, Console& console) {
  static Progress silent;
  console.begin();
  return path == "-" && isatty(STDOUT_FILENO) != 0 ? silent : console;
}

}  // namespace sixma
