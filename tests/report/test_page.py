"""The report in a browser: Chromium, or Firefox if ASQP_FIREFOX has its path."""

import os
import re
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

FIREFOX = os.environ.get("ASQP_FIREFOX")
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = "😀 </script><img src=x> "

pytestmark = pytest.mark.skipif(not (FIREFOX or CHROMIUM), reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            quiet = ["--disable-background-networking", "--disable-component-update"]
            yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def opened(browser, report):
    """Open the report of some records. It must raise no error, and ask for nothing."""
    page, events = browser.new_page(), []
    page.on("pageerror", lambda error: events.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or events.append(r.url))

    def open_report(records, language="en"):
        page.goto(report(records, "r.html", language).as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    page.close()
    assert events == []


@pytest.fixture(scope="module")
def many(planted, record):
    """With 45 small places too, one of which has a long name."""
    names = [f"Inn {number}" for number in range(44)] + ["Pousada" + "muitolonga" * 5]
    said = f"{'janela' * 9}|{'não abria nem fechava ' * 4}|room|NEG"
    return planted(1500) + [record(said, place=n, date="2025-05-05", rating=7) for n in names]


def choose(page, **labels):
    for name, label in labels.items():
        page.select_option(f"#filter-{name}", label=label)
        page.evaluate("follow()")  # At once, and not when the address' event comes.


def sheet(book, name, **wanted):
    header, *lines = book[name].values
    rows = [dict(zip(header, line, strict=True)) for line in lines]
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def shown_ranking(page):
    page.locator("#priorities .unfold").evaluate_all("buttons => buttons.map(b => b.click())")
    return page.locator(".priority h3 a").evaluate_all(
        """links => links.map(a => [
            a.textContent, +a.dataset.count, a.closest('li').lastChild.lastChild.textContent])"""
    )


def likely(row):
    cost, margin = row["Cost in average rating"], row["Margin of the cost (±, 95%)"]
    return f"likely between {max(cost - margin, 0):.2f} and {max(cost + margin, 0):.2f}"


def test_a_places_ranking_and_comparison_are_the_workbooks(opened, report, many):
    book, page = openpyxl.load_workbook(report(many, "r.xlsx")), opened(many)
    for place in ("Hotel Mar", "Casa Azul"):
        choose(page, place=place)
        whole, *rows = sheet(book, "Places", Place=place)
        expect(page.locator(".card.rating > b a")).to_have_text(f"{whole['Average rating']:.2f}")
        assert shown_ranking(page) == [
            [row["Topic"], row["Reviews with a complaint"], likely(row)]
            for row in rows
            if row["Rank"]
        ]
        shown = page.locator(".comparison .body .row").evaluate_all(
            "rows => rows.map(row => [row.firstChild.textContent, row.lastChild.textContent])"
        )
        assert dict(shown) == {row["Topic"]: row["Complaints, against the rest"] for row in rows}
        assert dict(shown)["Wi-Fi"] == ("Worse" if place == "Hotel Mar" else "Better")


def test_a_filtered_trend_is_that_of_the_workbook_of_those_reviews(opened, report, many):
    chosen = [r for r in many if r["language"] == "pt" and r["rating"] >= 8]
    book, page = openpyxl.load_workbook(report(chosen, "r.xlsx")), opened(many)
    choose(page, language="Portuguese", rating="High ratings (8 or more)")
    expect(page.locator("#priorities")).to_contain_text("in order of the share of reviews")
    page.select_option("#trend-topic", label="Breakfast")
    for grain in ("Month", "Quarter", "Year"):
        page.select_option("#trend-grain", label=grain)
        shown = page.locator(".chart [data-period]").evaluate_all(
            """columns => columns.map(c => [
                c.dataset.period + (c.querySelector('.partial') ? ' (partial)' : ''),
                +c.querySelector('small a').dataset.count, +c.querySelector('b a').dataset.count,
                c.firstChild.className === 'worse'])"""
        )
        names = ("Period", "Reviews", "Reviews with a complaint")
        assert shown == [
            [*map(row.get, names), row["Complaints, against the period before"] == "Worse"]
            for row in sheet(book, "Trend", By=grain, Topic="Breakfast")
        ]
        assert any(worse for *_, worse in shown) or grain == "Year"


def test_a_period_is_partial_where_a_places_reviews_begin(opened, many):
    late = [r for r in many if r["place"] != "Casa Azul" or r["date"] > "2025-02-15"]
    page = opened(late)
    choose(page, place="Casa Azul")
    page.select_option("#trend-grain", label="Month")
    expect(page.locator(".chart li:has(.partial) .when")).to_have_text(["Feb*2025", "Aug*2025"])


def test_a_month_is_compared_with_the_one_before_it(opened, many):
    page = opened(many)
    choose(page, period="Jul 2025")
    july = [record for record in many if record["date"].startswith("2025-07")]
    expect(page.locator(".card.reviews > b")).to_have_text(str(len(july)))
    expect(page.locator(".changes h3")).to_have_text("What moved: Jul 2025 against Jun 2025")
    expect(page.locator(".changes li").first).to_contain_text("Worse Breakfast: complaints went")
    page.select_option("#trend-grain", label="Quarter")
    expect(page.locator(".changes h3")).to_have_text(
        "What moved: Q3 2025 (partial) against Q2 2025"
    )


@pytest.mark.parametrize("filters", [{}, {"place": "Casa Azul", "period": "Last 3 months"}])
def test_every_number_opens_what_it_counts(opened, planted, filters):
    page = opened(planted(400))
    choose(page, **filters)
    pairs = page.evaluate(
        """async () => {
            const links = () => [...document.querySelectorAll('a[data-count]')];
            const pairs = [], waiting = new Map(links().map(a => [a.hash, a.dataset.count]));
            for (const [hash, count] of waiting) {
                const { filters, list } = readAddress(hash);
                await drawList(filters, list);
                pairs.push([+count, parseInt(byId('list-count').textContent)]);
                if (pairs.length < 20) links().forEach(a => waiting.set(a.hash, a.dataset.count));
            }
            return pairs;
        }"""
    )
    assert len(pairs) > 50
    assert [pair for pair in pairs if pair[0] != pair[1]] == []


def test_a_topic_opens_into_phrases_and_marked_reviews(opened, record):
    small = record("quartos|pequenos|room|NEG", start=MARKUP, date="2025-02-01", rating=4)
    box = {"name": "c", "start": 0, "end": len(small["text"]), "status": "ok", "box": "disliked"}
    small |= {"columns": [box | {"language": "pt"}], "place": "<b>Inn</b>"}
    records = [record("quarto|pequeno|room|NEG", date="2024-01-01", id=str(n)) for n in range(30)]
    page = opened([*records, small, record("|apertado|room|NEG")], "pt")

    page.locator(".priority h3 a").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#list-aspects a")).to_have_text(
        ["quarto31", "pequeno31", "Sem citar um item1", "apertado1"]
    )
    page.click("#list-aspects >> text=pequeno")
    expect(page.locator("#list-title")).to_have_text("Quarto › quarto › pequeno")
    expect(page.locator("article")).to_have_count(25)
    newest = page.locator("article").first
    expect(newest.locator("header")).to_have_text(
        "★ 4/10<b>Inn</b> · 1 de fev. de 2025 · Português"
    )
    expect(newest.locator("p")).to_have_text(f"Não gostou{small['text']}")
    expect(newest.locator("mark")).to_have_text(["quartos", "pequenos"])
    page.click("#more")
    expect(page.locator("article")).to_have_count(31)

    page.evaluate("history.back()")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".priority h3 a")).to_be_focused()
    page.click(".chips >> text=apertado")
    expect(page.locator("#list-count")).to_have_text("1 avaliação")
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("list="))


def test_a_long_review_shows_the_words_that_matter_first(opened, record):
    long = record("cama|dura|bed|NEG", start="Era uma vez. " * 60)
    long["text"] += "E foi assim. " * 60
    page = opened([long])
    page.click(".priority h3 a")
    expect(page.locator("article p")).to_have_text(re.compile(r"^ \[…].{90,130}cama.{90,130}\[…]$"))
    page.click("text=Read all")
    expect(page.locator("article p")).to_have_text(long["text"])


def test_a_close_ranking_says_so(opened, planted):
    records = planted(1500)
    expect(opened(records).locator("#priorities header")).not_to_contain_text("close")
    for record in records:
        record["rating"] -= 1.2 * ("lento" in record["text"])
    expect(opened(records).locator("#priorities header")).to_contain_text("The first 2 are close")


def test_search_and_the_reviews_that_no_figure_shows(opened, record):
    guest = {"source": {"name": "Maria Silva"}}
    page = opened(
        [
            record("Café|frio|breakfast|NEG", rating=2, **guest),
            record(start="Um cafe (a+) e só.", rating=3, id="7", **guest),
            record(start="Плохо", rating=1, status="other_language", language="ru"),
            record(start="Um cafe (a+) e só.", rating=3, id="7", **guest),
        ]
    )
    for search, texts in [("CAFÉ", ["Café", "cafe"]), ("(a+) so", ["(a+)", "só"]), ("Maria", [])]:
        page.fill("#filter-search", search)
        page.keyboard.press("Enter")
        expect(page.locator("#list-about")).to_contain_text(search)
        expect(page.locator("mark.found")).to_have_text(texts)
        page.click("text=Close")
        expect(page).not_to_have_url(re.compile("list="))
    page.click("#unseen a >> nth=0")
    expect(page.locator("article p")).to_have_text(["Um cafe (a+) e só.", "Плохо"])


def test_every_place_can_be_chosen_and_few_reviews_decide_nothing(opened, many):
    page = opened(many)
    page.click("#places .unfold")
    expect(page.locator(".league .body .row")).to_have_count(48)
    page.click("#places >> text=Inn 43")
    expect(page.locator("h1")).to_have_text("Inn 43")
    assert set(page.locator("#places .badge").all_inner_texts()) == {"Few reviews"}
    expect(page.locator("#priorities")).to_contain_text("Fewer than 50 ratings")
    choose(page, period="2024")
    expect(page.locator("#nothing")).to_contain_text("No review matches")
    page.click("text=Clear the filters")
    expect(page.locator("h1")).to_have_text("All places")


@pytest.mark.parametrize("width", [320, 390, 768])
def test_nothing_overflows_a_phone(opened, many, width):
    page = opened(many, "pt")
    page.set_viewport_size({"width": width, "height": 700})
    overflowing = """() => [...document.querySelectorAll('html, section, .card, .row, dialog div')]
        .filter(node => node.scrollWidth > node.clientWidth + 1)
        .map(node => node.cloneNode().outerHTML)"""
    page.click("#places .unfold")
    assert page.evaluate(overflowing) == []
    for place in ("Hotel Mar", many[-1]["place"]):
        choose(page, place=place)
        assert page.evaluate(overflowing) == []
    page.click(".priority h3 a")
    expect(page.locator("article")).to_have_count(1)
    assert page.evaluate(overflowing) == []


@pytest.mark.skipif(bool(FIREFOX), reason="Playwright makes PDFs only with Chromium")
def test_the_handout_is_whole_with_a_list_open(opened, many, tmp_path):
    page = opened(many)
    page.click(".priority h3 a")
    expect(page.locator("article")).to_have_count(25)
    page.pdf(path=tmp_path / "r.pdf", prefer_css_page_size=True)
    pages = PdfReader(tmp_path / "r.pdf").pages
    assert [round(side) for side in pages[0].mediabox[2:]] == [595, 842]
    text = re.sub(r"\s", "", "".join(page.extract_text() for page in pages))
    assert len(re.findall(r"[A-Z][a-z]{2}\*?202[45]\d+★", text)) == 20
    assert len(re.findall(r"Inn\d+17\.00100%–Fewreviews", text)) == 44
    assert text.count("Whattofixfirst") == 1
    assert len(re.findall(r"★[\d.]+/10", text)) == 25


def test_a_report_with_nothing_in_it(opened, record):
    page = opened([record(status="empty")], "pt")
    expect(page.locator("#nothing")).to_contain_text("Nenhuma opinião")
    expect(page.locator(".method")).to_contain_text("1 sem texto")
    page = opened([record()], "pt")
    expect(page.locator("#priorities")).to_contain_text("Nenhuma crítica")
