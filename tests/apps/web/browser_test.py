"""Drives the web page in headless Chromium, against a server of its own on loopback."""

import csv
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

SIXMA = os.environ["SIXMA"]
HOSTILE_IDS = ["<script>window.ran=1</script>", "<img/src=x/onerror=window.ran=1>", "=cmd()"]


def windows(count):
    generator = random.Random(count)
    flanks = ("".join(generator.choices("ACGT", k=40)) for _ in range(count))
    return [f"{bases[:20]}A{bases[20:]}" for bases in flanks]


def open_browser(downloads):
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--no-sandbox")  # Containers run as root.
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--no-proxy-server")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.ignore_local_proxy_environment_variables()
    return webdriver.Chrome(service=Service(os.environ["CHROMEDRIVER"]), options=options)


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        command = [SIXMA, "serve", "--quiet", "--port", "0"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.address = server.stdout.readline().strip()
        cls.browser = open_browser(cls.folder)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.browser.get(self.address)
        self.wait_for(lambda: self.find("#limits").text)

    def tearDown(self):
        # Errors of scripts and breaches of the content policy. A refused request is logged as "network".
        self.assertEqual([e for e in self.browser.get_log("browser") if e["source"] != "network"], [])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def wait_for(self, condition):
        return WebDriverWait(self.browser, 300, 0.05).until(lambda _: condition())

    def outcome(self):
        return self.wait_for(lambda: self.find("#summary").text or self.find("#error").text)

    def upload(self, text):
        path = self.folder / "my windows.fa"
        path.write_text(text)
        self.find("#file").send_keys(str(path))
        self.find("#submit").click()
        return path, self.outcome()

    def column(self, name):
        script = "return [...document.querySelectorAll(arguments[0])].map((cell) => cell.textContent)"
        return self.browser.execute_script(script, f"#table td.{name}")

    def test_upload_shows_and_downloads_what_predict_writes(self):
        ids = [*HOSTILE_IDS, *(f"site{i}" for i in range(20))]
        sequences = windows(len(ids))
        sequences[5] = "N" + sequences[5][1:]
        path, summary = self.upload("".join(f">{i}\n{s}\n" for i, s in zip(ids, sequences, strict=True)))
        expected = self.folder / "expected.csv"
        subprocess.run([SIXMA, "predict", "--quiet", path, "-o", expected], check=True, capture_output=True)
        rows = list(csv.DictReader(expected.read_text().splitlines()))

        self.assertIn("23 windows", summary)
        self.assertEqual(self.column("id"), ids)
        self.assertIsNone(self.browser.execute_script("return window.ran"))
        self.assertEqual(self.column("sequence"), sequences)
        self.assertEqual(self.column("call"), [row["call"] for row in rows])
        scores = [row["score"] if row["score"] == "NA" else f"{float(row['score']):.4f}" for row in rows]
        self.assertEqual(self.column("score"), scores)

        self.find("#download").click()
        download = self.folder / "sixma-rice.csv"
        self.wait_for(lambda: download.exists() and download.stat().st_size)
        self.assertEqual(download.read_bytes(), expected.read_bytes())

        self.find("th.score button").send_keys(Keys.ENTER)
        self.assertEqual(self.column("score"), [*sorted(scores, reverse=True)[1:], "NA"])

    def test_long_sequence_has_a_track_and_explanations_by_keyboard(self):
        self.find("#example-long").send_keys(Keys.ENTER)
        self.assertIn("sites in 1 sequence", self.outcome())
        self.assertGreater(self.find("#track-plot .uncalled").get_attribute("d").count("M"), 100)
        self.find("#table tbody button").send_keys(Keys.ENTER)
        self.wait_for(lambda: self.find("#effects").text)
        self.assertIn(f"Score {self.column('score')[0]}", self.find("#explanation-words").text)
        letters = self.find("#effects .letters").get_attribute("textContent")
        self.assertEqual(letters, self.column("sequence")[0])
        self.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
        self.assertEqual(self.browser.switch_to.active_element.text, "Explain")

    def test_error_is_in_plain_words(self):
        self.find("#text").send_keys("><b>short</b>\nACGTACGTACGTA", Keys.CONTROL, Keys.ENTER)
        self.assertRegex(self.outcome(), "<b>short</b>.* has 13 bases, but the model takes windows of 41")

    def test_hundred_thousand_rows_are_paged_and_sorted(self):
        _, summary = self.upload("\n".join(windows(100_000)))
        self.assertIn("100,000 windows", summary)
        self.find("#next").click()
        self.assertEqual(self.column("id"), [str(i) for i in range(51, 101)])
        self.find("th.id button").click()
        self.find("th.id button").click()
        self.assertEqual(self.column("id")[:2], ["100000", "99999"])
        self.find("#search").send_keys("77777")
        self.assertEqual(self.column("id"), ["77777"])

    def test_page_fits_a_phone(self):
        phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.find("#example-windows").click()
        self.assertIn("12 windows", self.outcome())
        self.assertEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 360)
        self.find("#example-long").click()
        self.wait_for(lambda: "sites" in self.find("#summary").text)
        call = self.find("td.call").rect
        self.assertLess(call["x"] + call["width"], 360)


if __name__ == "__main__":
    unittest.main()
