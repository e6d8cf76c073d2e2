#include "apps/web/routes.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <httplib.h>

#include <algorithm>

#include "apps/web/api.hpp"
#include "apps/web/page_files.hpp"
#include "apps/web/upload.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

using httplib::Request;
using httplib::Response;
using Handling = httplib::Server::HandlerResponse;
using Answer = std::string (*)(const Question&);

constexpr const char* kJson = "application/json";
constexpr const char* kScript = "text/javascript; charset=utf-8";

struct PageFile {
  std::string_view path;
  std::string_view name;
  const char* type;
};

constexpr PageFile kPageFiles[] = {{"/", "index", "text/html; charset=utf-8"},
                                   {"/style.css", "style", "text/css; charset=utf-8"},
                                   {"/icon.svg", "icon", "image/svg+xml"},
                                   {"/example.fa", "example-genome", "text/plain; charset=utf-8"},
                                   {"/app.js", "app", kScript},
                                   {"/dom.js", "dom", kScript},
                                   {"/explanation.js", "explanation", kScript},
                                   {"/table.js", "table", kScript},
                                   {"/track.js", "track", kScript}};

constexpr std::pair<const char*, Answer> kAnswers[] = {{"/api/predict", answer_predict},
                                                       {"/api/scan", answer_scan},
                                                       {"/api/score", answer_score},
                                                       {"/api/explain", answer_explain}};

// Through a provider, as httplib would compress a plain body with Brotli, far slower than it was scored.
// The admission ends just before the last byte goes, so a client that has its answer may at once ask again.
void send(Response& response, const char* type, std::string body,
          std::shared_ptr<Admission> admission = nullptr) {
  const std::size_t size = body.size();
  response.set_content_provider(size, type,
                                [body = std::move(body), admission = std::move(admission)](
                                    std::size_t offset, std::size_t length, httplib::DataSink& sink) mutable {
                                  if (length == 1) admission.reset();
                                  const std::string_view part = std::string_view(body).substr(
                                      offset, std::max<std::size_t>(length - 1, 1));
                                  return sink.write(part.data(), part.size());
                                });
}

void refuse(Response& response, int status, std::string_view message) {
  response.status = status;
  if (status == 503) response.set_header("Retry-After", "1");
  response.set_content(error_json(message), kJson);
}

bool names_loopback(std::string_view host) {
  const std::string name =
      lower_case(host.substr(0, host.find(':', host.starts_with('[') ? host.find(']') : 0)));
  in_addr address{};
  return name == "localhost" || name == "[::1]" ||
         (inet_pton(AF_INET, name.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

// Answers all but the API's questions here, before httplib would read a body of any size into memory.
Handling screen(const Request& request, Response& response, const std::string& models, bool loopback_only) {
  const_cast<Request&>(request).ranges.clear();  // httplib does not hold them to the answer's length.
  const auto file = std::ranges::find(kPageFiles, request.path, &PageFile::path);
  const bool is_question =
      std::ranges::any_of(kAnswers, [&](const auto& answer) { return request.path == answer.first; });
  const bool is_allowed =
      is_question ? request.method == "POST" : request.method == "GET" || request.method == "HEAD";
  if (loopback_only && !names_loopback(request.get_header_value("Host"))) {
    refuse(response, 403,
           "this server answers only to localhost and 127.0.0.1; start it with --host to serve other names");
  } else if (!is_question && file == std::end(kPageFiles) && request.path != "/api/models") {
    refuse(response, 404,
           "there is no such page; the API has /api/models, /api/predict, /api/scan, /api/score and "
           "/api/explain");
  } else if (!is_allowed) {
    response.set_header("Allow", is_question ? "POST" : "GET, HEAD");
    refuse(response, 405, is_question ? "send the sequences with POST" : "ask for this with GET");
  } else if (is_question) {
    const std::string site = request.get_header_value("Sec-Fetch-Site");
    if (site != "cross-site" && site != "same-site") return Handling::Unhandled;
    refuse(response, 403, "the pages of other sites may not use this server");
  } else if (file == std::end(kPageFiles)) {
    send(response, kJson, models);
  } else {
    const std::vector<EmbeddedFile> files = page_files();
    send(response, file->type, std::string(std::ranges::find(files, file->name, &EmbeddedFile::name)->bytes));
  }
  return Handling::Handled;
}

// Sizes are counted as the bytes arrive, unchunked and unpacked. A refused body is still read for a while and
// thrown away, as a client that is cut off while it sends never sees why.
std::string read_body(const Request& request, const httplib::ContentReader& reader, Load& load,
                      std::shared_ptr<Admission>& admission) {
  const std::size_t most_to_discard = 4 * load.limits.bytes();
  const bool is_chunked = request.has_header("Transfer-Encoding");
  if (!is_chunked && !request.has_header("Content-Length"))
    throw Refusal(400, "send the sequences as the request's body");
  std::string body;
  std::size_t size = 0;
  std::exception_ptr refusal;
  const auto receive = [&](const char* bytes, std::size_t count) {
    size += count;
    if (refusal) return size <= most_to_discard;
    try {
      if (!admission) admission = std::make_shared<Admission>(load);
      admission->hold_bytes(size);
      body.append(bytes, count);
    } catch (const Refusal&) {
      refusal = std::current_exception();
      std::string().swap(body);
      admission.reset();
    }
    return true;
  };
  int parts = 0;
  const bool whole = request.is_multipart_form_data()
                         ? reader([&](const auto& /*part*/) { return ++parts == 1; }, receive)
                         : reader(receive);
  receive("", 0);
  if (refusal) std::rethrow_exception(refusal);
  if (parts > 1) throw Refusal(400, "the form has several fields; send one file, with options in the URL");
  if (!whole) throw Refusal(400, "the request's body was cut short or is damaged; send it again");
  return body;
}

// A name is looked up among the models that were loaded at the start, and is never opened.
ServedModel& chosen_model(const Request& request, std::span<ServedModel> models) {
  if (!request.has_param("model")) return models.front();
  const std::string name = request.get_param_value("model");
  if (const auto found = std::ranges::find(models, name, &ServedModel::name); found != models.end())
    return *found;
  std::vector<std::string> names;
  for (const ServedModel& model : models) names.push_back(model.name());
  throw Refusal(
      400, fmt::format("there is no model {}; this server has {}", excerpt(name), fmt::join(names, ", ")));
}

void read_options(const Request& request, Question& question) {
  for (const auto& [name, value] : request.params) {
    if (name == "format") {
      if (value != "json" && value != "csv" && value != "tsv")
        throw Refusal(400, "format must be json, csv or tsv");
      if (value != "json") question.separator = value == "csv" ? ',' : '\t';
    } else if (name == "threshold" && request.path == "/api/scan") {
      question.threshold = parse_number<float>(value);
      const bool in_range = question.threshold >= 0 && question.threshold <= 1;
      if (!in_range) throw Refusal(400, "threshold must be a number from 0 to 1");
    } else if (name != "model") {
      throw Refusal(400, fmt::format("{} has no option {}", request.path, excerpt(name)));
    }
  }
}

void respond(Answer answer, const Request& request, Response& response, const httplib::ContentReader& reader,
             std::span<ServedModel> models, Load& load) try {
  std::shared_ptr<Admission> admission;
  std::string body = read_body(request, reader, load, admission);
  Question question{chosen_model(request, models), *admission};
  read_options(request, question);
  // `curl -d` labels JSON as a form.
  const bool is_json =
      body.starts_with('{') || lower_case(request.get_header_value("Content-Type")).starts_with(kJson);
  question.text = (is_json ? text_of_json : text_of_file)(std::exchange(body, {}), *admission);
  const char* type = !question.separator         ? kJson
                     : question.separator == ',' ? "text/csv; charset=utf-8"
                                                 : "text/tab-separated-values; charset=utf-8";
  send(response, type, answer(question), admission);
} catch (const Refusal& refusal) {
  refuse(response, refusal.status, refusal.what());
} catch (const std::bad_alloc&) {
  refuse(response, 503, "the server is out of memory; try again later, or with less");
} catch (const std::runtime_error& error) {
  refuse(response, 400, error.what());
} catch (const std::exception& error) {
  refuse(response, 500, error.what());
}

}  // namespace

void add_routes(httplib::Server& server, std::span<ServedModel> models, Load& load, bool loopback_only) {
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "no-referrer"},
       {"Accept-Ranges", "none"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([listing = models_json(models, load.limits), loopback_only](
                                     const Request& request, Response& response) {
    return screen(request, response, listing, loopback_only);
  });
  for (const auto& route : kAnswers) {
    server.Post(route.first,
                [answer = route.second, models, &load](const Request& request, Response& response,
                                                       const httplib::ContentReader& reader) {
                  respond(answer, request, response, reader, models, load);
                });
  }
}

}  // namespace sixma
