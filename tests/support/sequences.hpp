// Plain code for DNA and its files, which the fast code is tested against.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "engine/random.hpp"

namespace sixma {

// 41 bases around an A.
std::string random_window(std::mt19937& random);
std::string upper(std::string letters);
// Keeps case, and letters that are no bases.
std::string reverse_complement(std::string letters);
// A width of 0 gives one line.
std::string fasta_record(std::string_view header, std::string_view letters, std::size_t width = 0);

struct PlainSite {
  std::size_t position = 0;
  char strand = '+';
  std::string window;  // Empty if it would leave the contig or hold an unknown letter.
};
// Every `centre` on either strand, by rising position.
std::vector<PlainSite> plain_sites(const std::string& contig, std::size_t length = 41, char centre = 'A');

std::string gzip(std::string_view bytes);
std::string bgzip(std::string_view bytes);

// Keeps empty parts, but for one after a final separator.
std::vector<std::string> split(std::string_view text, char separator);

// The message that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

}  // namespace sixma
