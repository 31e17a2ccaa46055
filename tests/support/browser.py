"""A real Chromium and a real Firefox, for the tests that drive pages."""

import os
import shutil

import pytest

# For an action or an expectation. Some wait for a site to play matches on a busy machine.
TIMEOUT_MS = 120_000

# The first is Chromium without its windows, which does far less work for each page.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Chromium draws its own address bar as a page, which costs a second for each new context.
QUIET += [
    "--disable-features=InitialWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
]
NO_GPU = "--disable-gpu"  # or a machine that has none imitates one


def find_chromium():
    return next(filter(None, map(shutil.which, CHROMIUMS)), None)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=TIMEOUT_MS)
    chromium = find_chromium()
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for async code.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, NO_GPU])
        yield browser
        browser.close()


def new_context(browser, **options):
    """A visitor with cookies of their own."""
    context = browser.new_context(permissions=["clipboard-write"], **options)
    context.set_default_timeout(TIMEOUT_MS)
    return context


@pytest.fixture
def page(browser):
    """A fresh page. The test fails if anything is left in `page.errors`: the console's errors."""
    context = new_context(browser, viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    yield page
    context.close()
    assert page.errors == []


@pytest.fixture(scope="module")
def firefox():
    """Selenium's driver. It is told where both programs are, so it downloads neither."""
    from selenium import webdriver

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which("geckodriver")
    if not (program and geckodriver):
        pytest.skip("Firefox or geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.implicitly_wait(60)
        yield driver
