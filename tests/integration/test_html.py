"""The HTML report in a real browser."""

import os
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from helpers import CAPABILITY, cli, namespace, obj, program, write_payload

MARKUP = '</summary><img src=x onerror="document.title=1"><script>document.title=2</script>'
FILES = {
    "0000_10_lamp_1.yaml": namespace({CAPABILITY: "Console"}),
    "0000_20_shade_1.yaml": obj("Secret", "guest", type="Opaque"),
    "0000_30_lamp_1.yaml": obj("ClusterRole", "stray", namespace="default", **{MARKUP: 1}),
    '0000_40_"><img src=x>.yaml': obj("ClusterRole", MARKUP),
}


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    flags = "headless disable-gpu disable-quic disable-background-networking disable-component-update disable-sync"
    for flag in [*flags.split(), "window-size=1200,900", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser):
    cli(write_payload("p", FILES), "--output", "html=report.html")
    browser.get(Path("report.html").resolve().as_uri())
    return browser


def shown(page):
    return [e.get_attribute("data-rule") for e in page.find_elements(By.CSS_SELECTOR, ".finding") if e.is_displayed()]


def test_markup_stays_text_and_nothing_is_fetched(page):
    assert page.title == "OpenShift 4.20 payload: payload-lint"
    assert not page.find_elements(By.TAG_NAME, "img") and len(page.find_elements(By.TAG_NAME, "script")) == 1
    assert MARKUP in page.find_element(By.ID, "findings").text
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.get_log("browser") == []


def test_filters(page):
    everything = shown(page)
    page.find_element(By.CSS_SELECTOR, "[value=warning]").send_keys(Keys.SPACE)
    assert sorted(shown(page)) == ["invalid-field", "missing-capability"]
    Select(page.find_element(By.ID, "component")).select_by_value("shade")
    assert shown(page) == ["missing-capability"]
    page.find_element(By.ID, "search").send_keys("nothing like it")
    assert page.find_element(By.ID, "shown").text == f"0 of {len(everything)} shown"


@pytest.mark.parametrize("link", ["#levels .blocking", "#matrix td a"])
def test_the_keyboard_follows_a_mark_to_its_finding(page, link):
    page.find_element(By.ID, "search").send_keys("nothing like it")
    page.find_element(By.CSS_SELECTOR, link).send_keys(Keys.ENTER)
    WebDriverWait(page, 10).until(lambda _: 'Secret "guest"' in page.switch_to.active_element.text)
    finding = page.find_element(By.CSS_SELECTOR, "[data-rule=missing-capability]")
    assert "baselineCapabilitySet: None" in finding.text
    page.switch_to.active_element.send_keys(Keys.ENTER)
    assert finding.get_attribute("open") is None


def test_light_and_dark(page):
    def background(scheme):
        page.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        return page.find_element(By.TAG_NAME, "body").value_of_css_property("background-color")

    assert (background("dark"), background("light")) == ("rgba(18, 21, 27, 1)", "rgba(255, 255, 255, 1)")
