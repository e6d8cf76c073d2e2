#include <doctest/doctest.h>
#include <fmt/format.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include <future>

#include "tests/apps/scoring.hpp"

namespace sixma {
namespace {

using Json = nlohmann::json;

struct Reply {
  int status = 0;
  std::string body;

  Reply(const httplib::Result& result)
      : status(result ? result->status : 0), body(result ? result->body : "") {}
  Json json() const { return Json::parse(body); }
  bool is(int expected, std::string_view words) const { return status == expected && contains(body, words); }
};

// A server of its own, on a free port of loopback, in an empty folder.
struct Serving : Scoring {
  void start(const std::string& options = "") {
    const std::string address =
        output_of(fmt::format("mkdir home; (cd home; TMPDIR=. sixma serve --port 0 --model {} {} >../url & "
                              "echo $! >../pid; wait $!; echo $? >../status) & "
                              "until [ -s url -a -s pid -o -s status ]; do sleep 0.01; done; cat url",
                              small_model(), options));
    REQUIRE(address.starts_with("http://127.0.0.1:"));
    port = std::stoi(address.substr(address.rfind(':') + 1));
  }

  // Returns the exit status.
  std::string stop() const {
    return shell(
               "[ -s status ] || kill -INT $(cat pid) || exit; until [ -s status ]; do sleep 0.01; done; cat "
               "status")
        .out;
  }
  ~Serving() { stop(); }  // NOLINT(bugprone-exception-escape): a server must not outlive its test.

  httplib::Client client() const {
    httplib::Client made("127.0.0.1", port);
    made.set_read_timeout(300);
    made.set_write_timeout(300);
    return made;
  }

  Reply post(const std::string& path, const std::string& body,
             const char* type = "application/x-www-form-urlencoded",
             const httplib::Headers& headers = {}) const {
    return client().Post(path, headers, body, type);
  }

  // The body goes in chunks, and `midway` runs before its end.
  Reply post_chunked(const std::string& body, const std::function<void()>& midway = [] {}) const {
    const auto provide = [&](std::size_t, httplib::DataSink& sink) {
      sink.write(body.data(), body.size());
      midway();
      sink.done();
      return true;
    };
    return client().Post("/api/predict", provide, "text/plain");
  }

  std::string windows(std::size_t count, const std::string& name = "w") {
    std::string fasta;
    for (std::size_t i = 0; i < count; ++i)
      fasta += fasta_record(name + std::to_string(i), random_window(random));
    return fasta;
  }

  std::string predicted(const std::string& fasta, const std::string& file) const {
    folder.write("in.fa", fasta);
    output_of("sixma predict in.fa --device cpu --model " + small_model() + " -o " + file);
    return folder.read(file);
  }

  int port = 0;
};

}  // namespace

TEST_CASE_FIXTURE(Serving, "the server answers as predict does, keeps nothing, and stops cleanly") {
  start();
  const std::string fasta =
      windows(30) + fasta_record("=a,\"b\"<script>\xFF", "N" + random_window(random).substr(1));
  const std::string csv = predicted(fasta, "out.csv");
  CHECK(post("/api/predict?format=csv", fasta).body == csv);
  CHECK(post("/api/score?format=csv&model=model", bgzip(fasta)).body == csv);
  CHECK(post("/api/predict?format=csv", gzip(fasta), "text/plain", {{"Content-Encoding", "gzip"}}).body ==
        csv);
  CHECK(Reply(client().Post("/api/predict?format=csv",
                            httplib::MultipartFormDataItems{{"file", fasta, "a.fa", "text/plain"}}))
            .body == csv);

  const Table table = table_of(predicted(fasta, "out.tsv"));
  const Json rows = post("/api/predict", fasta).json()["rows"];
  REQUIRE(rows.size() == 31);
  CHECK(rows[7] == Json{{"id", "w7"},
                        {"sequence", table[8][1]},
                        {"score", Json::parse(table[8][2])},
                        {"call", table[8][3]}});
  CHECK(rows[30]["id"] == "=a,\"b\"<script>\uFFFD");
  CHECK(rows[30]["score"].is_null());
  const Json listed = post("/api/predict", Json{{"sequences", {table[1][1], table[8][1]}}}.dump()).json();
  CHECK(listed["rows"][1]["score"] == rows[7]["score"]);

  // Past the size from which predict takes its k-mer tables.
  const std::string many = windows(100'000);
  CHECK((post("/api/predict?format=tsv", many).body == predicted(many, "many.tsv")));
  CHECK(post("/api/predict?format=csv", fasta).body == csv);
  CHECK(contains(shell(fmt::format("sixma serve $M --port {}", port)).err, "it is in use"));
  CHECK(stop() == "0\n");
  CHECK(output_of("ls -A home").empty());
}

TEST_CASE_FIXTURE(Serving, "the server scans long sequences as scan does, and explains a window") {
  start();
  const std::string contig = random_letters(random, 300);
  folder.write("genome.fa", fasta_record("one", contig, 60) + fasta_record("two", "ACGT") +
                                fasta_record("three", random_letters(random, 90)));
  const Table sites = table_of(output_of("sixma scan $M genome.fa --threshold 0"));
  const Json answer = post("/api/score", folder.read("genome.fa")).json();
  REQUIRE(answer["rows"].size() == sites.size());
  std::size_t called = 0;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Json& row = answer["rows"][i];
    CHECK(Json{row["id"], row["position"], row["strand"], row["score"]} ==
          Json{sites[i][0], std::stoi(sites[i][2]), sites[i][5], Json::parse(sites[i][6])});
    if (row["call"] == "positive") ++called;
  }
  CHECK(called == table_of(output_of("sixma scan $M genome.fa")).size());
  CHECK(answer["sequences"][2] == Json{{"id", "three"}, {"length", 90}});
  const Table bare = table_of(post("/api/scan?format=tsv&threshold=0", contig).body);
  CHECK(bare[1] == std::vector<std::string>{"1", sites[0][2], sites[0][5], answer["rows"][0]["sequence"],
                                            sites[0][6], "positive"});

  std::string window = random_window(random).replace(21, 2, "GG");
  const Json explained = post("/api/explain", window).json()["rows"][0];
  const double changed = post("/api/predict", window.replace(22, 1, "C")).json()["rows"][0]["score"];
  CHECK(explained["bases"][22]["offset"] == 2);
  CHECK(explained["bases"][22]["C"].get<double>() ==
        doctest::Approx(changed - explained["score"].get<double>()));
  CHECK(explained["bases"][22]["importance"] > explained["bases"][5]["importance"]);
}

TEST_CASE_FIXTURE(Serving, "32 clients at once each get their own results") {
  start();
  std::vector<std::string> inputs(32);
  std::string all;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    all += inputs[i] = windows(200 + i, fmt::format("client{}-", i));
  std::vector<std::future<Reply>> replies;
  replies.reserve(inputs.size());
  for (const std::string& input : inputs)
    replies.push_back(std::async(std::launch::async, [&] { return post("/api/predict?format=tsv", input); }));
  const std::string header = "id\tsequence\tscore\tcall\n";
  std::string joined = header;
  for (auto& reply : replies) joined += reply.get().body.substr(header.size());
  CHECK((joined == predicted(all, "all.tsv")));
}

TEST_CASE_FIXTURE(Serving, "the limits on size hold however a body comes") {
  start("--max-megabytes 1 --max-windows 200");
  const std::string fits = windows(200);
  const std::string full = fits + std::string(1'000'000 - fits.size(), '\n');
  const std::string over = full + "\n\n";
  CHECK(post("/api/predict", full).status == 200);
  CHECK(post("/api/predict", over).is(413, "1 MB"));
  CHECK(post_chunked(full).status == 200);
  CHECK(post_chunked(over).is(413, "1 MB"));
  CHECK(post("/api/predict", gzip(over)).is(413, "1 MB"));
  CHECK(post("/api/predict", gzip(over), "text/plain", {{"Content-Encoding", "gzip"}}).is(413, "1 MB"));
  CHECK(post("/api/predict", gzip(gzip(over))).is(400, "compressed twice"));
  CHECK(post("/api/predict", windows(201)).is(413, "200 windows"));
  CHECK(post("/api/scan", random_letters(random, 1000)).is(413, "200 windows"));
  CHECK(post("/api/explain", windows(2)).is(413, "200 windows"));
  for (int i = 0; i < 10; ++i) CHECK(post("/api/predict", fits).status == 200);
}

TEST_CASE_FIXTURE(Serving, "a busy server says 503, and still serves its page") {
  start("--max-requests 1");
  // More than sockets buffer, so the server has begun to read it.
  const Reply slow = post_chunked(fasta_record("a", random_window(random)) +
                                      std::string(std::size_t{30'000'000}, ' ').replace(0, 1, "\n"),
                                  [&] {
                                    CHECK(post("/api/predict", windows(1)).is(503, "busy"));
                                    CHECK(Reply(client().Get("/")).is(200, "<title>"));
                                  });
  CHECK(slow.status == 200);
  CHECK(post("/api/predict", windows(1)).status == 200);
}

TEST_CASE_FIXTURE(Serving, "the server refuses what is not for it, in plain words") {
  start();
  const std::string fasta = windows(1);
  CHECK(post("/api/predict?model=" + small_model(), fasta).is(400, "this server has model"));
  CHECK(post("/api/predict?formats=csv", fasta).is(400, "no option"));
  CHECK(post("/api/scan?threshold=nan", fasta).is(400, "from 0 to 1"));
  const std::string mistyped = fasta_record("long", random_window(random) + "G");
  CHECK(post("/api/score", fasta + mistyped).is(400, "'long' has 42 bases and an earlier one has 41"));
  CHECK(post("/api/score", mistyped + fasta).is(400, "'w0' has 41 bases and an earlier one has 42"));
  CHECK(post("/api/score", ">short\nACGT\n" + mistyped).is(200, R"("kind":"sites")"));
  CHECK(post("/api/score", "").is(400, "empty"));
  CHECK(post("/api/score", ">p\nMKVLEEFQPLLIE\n").is(400, "not DNA"));
  CHECK(post("/api/scan", ">n\n" + std::string(100, 'N')).is(400, "no A that can be scored"));
  CHECK(
      post("/api/scan", random_letters(random, 60) + "\n" + random_letters(random, 60)).is(400, "no header"));
  for (const char* json : {"[]", R"({"sequences": [[1]]})", R"({"sequences": ["A")", R"({"model": "x"})"})
    CHECK(post("/api/predict", json, "application/json").is(400, "the JSON must be"));
  CHECK(post("/api/predict", fasta, "text/plain", {{"Host", "other.test"}}).is(403, "only to localhost"));
  CHECK(post("/api/predict", fasta, "text/plain", {{"Host", "localhost:9"}}).status == 200);
  CHECK(post("/api/predict", fasta, "text/plain", {{"Sec-Fetch-Site", "cross-site"}}).status == 403);
  CHECK(Reply(client().Get("/../url")).is(404, "no such page"));
  CHECK(Reply(client().Get("/api/predict")).is(405, "POST"));
  const httplib::Result page = client().Get("/", {{"Range", "bytes=900000-"}});
  CHECK(Reply(page).is(200, "</html>"));
  CHECK(contains(page->get_header_value("Content-Security-Policy"), "default-src 'none'"));
}

}  // namespace sixma
