#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/genome/contig_reader.hpp"
#include "data/io/input.hpp"
#include "data/io/spool_file.hpp"

namespace sixma {

// Any place of a genome, without an index and in little memory: the genome is read once, and packed into a
// scratch file under TMPDIR at three bits a base.
class StoredGenome {
 public:
  explicit StoredGenome(const Input& genome);

  const std::string& name() const { return name_; }
  const std::vector<Contig>& contigs() const { return contigs_; }
  bool has(const std::string& contig) const { return places_.contains(contig); }
  std::int64_t length(const std::string& contig) const { return places_.at(contig).length; }
  // `count` letters from the 0-based `begin`, in upper case. What is unknown or off the contig is N.
  std::string letters(const std::string& contig, std::int64_t begin, std::size_t count) const;

 private:
  struct Place {
    std::uint64_t first_word = 0;
    std::int64_t length = 0;
  };

  std::string name_;
  SpoolFile words_;
  std::vector<Contig> contigs_;
  std::unordered_map<std::string, Place> places_;
};

}  // namespace sixma
