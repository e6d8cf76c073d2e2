#include "data/genome/site_writer.hpp"

#include <algorithm>
#include <cmath>

#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 18;

}  // namespace

SiteWriter::SiteWriter(const std::string& path, std::span<const std::string> inputs) : file_(path, inputs) {
  if (sorts_contigs(path)) spool_.emplace(std::filesystem::absolute(path).parent_path());
}

bool SiteWriter::sorts_contigs(const std::string& path) {
  const std::string extension = format_extension(path);
  return extension == ".bedgraph" || extension == ".bg" || extension == ".bdg";
}

void SiteWriter::write(const Stretch& stretch, std::span<const SiteCall> calls) {
  auto call = calls.begin();
  for (std::size_t i = 0; i < stretch.segments.size(); ++i) {
    const Segment& segment = stretch.segments[i];
    const bool last = i + 1 == stretch.segments.size();
    for (; call != calls.end() && (last || call->offset < stretch.segments[i + 1].offset); ++call) {
      add_row(segment, *call);
      if (rows_.size() >= kChunkBytes) flush(segment.contig);
    }
    flush(segment.contig);
  }
}

void SiteWriter::add_row(const Segment& segment, const SiteCall& call) {
  const std::uint64_t start = segment.position + (call.offset - segment.offset);
  largest_end_ = std::max(largest_end_, start + 1);
  rows_ += segment.contig;
  append_integer(rows_ += '\t', start);
  append_integer(rows_ += '\t', start + 1);
  if (!spool_) {
    append_integer(rows_ += "\t.\t", std::lrint(1000.0 * call.score));
    rows_ += call.strand == Strand::kPlus ? "\t+" : "\t-";
  }
  append_score(rows_ += '\t', call.score);
  rows_ += '\n';
}

void SiteWriter::flush(const std::string& contig) {
  if (rows_.empty()) return;
  if (spool_) {
    if (extents_.empty() || extents_.back().contig != contig) extents_.push_back({contig, spool_->size()});
    spool_->append(std::as_bytes(std::span(rows_)));
    extents_.back().end = spool_->size();
  } else {
    file_.write(rows_);
  }
  rows_.clear();
}

void SiteWriter::commit() {
  std::ranges::sort(extents_, {}, &Extent::contig);
  for (const Extent& extent : extents_)
    for (std::uint64_t offset = extent.begin; spool_ && offset < extent.end; offset += rows_.size()) {
      rows_.resize(std::min<std::uint64_t>(kChunkBytes, extent.end - offset));
      spool_->read(offset, std::as_writable_bytes(std::span(rows_)));
      file_.write(rows_);
    }
  file_.commit_with_index(largest_end_);
}

}  // namespace sixma
