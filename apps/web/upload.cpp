#include "apps/web/upload.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/io/line_reader.hpp"

namespace sixma {

std::string text_of_file(std::string_view body, Admission& admission) {
  LineReader lines(as_input(body));
  std::string text;
  while (const auto piece = lines.next_piece()) {
    admission.hold_bytes(text.size() + piece->size());
    text += *piece;
    if (lines.line_ended()) text += '\n';
  }
  return text;
}

std::string text_of_json(std::string_view body, Admission& admission) {
  using Json = nlohmann::json;
  using Event = Json::parse_event_t;
  const Refusal malformed(400,
                          R"(the JSON must be {"sequences": ["ACGT...", ...]}, with options in the URL)");
  std::string text;
  std::size_t count = 0;
  // Nothing is kept as a tree, which could be many times the size of its text.
  const auto take = [&](int depth, Event event, Json& value) {
    if (event == Event::value && depth == 2 && value.is_string()) {
      const auto& letters = value.get_ref<const std::string&>();
      admission.hold_windows(++count);
      if (letters.find_first_of(">;#") != std::string::npos)
        throw Refusal(
            400,
            fmt::format("sequence {} has more than bases; send FASTA as a file, not inside JSON", count));
      text += fmt::format(">{}\n{}\n", count, letters);
      return false;
    }
    const bool expected = depth == 0 ? event == Event::object_start || event == Event::object_end
                                     : depth == 1 && (event == Event::key ? value == "sequences"
                                                                          : event == Event::array_start ||
                                                                                event == Event::array_end);
    if (!expected) throw Refusal(malformed);
    return true;
  };
  if (Json::parse(body, take, false).is_discarded()) throw Refusal(malformed);
  return text;
}

}  // namespace sixma
