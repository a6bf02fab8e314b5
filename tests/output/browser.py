"""Headless Chromium and Firefox, for the report. Selenium downloads nothing, as it is given every path."""

import os
import shutil

from selenium import webdriver

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def is_installed(name):
    return all(map(shutil.which, PROGRAMS[name]))


def start(name, profile):
    return {"chromium": _chromium, "firefox": _firefox}[name](*map(shutil.which, PROGRAMS[name]), profile)


def _firefox(program, driver, profile):
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for flag in ("--headless", "--width=1280", "--height=900"):
        options.add_argument(flag)
    # Keeps its background services off the network.
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(driver, service_args=["--profile-root", str(profile)])
    return webdriver.Firefox(options, service)


def _chromium(program, driver, profile):
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Chromium's sandbox refuses to start as root.
    for flag in [*_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def emulate(browser, width=1280, height=900, scheme="light", scale=1):
    """Chromium only."""
    screen = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
