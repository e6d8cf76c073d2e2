#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/genome/stretch_reader.hpp"
#include "data/io/output_file.hpp"
#include "data/io/spool_file.hpp"

namespace sixma {

// Called sites as BED6+1 in genome order or, by the extension, as bedGraph. Compressed output gets an index.
class SiteWriter {
 public:
  SiteWriter(const std::string& path, std::span<const std::string> inputs);

  // bedGraph has its contigs in the byte order of their names, which bedGraphToBigWig asks for.
  static bool sorts_contigs(const std::string& path);

  void write(const Stretch& stretch, std::span<const SiteCall> calls);
  void commit();

 private:
  // Where a contig's rows are in the spool.
  struct Extent {
    std::string contig;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  void add_row(const Segment& segment, const SiteCall& call);
  void flush(const std::string& contig);

  OutputFile file_;
  std::optional<SpoolFile> spool_;
  std::vector<Extent> extents_;
  std::string rows_;
  std::uint64_t largest_end_ = 0;
};

}  // namespace sixma
