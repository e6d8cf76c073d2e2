#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "apps/options/runtime.hpp"
#include "apps/web/routes.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Threads beyond the limit on requests, which serve the page and say 503.
constexpr int kSpareThreads = 16;

// Threads that start later inherit this, so the signals wait for sigwait.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

bool is_loopback(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  char text[NI_MAXHOST] = {};
  getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  getnameinfo(reinterpret_cast<sockaddr*>(&address), size, text, sizeof text, nullptr, 0, NI_NUMERICHOST);
  const std::string_view number = text;
  return number.starts_with("127.") || number.starts_with("::ffff:127.") || number == "::1";
}

class Serve final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("--port", port_, "0 takes any free one").range(0, 65535);
    line.add("--host", host_, "The address to listen on; 0.0.0.0 lets other machines in").shown_as("ADDRESS");
    line.add("-m,--model", models_,
             "The models to offer, the first as the default; default: the bundled ones")
        .shown_as("NAME|FILE");
    line.section("Limits");
    line.add("--max-megabytes", limits_.megabytes, "In one request, unpacked").range(1, 4000);
    line.add("--max-windows", limits_.windows, "Scored for one request").range(1, 1e8);
    line.add("--max-requests", limits_.requests, "In progress at once").range(1, 512);
    runtime_.declare(line);
    line.reword("--device", "auto stays on the CPU, unless --scorer is fused");
  }

  void run() override {
    const sigset_t stop_signals = block_stop_signals();
    Runtime runtime(runtime_);
    ScoringQueue queue;
    // Most requests are small, so a GPU is held only if --device asks for it.
    std::vector<ServedModel> models = open_models(runtime.start(0), queue);
    Load load{limits_};
    httplib::Server server;
    const bool loopback = is_loopback(bind(server));
    add_routes(server, models, load, loopback);

    if (!loopback)
      runtime.console().warn(
          "anyone who can reach this address can use the server, and nothing is encrypted");
    print(fmt::format("http://{}:{}/\n", host_.find(':') == std::string::npos ? host_ : "[" + host_ + "]",
                      port_));
    runtime.console().note("open that address in a browser; Ctrl-C stops the server");
    auto listening = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
    const auto has_ended = [&] {
      return listening.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    // Until it runs, it cannot be stopped.
    while (!server.is_running() && !has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (constexpr timespec kSecond{1, 0};
         !has_ended() && sigtimedwait(&stop_signals, nullptr, &kSecond) < 0;) {
    }
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);  // A second Ctrl-C does not wait.
    queue.close();
    server.stop();
    if (!listening.get()) throw std::runtime_error("the server could accept no more connections");
  }

 private:
  std::vector<ServedModel> open_models(const Compute& compute, ScoringQueue& queue) {
    if (models_.empty()) {
      models_ = bundled_model_names();
      std::ranges::rotate(models_, std::ranges::find(models_, "rice"));
    }
    if (models_.empty()) throw UsageError("this build bundles no model; give --model");
    std::vector<ServedModel> models;
    for (const std::string& path : models_) {
      const std::string name = std::filesystem::path(path).stem();
      if (std::ranges::count(models, name, &ServedModel::name) > 0)
        throw UsageError(fmt::format("--model: two models would be offered as {}; rename a file", name));
      models.emplace_back(name, open_model(path), compute, queue);
    }
    return models;
  }

  // Returns the socket.
  int bind(httplib::Server& server) {
    if (host_.empty()) throw UsageError("--host is empty; give an address such as 127.0.0.1");
    server.new_task_queue = [threads = limits_.requests + kSpareThreads] {
      return new httplib::ThreadPool(threads);
    };
    // One request a connection: an idle one would hold a thread, and an unread body would pass for a request.
    server.set_keep_alive_max_count(1)
        .set_keep_alive_timeout(2)
        .set_read_timeout(15)
        .set_write_timeout(15)
        .set_tcp_nodelay(true);
    // httplib's own choice, SO_REUSEPORT, would let two servers share a port unnoticed.
    server.set_socket_options([this](int socket) {
      constexpr int kYes = 1;
      socket_ = socket;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &kYes, sizeof kYes);
    });
    const int bound = port_ == 0                          ? server.bind_to_any_port(host_)
                      : server.bind_to_port(host_, port_) ? port_
                                                          : -1;
    if (bound < 0)
      throw std::runtime_error(fmt::format(
          "cannot listen on {}, port {}; it is in use or not this machine's, so try another --port or --host",
          host_, port_));
    port_ = bound;
    listen(socket_,
           SOMAXCONN);  // httplib queues 5 connections, and a sixth client would retry a second later.
    return socket_;
  }

  int port_ = 8080;
  std::string host_ = "127.0.0.1";
  int socket_ = -1;
  std::vector<std::string> models_;
  Limits limits_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> serve_command() { return std::make_unique<Serve>(); }

}  // namespace sixma
