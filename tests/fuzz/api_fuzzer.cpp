// HTTP requests, through the server's routes to its answers, in memory.
#include <fmt/format.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include "apps/web/routes.hpp"
#include "engine/devices.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/fixtures.hpp"

namespace sixma {
namespace {

struct Exchange final : httplib::Stream {
  explicit Exchange(std::string_view request) : unread(request) {}

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* bytes, std::size_t size) override {
    const std::size_t count = unread.copy(bytes, size);
    unread.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    response.append(bytes, size);
    return static_cast<ssize_t>(size);
  }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return 0; }  // httplib checks only that it is not too large.

  std::string_view unread;
  std::string response;
};

struct Site : httplib::Server {
  Site() {
    for (const std::string name : {"markov", "cnn"})
      models.emplace_back(name, open_model(fixture("format1/" + name + ".safetensors")),
                          Compute{cpu_backend(), silent}, queue);
    add_routes(*this, models, load, true);
    svr_sock_ = 0;  // Or httplib takes the server as stopped, and sends no body. Nothing uses it as a socket.
  }

  std::string answer(std::string_view request) {
    Exchange exchange(request);
    bool closed = false;
    process_request(exchange, true, closed, nullptr);
    return exchange.response;
  }

  Progress silent;
  ScoringQueue queue;
  std::vector<ServedModel> models;
  Load load{{.megabytes = 1, .windows = 300}};
};

// An input is a method and a target, any headers, an empty line and the body. This adds what a client would.
std::string as_request(std::string_view input) {
  const std::size_t gap = std::min(input.find("\n\n"), input.size());
  const std::string_view body = input.substr(std::min(gap + 2, input.size()));
  std::string head;
  for (const char letter : input.substr(0, gap)) head += letter == '\n' ? "\r\n" : std::string(1, letter);
  head.insert(std::min(head.find('\r'), head.size()), " HTTP/1.1");
  return fmt::format("{}\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}", head, body.size(), body);
}

void check_json(std::string_view body, bool refused) {
  const auto json = nlohmann::json::parse(body, nullptr, false);
  require(json.is_object(), "the answer is JSON");
  require(json.contains("error") == refused, "just a refusal has an error");
  for (const auto& row : json.value("rows", nlohmann::json::array()))
    require(row.at("score").is_null() || (row.at("score") >= 0 && row.at("score") <= 1),
            "scores lie from 0 to 1");
}

}  // namespace

void fuzz(std::string_view bytes) {
  static Site site;
  const std::string response = site.answer(as_request(bytes));
  require(site.load.requests == 0 && site.load.bytes == 0 && site.load.windows == 0,
          "a request gives back what it held");
  const std::size_t start = response.starts_with("HTTP/1.1 100") ? response.find("HTTP/1.1", 1) : 0;
  const std::size_t gap = response.find("\r\n\r\n", start);
  if (gap == std::string::npos) return;
  const std::string_view head = std::string_view(response).substr(start, gap - start);
  const std::string_view body = std::string_view(response).substr(gap + 4);
  require(!head.starts_with("HTTP/1.1 5"), "no request makes the server fail: " + response);
  const auto has = [&](std::string_view header) { return head.find(header) != std::string_view::npos; };
  const bool head_only = body.empty() && bytes.find("HEAD") != std::string_view::npos;
  if (has("application/json") && !has("Content-Encoding") && !head_only)
    check_json(body, !head.starts_with("HTTP/1.1 200"));
}

}  // namespace sixma
