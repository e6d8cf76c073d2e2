#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "data/fasta_reader.hpp"
#include "data/io/input.hpp"
#include "data/io/line_reader.hpp"

namespace sixma {

struct Contig {
  std::string name;
  std::uint64_t length = 0;
};

// A genome's contigs, in pieces. Refuses a file without contigs, a name that is missing or repeated,
// and letters other than IUPAC codes and the X of hard masking.
class ContigReader {
 public:
  explicit ContigReader(const Input& genome) : lines_(genome) {}
  ContigReader(const ContigReader&) = delete;
  ContigReader& operator=(const ContigReader&) = delete;

  // Moves to the next contig, past what is left of this one. False at the end.
  bool next_contig();
  // At most `most` letters, which last until the next call. Empty at the contig's end.
  std::string_view next_letters(std::size_t most);

  // Those met so far. The last is the current one, and its length counts the letters given out.
  const std::vector<Contig>& contigs() const { return contigs_; }
  const LineReader& lines() const { return lines_; }

 private:
  void check_letters() const;

  LineReader lines_;
  FastaReader fasta_{lines_};
  std::string_view unread_;
  std::vector<Contig> contigs_;
  std::unordered_set<std::string> names_;
};

// Reads the whole genome.
std::vector<Contig> list_contigs(const Input& genome);

// The message for a contig that `source` names and the genome lacks, showing the names of both.
std::string unknown_contig_message(std::string_view source, std::string_view name, std::string_view genome,
                                   const std::vector<Contig>& contigs);

}  // namespace sixma
