import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = "😀 </script><img src=x> O quarto era muito sujo."


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_the_report_in_a_browser(asqp, analyze, sample_csv, tmp_path):
    header, rows = sample_csv.read_text("utf-8").split("\n", 1)
    source = tmp_path / "in.csv"
    source.write_text(f"{header}\n{rows * 5}x,<b>Inn</b>,24/04/2025,1,hotel,{MARKUP}\n", "utf-8")
    records = analyze(source)
    assert (
        asqp("report", tmp_path / "records.jsonl", "-o", tmp_path / "r.html", "--language", "en")
        == 0
    )
    quads = [(record["row"], quad) for record in records for quad in record["quads"]]
    rooms = {
        r
        for r, q in quads
        if q["aspect"]["text"].lower() in ("quarto", "quartos") and q["polarity"] == "NEG"
    }

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet).new_page()
        events = []
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or events.append(r.url))
        page.goto((tmp_path / "r.html").as_uri())
        expect(page.locator(".figures .pos")).to_have_text(
            str(sum(q["polarity"] == "POS" for _, q in quads))
        )
        expect(page.locator("#trend")).to_contain_text("Apr 2025")
        expect(page.locator("#groups")).to_contain_text("<b>Inn</b>")

        page.click("#top-neg [data-name=quarto]")
        expect(page.locator("#count")).to_have_text(str(len(rooms)))
        expect(page.locator("article")).to_have_count(25)
        page.click("#more")
        expect(page.locator("article")).to_have_count(min(50, len(rooms)))
        page.select_option("#group", label="<b>Inn</b>")
        expect(page.locator("article p")).to_have_text([MARKUP])
        expect(page.locator("mark")).to_have_text(["quarto", "sujo"])

        page.keyboard.press("Escape")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert events == []


def test_a_report_with_no_opinions(asqp, tmp_path):
    assert asqp("analyze", "--text", "", "-o", tmp_path / "r.html") == 0
    assert "Nenhuma opinião" in (tmp_path / "r.html").read_text("utf-8")
