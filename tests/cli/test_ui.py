import re
import shutil
import signal

import pandas as pd
import pytest

CHROMIUM = shutil.which("chromium")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_the_printed_link_leads_to_the_learners_side_by_side_and_to_a_figure(gaze_sweep, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    board = pd.read_csv(gaze_sweep.sweep / "leaderboard.csv")
    server = gaze_sweep.start("ui --port 0")
    try:
        link = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=CHROMIUM, args=[*QUIET.split(), "--disable-sync"]
            )
            page = browser.new_page(viewport={"width": 1600, "height": 900})
            page.set_default_timeout(120_000)
            page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
            page.goto(link)
            for run in board.itertuples():
                name = page.get_by_role("link", name=run.run, exact=True)
                row = page.locator("[role=row]", has=name).get_attribute("row-id")
                auc = page.locator(f"[row-id='{row}'] [col-id='metrics.`auc`']")
                expect(auc).to_be_in_viewport()
                assert float(auc.inner_text()) == pytest.approx(run.auc)
            page.screenshot(path=tmp_path / "runs.png")

            page.get_by_role("link", name="dual_mode_seek", exact=True).click()
            page.get_by_role("tab", name="Artifacts").click()
            page.get_by_text("figures", exact=True).first.click()
            page.get_by_text(re.compile(r"\.png$")).first.click()
            image = page.locator("img[src^='blob:']:visible").first
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
            page.screenshot(path=tmp_path / "figure.png")
    finally:
        server.send_signal(signal.SIGINT)
        _, stderr = server.communicate()
    assert stderr == ""
    assert not gaze_sweep.network_log.exists(), gaze_sweep.network_log.read_text()
