"""Starts `advsearch lab`, and drives it in Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import psutil
from playwright.sync_api import sync_playwright

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
PANEL = "jupyterapp.shell.currentWidget"


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class Lab:
    def __init__(self, page, folder, url, token):
        self.page, self.folder, self.url, self.token = page, folder, url, token
        self.count = 0

    def command(self, name, **arguments):
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(script, [name, arguments])

    def wait_until_idle(self):
        kernel = f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"({kernel})?.status === 'idle'", timeout=120_000)

    def open(self, name):
        self.page.goto(f"{self.url}/lab/workspaces/w{self.count}/tree/{name}?token={self.token}")
        self.count += 1
        self.wait_until_idle()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def run(self, *cells):
        """Open a new notebook of these cells, and run it."""
        self.shut_down_kernel()
        name = f"test{self.count}.ipynb"
        code = map(nbformat.v4.new_code_cell, ["import advsearch as adv", *cells])
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=list(code), metadata=kernel), self.folder / name
        )
        self.open(name)
        self.run_all()
        return name

    def restart_kernel(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        self.wait_until_idle()

    def shut_down_kernel(self):
        self.page.evaluate(f"window.jupyterapp && {PANEL}?.sessionContext?.shutdown()")


@contextmanager
def running_lab(home, height=1100):
    for plugin, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    command = [sys.executable, "-m", "advsearch", "lab", "--no-browser", str(home / "workbook")]
    command += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    log = home / "lab.log"
    with log.open("wb") as output:
        server = psutil.Popen(command, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        for _ in range(600):
            printed = log.read_text(encoding="utf-8")
            found = re.search(r"(http://127.0.0.1:\d+)/\S*token=(\w+)", printed)
            if found or server.poll() is not None:
                break
            time.sleep(0.1)
        assert found, printed
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = browser.new_page(viewport={"width": 1280, "height": height})
            page.on("dialog", lambda dialog: dialog.accept())
            yield Lab(page, home / "workbook", *found.groups())
            browser.close()
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()
