#pragma once

#include <string>
#include <string_view>

#include "apps/report/table.hpp"
#include "engine/backend.hpp"

namespace sixma {

// Text made safe for HTML and SVG, attribute values included.
std::string escape_html(std::string_view text);

// A drawing with its title. The classes c0 to c7 (blue, orange, green, red, purple, cyan, brown, pink) and
// `grey` set an element's currentColor to suit a light or a dark page.
struct Figure {
  std::string title;
  std::string svg;       // Markup, placed as it is.
  std::string legend{};  // Markup too.
  std::string caption{};
  bool wide = false;  // Takes a row to itself.
};

// One self-contained HTML page, legible in light, in dark and in print. It escapes all text given to it.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void warning(std::string_view text);
  void code(std::string_view text);
  void table(const Table& table);
  void facts(const Facts& facts);
  // Figures added one after another share rows.
  void figure(const Figure& figure);

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace sixma
