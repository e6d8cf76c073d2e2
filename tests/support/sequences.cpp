#include "tests/support/sequences.hpp"

#include <htslib/bgzf.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

std::string compress(std::string_view bytes, const char* mode) {
  const TempDir dir;
  BGZF* file = bgzf_open(dir.path("packed").c_str(), mode);
  if (file == nullptr || bgzf_write(file, bytes.data(), bytes.size()) < 0 || bgzf_close(file) != 0)
    throw std::runtime_error("cannot compress");
  return dir.read("packed");
}

}  // namespace

std::string random_window(std::mt19937& random) { return random_letters(random, 41).replace(20, 1, 1, 'A'); }

std::string upper(std::string letters) {
  for (char& letter : letters) letter = static_cast<char>(std::toupper(letter));
  return letters;
}

std::string reverse_complement(std::string letters) {
  constexpr std::string_view kBases = "ACGTacgt";
  std::ranges::reverse(letters);
  for (char& letter : letters)
    if (const std::size_t i = kBases.find(letter); i != std::string_view::npos) letter = "TGCAtgca"[i];
  return letters;
}

std::string fasta_record(std::string_view header, std::string_view letters, std::size_t width) {
  std::string record = '>' + std::string(header) + '\n';
  if (width == 0) width = letters.size();
  for (std::size_t i = 0; i < letters.size(); i += width) record.append(letters.substr(i, width)) += '\n';
  return record;
}

std::vector<PlainSite> plain_sites(const std::string& contig, std::size_t length, char centre) {
  const std::string letters = upper(contig);
  const char opposite = reverse_complement({centre})[0];
  std::vector<PlainSite> sites;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != centre && letters[i] != opposite) continue;
    std::string window = i < length / 2 ? "" : letters.substr(i - length / 2, length);
    if (window.size() < length || window.find_first_not_of("ACGT") != std::string::npos) window.clear();
    sites.push_back(letters[i] == centre ? PlainSite{i, '+', window}
                                         : PlainSite{i, '-', reverse_complement(window)});
  }
  return sites;
}

std::string gzip(std::string_view bytes) { return compress(bytes, "wg"); }

std::string bgzip(std::string_view bytes) { return compress(bytes, "w"); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace sixma
