#include "apps/report/page.hpp"

#include <fmt/format.h>

namespace sixma {
namespace {

// Paper is always light.
constexpr std::string_view kStyle = R"(
:root { color-scheme: light; --paper: #fff; --ink: #1c2127; --soft: #59636e; --rule: #d9dee3; --shade: #f3f5f7;
  --c0: #0969b8; --c1: #d9730d; --c2: #14865a; --c3: #cb2f3a; --c4: #8452c7; --c5: #1597ab; --c6: #8a6136; --c7: #c94f9b; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --paper: #14181d; --ink: #e4e8ec; --soft: #a2adb8; --rule: #343c45; --shade: #1e242b;
    --c0: #5cadf5; --c1: #f5a34d; --c2: #4cc794; --c3: #f4747c; --c4: #b895f0; --c5: #58d0e0; --c6: #c9a377; --c7: #ef92c9; } }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; display: grid; grid-template-columns: 1fr 1fr; column-gap: 2rem; }
body > * { grid-column: 1 / -1; min-width: 0; margin: .5rem 0; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h2 { font-size: 1.15rem; margin-top: 1.8rem; border-bottom: 1px solid var(--rule); break-after: avoid; }
pre, .warning { padding: .6rem .8rem; background: var(--shade); white-space: pre-wrap; }
.warning { border-left: 4px solid var(--c1); }
.scroll { overflow-x: auto; overflow-wrap: normal; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .8rem; text-align: right; border-bottom: 1px solid var(--rule); }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: .15rem 1.5rem; }
dt, figcaption { color: var(--soft); }
dd { margin: 0; }
h3 { font-size: 1rem; margin: 0; }
figure, tr, dl { break-inside: avoid; }
figure svg { display: block; width: 100%; overflow: visible; }
figcaption, .legend { font-size: .85rem; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.legend svg { display: inline; width: 22px; height: 10px; margin-right: .3rem; }
svg text { font-size: 13px; fill: var(--soft); }
.grid { stroke: var(--rule); } .grey { color: var(--soft); }
.c0 { color: var(--c0); } .c1 { color: var(--c1); } .c2 { color: var(--c2); } .c3 { color: var(--c3); }
.c4 { color: var(--c4); } .c5 { color: var(--c5); } .c6 { color: var(--c6); } .c7 { color: var(--c7); }
@media screen and (min-width: 44rem) { figure:not(.wide) { grid-column: auto; } }
@media print { body { display: block; margin: 0; padding: 0; font-size: 9.5pt; } th, td { padding: .2rem .45rem; }
  figure:not(.wide) { display: inline-block; vertical-align: top; width: 47%; margin-right: 2%; } }
)";

std::string table_row(std::string_view tag, const std::vector<std::string>& cells) {
  std::string row = "<tr>";
  for (const std::string& cell : cells) row += fmt::format("<{0}>{1}</{0}>", tag, escape_html(cell));
  return row + "</tr>\n";
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos)
      safe += letter;
    else
      safe += fmt::format("&#{};", int{letter});
  }
  return safe;
}

Page::Page(std::string_view title) : title_(escape_html(title)) {}

void Page::heading(std::string_view text) { body_ += fmt::format("<h2>{}</h2>\n", escape_html(text)); }

void Page::paragraph(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escape_html(text)); }

void Page::warning(std::string_view text) {
  body_ += fmt::format("<p class='warning'>{}</p>\n", escape_html(text));
}

void Page::code(std::string_view text) { body_ += fmt::format("<pre>{}</pre>\n", escape_html(text)); }

void Page::table(const Table& table) {
  body_ += "<div class='scroll'><table><thead>" + table_row("th", table.header) + "</thead>";
  for (const auto& cells : table.rows) body_ += table_row("td", cells);
  body_ += "</table></div>\n";
}

void Page::facts(const Facts& facts) {
  body_ += "<dl>";
  for (const auto& [name, value] : facts)
    body_ += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escape_html(name), escape_html(value));
  body_ += "</dl>\n";
}

void Page::figure(const Figure& figure) {
  body_ +=
      fmt::format("<figure{}><h3>{}</h3>{}<div class='legend'>{}</div><figcaption>{}</figcaption></figure>\n",
                  figure.wide ? " class='wide'" : "", escape_html(figure.title), figure.svg, figure.legend,
                  escape_html(figure.caption));
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "<title>{0}</title><style>{1}</style></head>\n<body><h1>{0}</h1>\n{2}</body></html>\n",
      title_, kStyle, body_);
}

}  // namespace sixma
