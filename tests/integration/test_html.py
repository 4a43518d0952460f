"""The HTML report in a real browser."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from bundles import csv, manager, write_bundle
from helpers import BOTH, CAPABILITY, CREATE_ONLY, GONE, NS, cli, namespace, obj, program, write, write_payload
from samples import CONSOLE, NO_PROFILE, PREVIEW, overriding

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
    return opened(browser, FILES)


def opened(browser, files, *flags, size=(1200, 900)):
    shutil.rmtree("p", ignore_errors=True)
    return report_of(browser, write_payload("p", files).resolve(), *flags, size=size)


def report_of(browser, *arguments, size=(1200, 900)):
    cli(*arguments, "--output", "html=report.html")
    metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.get("about:blank")
    browser.get(Path("report.html").resolve().as_uri())
    return browser


def one(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def box(page, selector):
    return page.execute_script("return arguments[0].getBoundingClientRect().toJSON()", one(page, selector))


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
    assert sorted(shown(page)) == ["invalid-field", "missing-capability", "namespace-scope"]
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


MANY = {f"0000_50_part{n:02}_0.yaml": obj("ClusterRole", f"role-{n}", NO_PROFILE) for n in range(60)}


@pytest.mark.parametrize(
    ("flags", "level", "words"),
    [
        ((), "error", "The blockers belong to shade (1)"),
        (("--only-component", "lamp"), "warning", "lamp blocks nothing. In other components, 1 finding can stop"),
        (("--only-component", "shade"), "error", "1 finding can stop"),
        (("--only-component", "shade", "--baseline", "b.json"), "error", "not shown"),
        (("--ignore", "missing-capability[namespace]"), "error", "1 finding ignored"),
        (("--select", "syntax"), "warning", "Left out: the default rules"),
        (("--baseline", "b.json"), "error", "The check passed"),
    ],
)
def test_the_headline_of_a_blocked_payload_is_never_green(browser, flags, level, words):
    blocked = dict(list(FILES.items())[:2])
    cli(write_payload("p", blocked), "--write-baseline", "b.json")
    page = opened(browser, blocked, *flags)
    assert one(page, ".headline").get_attribute("class") == f"headline {level}" and words in one(page, ".verdict").text


@pytest.mark.parametrize(("files", "level", "words"), [(MANY, "error", "failed"), ([namespace()], "fine", "passed")])
def test_the_headline_says_whether_the_check_failed(browser, files, level, words):
    page = opened(browser, files)
    assert level in one(page, ".headline").get_attribute("class") and words in one(page, ".verdict").text


def test_filters_survive_a_reload_and_back(page):
    everything = shown(page)
    Select(one(page, "#component")).select_by_value("shade")
    one(page, "#search").send_keys("no such thing")
    page.refresh()
    assert shown(page) == [] and one(page, "#search").get_attribute("value") == "no such thing"
    page.back()
    assert shown(page) == ["missing-capability"]
    page.back()
    assert shown(page) == everything


def test_the_address_of_a_finding_survives_a_rerun(page):
    page.find_element(By.CSS_SELECTOR, "[data-rule=missing-capability] nav a:last-child").click()
    address = page.current_url
    opened(page, MANY | FILES).get(address)
    assert one(page, ".finding:target[open]").get_attribute("data-rule") == "missing-capability"


def test_a_finding_leads_to_its_rule(page):
    one(page, "[data-rule=missing-capability] nav a").click()
    WebDriverWait(page, 10).until(lambda _: "apiVersion" in one(page, "#rule-missing-capability").text)


def test_search_knows_components_and_levels_and_counts_follow(page):
    one(page, "#search").send_keys("lamp warning")
    assert set(shown(page)) == {"unknown-field"}
    assert one(page, "[data-tile=error]").text == "0 of 2"
    one(page, "#search").send_keys(" ignores-nothing-like-it")
    assert one(page, "#none").is_displayed()


@pytest.mark.parametrize("width", [720, 900, 1200])
def test_the_bar_neither_covers_a_target_nor_loses_the_results(browser, width):
    page = opened(browser, MANY, size=(width, 600))
    target = page.find_elements(By.CSS_SELECTOR, ".finding")[30].get_attribute("id")
    page.get(f"{page.current_url}#{target}")
    assert box(page, "#filters")["bottom"] <= box(page, f"#{target}")["top"] < 600
    one(page, "#search").send_keys("role-59")
    assert box(page, "#filters")["bottom"] <= box(page, ".finding:not([hidden])")["top"] < 600


def test_the_matrix_counts_as_plan_does_and_shades_by_share(browser):
    files = {"0000_50_most_0.yaml": [obj("ClusterRole", f"a{n}", CONSOLE if n else BOTH) for n in range(10)]}
    files["0000_50_few_0.yaml"] = [
        obj("ClusterRole", f"b{n}", PREVIEW if n > 7 else None if n else CONSOLE) for n in range(10)
    ]
    page = opened(browser, files)
    assert [e.text for e in page.find_elements(By.CSS_SELECTOR, "thead span")] == [
        "standalone",
        "hosted",
        "other feature sets",
        "without Console",
    ]
    cells = page.find_elements(By.CSS_SELECTOR, "tbody td")
    assert [cell.text for cell in cells] == ["8", "", "2", "1/8", "10", "1", "", "9/10"]
    assert (cells[3].get_attribute("class"), cells[7].get_attribute("class")) == ("shade-1", "shade-4")
    assert len(json.loads(cli("plan", "p", "--format", "json").out)["manifests"]) == 18


def test_the_matrix_keeps_its_headings_and_fits_a_phone(browser):
    page = opened(browser, MANY, size=(1000, 500))
    page.execute_script("document.querySelector('.scroll').scrollTop = 400")
    assert abs(box(page, "thead th")["top"] - box(page, ".scroll")["top"]) < 2
    page = opened(browser, FILES, size=(390, 700))
    assert page.execute_script("return document.documentElement.scrollWidth") <= 390
    assert box(page, "table")["right"] <= 390


def test_the_picture_tells_installs_from_updates(browser):
    page = opened(browser, [namespace(), obj("ConfigMap", "settings", {CREATE_ONLY: "true"})], *overriding({}))
    assert "installs only" in one(page, ".box.installs").text and not page.find_elements(By.CSS_SELECTOR, ".blocked")


def test_the_picture_of_a_payload_that_does_not_load(browser):
    page = opened(browser, [namespace(), "a: ["])
    assert "does not load" in one(page, ".levels > .blocked:first-child").text


def test_paths_are_from_the_input(page):
    assert one(page, "[data-rule=missing-capability] figcaption code").text.startswith("0000_20_shade_1.yaml:")
    assert os.getcwd() not in page.page_source


def test_back_from_a_rule_returns_to_the_finding(page):
    one(page, "[data-rule=missing-capability] nav a").click()
    WebDriverWait(page, 10).until(lambda _: one(page, "#rule-missing-capability").get_attribute("open"))
    page.back()
    focused = "return document.activeElement.parentElement.dataset.rule"
    assert WebDriverWait(page, 10).until(lambda _: page.execute_script(focused)) == "missing-capability"


def test_a_link_to_a_finding_that_is_gone_says_so(page):
    assert not one(page, "#gone").is_displayed()
    page.get(f"{page.current_url}#finding-000000000000")
    assert WebDriverWait(page, 10).until(lambda _: one(page, "#gone").is_displayed())


def test_the_matrix_has_totals_and_opens_its_objects(page):
    assert one(page, "tfoot td").text == "4"
    one(page, "tbody tr:last-child td summary").click()
    assert "/" in one(page, "tbody tr:last-child td li").text


def test_a_failing_run_has_no_reassuring_headline(browser):
    page = opened(browser, [obj("ClusterRole", "odd", colour="amber")], "--fail-on", "warning")
    assert one(page, ".headline").text.startswith("1 finding fails the check")


def test_a_link_still_leads_to_a_finding_that_has_merged_into_another(browser):
    second = {"0000_50_lamp_2.yaml": obj("ClusterRole", "second", colour="amber")}
    anchor = one(opened(browser, second), ".finding").get_attribute("id")
    page = opened(browser, {"0000_50_lamp_1.yaml": obj("ClusterRole", "first", colour="amber")} | second)
    page.get(f"{page.current_url}#{anchor}")
    WebDriverWait(page, 10).until(lambda _: '"second"' in one(page, ".finding").text)
    assert not one(page, "#gone").is_displayed()


def write_repository():
    """A finding in the CVO's files, one in a branch of an operand's template, and one in a bundle."""
    write("manifests", [namespace(), obj("ClusterRole", "own", shape="round")])
    write("assets", ["apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n{{ if .Dim }}\ncolour: amber\n{{ end }}\n"])
    write_bundle("bundle", csv(deployments=[manager(container={"watts": 40})]))


def test_operands_and_bundles_are_marked_and_can_be_filtered(browser):
    write_repository()
    page = report_of(browser, "--select", "unknown-field")
    assert sorted(mark.text for mark in page.find_elements(By.CSS_SELECTOR, ".origin")) == ["bundle", "operand"]
    for origin, field in (("operand", "colour"), ("bundle", "watts"), ("payload", "shape")):
        Select(one(page, "#origin")).select_by_value(origin)
        page.refresh()
        assert len(shown(page)) == 1 and field in one(page, ".finding:not([hidden])").text


def test_no_absolute_path_or_backtick_is_shown(browser):
    write_repository()
    write("old", [namespace(labels={"openshift.io/run-level": "1"})])
    write(".", {"b.json": {"version": 3, "findings": []}})
    manifests, assets, old, baseline = map(os.path.abspath, ("manifests", "assets", "old", "b.json"))
    page = report_of(browser, manifests, "--operands", assets, "--previous", old, "--baseline", baseline)
    one(page, "#expand").click()
    assert "if .Dim holds" in one(page, "#findings").text and "from old" in one(page, ".facts").text
    assert os.getcwd() not in page.page_source and "`" not in Path("report.html").read_text().partition("<script>")[0]


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        (obj("Secret", "key", namespace="default", type="Opaque", password="hunter22"), "may hold a value of a Secret"),
        (obj("ClusterOperator", "lamp", spec={"colour": "amber"}), "the release index does not keep"),
    ],
)
def test_a_place_with_no_source_line_says_why(browser, manifest, reason):
    page = opened(browser, [manifest], "--select", "unknown-field")
    one(page, "#expand").click()
    assert reason in one(page, ".no-source").text


def test_the_matrix_gives_namespaces_and_leaves_out_tombstones(browser):
    page = opened(browser, [namespace(), obj("ServiceAccount", "kept"), obj("ServiceAccount", "gone", GONE)])
    one(page, "tbody td summary").click()
    assert one(page, "tbody td").text.split() == ["2", f"Namespace/{NS}", f"ServiceAccount/{NS}/kept"]


def test_the_totals_name_themselves_and_stand_apart_on_a_phone(browser):
    page = opened(browser, [namespace(BOTH)], size=(390, 700))
    label = "return getComputedStyle(document.querySelector('tfoot td'), '::before').content"
    assert "standalone" in page.execute_script(label)
    assert box(page, "tfoot td")["right"] + 3 < box(page, "tfoot td + td")["left"]


def test_the_focus_is_never_under_the_matrix_heading(browser):
    page = opened(browser, {name: obj("ClusterRole", name[8:14]) for name in MANY}, size=(1000, 500))
    page.execute_script("[...document.querySelectorAll('td summary')].at(-1).focus()")
    for _ in range(40):
        page.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
        assert box(page, ":focus")["top"] >= box(page, "thead th")["bottom"]
