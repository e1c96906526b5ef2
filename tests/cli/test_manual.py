"""The manual's commands and code run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def runnable(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


# The plugins in plugins.md have to be saved as files first, which test_methods.py does.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if runnable(page) and page.stem != "plugins"], ids=lambda page: page.stem
)
def test_the_blocks_of_a_page_run_in_order(page, lab):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in runnable(page):
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-P", "-c", code]
        done = subprocess.run(
            command, cwd=lab.path, env=lab.environment | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, (code, done.stderr.decode())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
    for path in re.findall(r"`((?:xmodes|tests|conf)/[\w/.]+)`", text):
        assert (ROOT / path).exists(), path
