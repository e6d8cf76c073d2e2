#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "apps/command.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/report/dataset_tally.hpp"
#include "data/io/output_file.hpp"
#include "data/io/text.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr const char* kMissedCalls =
    "--match-motif drew its negatives from sites without a call; where a motif is mostly methylated, as in "
    "bacteria, these are missed calls. Leave it out, or give bedMethyl, which lists unmodified sites";

void write_table(const CalledGenome& genome, const Positives& positives, const Negatives& negatives,
                 char separator, OutputFile& output) {
  std::vector<std::pair<GenomeSite, char>> rows;
  rows.reserve(positives.sites.size() + negatives.sites.size());
  for (const GenomeSite& site : positives.sites) rows.emplace_back(site, '1');
  for (const GenomeSite& site : negatives.sites) rows.emplace_back(site, '0');
  std::ranges::sort(rows);
  output.write(fmt::format("sequence{0}label{0}chrom{0}start{0}strand\n", separator));
  for (const auto& [site, label] : rows) {
    std::string row = genome.window(site) + separator + label + separator;
    append_text_field(row, genome.contigs()[site.contig].name, separator);
    append_integer(row += separator, site.position);
    output.write((row += separator) += site.strand == Strand::kPlus ? "+\n" : "-\n");
  }
}

class MakeDataset final : public Command {
 public:
  void declare(CommandLine& line) override {
    std::vector<std::pair<std::string, Modification>> marks;
    for (const Modification& mark : kMarks) marks.emplace_back(lower_case(mark.name), mark);
    line.add("--genome", genome_, "FASTA; may be gzipped; - is stdin").required().shown_as("FILE");
    line.add("--calls", calls_, "PacBio modifications.gff, modkit bedMethyl or BED; several are joined")
        .required()
        .shown_as("FILE");
    line.add("-o,--output", output_, "TSV, or CSV if named .csv; .gz compresses").shown_as("FILE");
    line.choice("--mark", mark_, marks, "The modification to learn");
    line.add("--length", length_, "Bases in a window; an odd number").range(kShortestWindow, kLongestWindow);
    line.add("--seed", draw_.seed, "The same seed gives the same result");
    add_quiet_option(line, quiet_);
    line.section("Positives");
    line.add("--min-score", filter_.min_score, "Default: 30 for GFF").range(0, 1e9);
    line.add("--min-coverage", filter_.min_coverage, "Default: 10 for bedMethyl").range(0, 1e9);
    line.add("--min-fraction", filter_.min_fraction, "Share of reads modified; default: 0.5 for bedMethyl")
        .range(0, 1);
    line.add("--max-positives", max_positives_, "Take at most this many, at random").range(1, 1e9);
    line.flag("--keep-duplicates", draw_.keep_duplicates,
              "Keep windows that share a 20-mer with another of their class");
    line.section("Negatives");
    line.add("--ratio", draw_.ratio, "Negatives to each positive").range(0, 1000);
    line.add("--match-motif", draw_.motif_width,
             "Give them the positives' mix of central N-mers; 4 fits GAGG and GATC")
        .range(1, kWidestMatch);
    line.choice<NegativePool>(
        "--negatives", pool_,
        {{"uncalled", NegativePool::kUncalled}, {"unmodified", NegativePool::kUnmodified}},
        "Default: unmodified for bedMethyl, else uncalled");
    line.add("--unmodified-fraction", filter_.unmodified_fraction,
             "In bedMethyl, the most that an unmodified site may have")
        .range(0, 1);
  }

  void run() override {
    std::vector<std::string> inputs = calls_;
    inputs.push_back(genome_);
    if (length_ % 2 == 0)
      throw UsageError(
          fmt::format("--length: {} is even, so it has no middle base; take {}", length_, length_ + 1));
    if (std::ranges::count(inputs, "-") > 1)
      throw UsageError("only one input can be stdin; give the others as files");
    check_extension("-o", output_, OutputKind::kTable);
    OutputFile output(output_, inputs);
    for (const std::string& path : calls_)
      Input(path).size();  // A mistyped name fails before the genome is read.
    Console console(quiet_);
    CalledGenome genome(genome_, {length_, mark_.base});
    const RowCounts rows = read_calls(genome, console);

    draw_.max_positives = max_positives_.value_or(draw_.max_positives);
    const Positives positives = draw_positives(genome, draw_);
    console.note(tally(positives, mark_));
    check_assembly(positives.misplaced, rows, console);
    if (positives.sites.empty())
      throw std::runtime_error(
          fmt::format("no {} call is left to learn from; check --mark and the --min- filters{}", mark_.name,
                      rows.unmodified > 0 ? ", and that column 11 of bedMethyl runs to 100, not to 1" : ""));
    const Negatives negatives = draw_negatives(genome, positives, draw_);
    console.note(tally(negatives, genome, draw_));
    check_enough(negatives, console);
    if (draw_.motif_width > 1 && draw_.pool == NegativePool::kUncalled) console.warn(kMissedCalls);
    write_table(genome, positives, negatives, separator_for(output_), output);
    output.commit();
  }

 private:
  RowCounts read_calls(CalledGenome& genome, Console& console) {
    RowCounts passed;
    for (const std::string& path : calls_) {
      CallReader reader(path, mark_);
      const CallFilter filter = filter_.for_format(reader.format());
      if (reader.format() == CallFormat::kBedMethyl) {
        draw_.pool = NegativePool::kUnmodified;
        if (filter_.min_fraction > 0 && filter_.min_fraction <= filter.unmodified_fraction)
          throw UsageError(fmt::format("--min-fraction must be above --unmodified-fraction, which is {}",
                                       filter.unmodified_fraction));
      }
      const RowCounts counts = genome.add(reader, filter);
      console.note(tally(reader.lines().name(), reader.format(), mark_, filter, counts));
      passed.modified += counts.modified;
      passed.unmodified += counts.unmodified;
    }
    draw_.pool = pool_.value_or(draw_.pool);
    return passed;
  }

  void check_assembly(const Misplaced& misplaced, const RowCounts& passed, Console& console) const {
    const std::uint64_t wrong = misplaced.modified + misplaced.unmodified;
    const std::uint64_t all = passed.modified + passed.unmodified;
    if (misplaced.unmodified > 0)
      console.note(fmt::format("{} unmodified rows are on no {} either, and were dropped",
                               with_commas(misplaced.unmodified), mark_.base));
    if (10 * wrong <= all) return;
    const std::string doubt = fmt::format(
        "{} of the {} rows that pass the filters are on no {} of the genome; check that they are for this "
        "assembly and this --mark, and that BED counts from 0",
        with_commas(wrong), with_commas(all), mark_.base);
    // Without strands, half of all places fit by chance. Among a few rows, that many are no proof.
    if (2 * wrong > all || (3 * wrong > all && all >= 100)) throw std::runtime_error(doubt);
    console.warn(doubt);
  }

  void check_enough(const Negatives& negatives, Console& console) const {
    if (negatives.sites.size() == negatives.wanted) return;
    const char* remedy = draw_.motif_width > 1 ? "match a shorter motif, or none"
                         : draw_.pool == NegativePool::kUnmodified
                             ? "if the calls list modified sites alone, use --negatives uncalled"
                             : "lower --ratio or --length, or use --keep-duplicates";
    const std::string shortage =
        fmt::format("only {} of the {} negatives wanted could be drawn; {}",
                    with_commas(negatives.sites.size()), with_commas(negatives.wanted), remedy);
    if (negatives.sites.empty()) throw std::runtime_error(shortage);
    console.warn(shortage);
  }

  std::string genome_;
  std::vector<std::string> calls_;
  std::string output_ = "-";
  Modification mark_ = kMarks[0];
  int length_ = WindowShape().length;
  CallFilter filter_;
  DrawOptions draw_;
  std::optional<std::uint64_t> max_positives_;
  std::optional<NegativePool> pool_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> dataset_command() { return std::make_unique<MakeDataset>(); }

}  // namespace sixma
