"""The report in Chromium, as a saved picture in librsvg, and as a printed PDF in Poppler."""

import hashlib
import itertools
import subprocess
import xml.etree.ElementTree as ET

import matplotlib.image
import pandas as pd
import pytest
from conftest import program
from report_examples import (
    FOUND,
    GO,
    KNOWN,
    NETWORK,
    REMODELLERS,
    SCORES,
    go_with_synonyms,
    screen,
)

import ppilib
from ppilib import Complexes, InputError, Measurements, Network, write_report
from ppilib.comparison.result import Comparison, complex_table
from ppilib.detectors.cocomplex.result import CocomplexResult
from ppilib.report import baits

LAPTOP, NARROW, PHONE = ({"width": width, "height": 800} for width in (1400, 900, 375))
ROWS = "#complex .items tbody tr"
SCORED = ppilib.read_network(SCORES)


@pytest.fixture(scope="module")
def tab(browser):
    """One tab with the network off, and the script errors, dialogs and requests that it meets."""
    page, faults = browser.new_context(offline=True).new_page(), []
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
    return page, faults


@pytest.fixture
def visit(tab, tmp_path):
    page, faults = tab
    faults.clear()

    def visit(path, address="", window=LAPTOP):
        page.goto("about:blank")
        page.set_viewport_size(window)
        page.goto(path.as_uri() + address)
        return page

    yield visit
    assert not faults


@pytest.fixture
def open_report(visit, tmp_path):
    def open_(found=FOUND, network=NETWORK, address="", window=LAPTOP, **options):
        write_report(found, tmp_path / "report.html", network, **options)
        return visit(tmp_path / "report.html", address, window)

    return open_


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A complex of 190, and 2,999 of 4 that have one bait each."""
    small = [[f"P{i}_{j}" for j in range(4)] for i in range(2, 3001)]
    giant = [f"G{i}" for i in range(190)]
    network = screen({members[0]: members for members in small} | dict.fromkeys(giant[:30], giant))
    path = tmp_path_factory.mktemp("large") / "report.html"
    write_report([giant, *small], path, network)
    return path


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def table(page, selector):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    return page.eval_on_selector_all(f"{selector} tbody tr", script)


def said(page, selector):
    """The first list of definitions, as a dictionary."""
    terms = page.locator(f"{selector} > dl").first
    return dict(zip(texts(terms, "dt"), texts(terms, "dd"), strict=True))


def numbers(page):
    return list(map(int, texts(page, f"{ROWS} td:first-child")))


def shown(page):
    """The complex in the details, and the one in the address."""
    return page.text_content("#complex h2").split(".")[0], page.evaluate("location.hash")


def is_in_view(page, selector):
    """Whether its middle is on the screen, with nothing over it."""
    script = """node => {
        const box = node.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return node.contains(top);
    }"""
    return page.eval_on_selector(selector, script)


def markers(page):
    """Each drawn protein's shapes, and the fill of its body."""
    script = """nodes => nodes.map(node => {
        const parts = [...node.querySelector('g').children];
        const look = [parts.map(p => p.tagName).join(' '), parts.at(-1).getAttribute('fill')];
        return [node.querySelector('title').textContent, look];
    })"""
    return dict(page.eval_on_selector_all("figure .protein", script))


def dots(page, selector):
    """What each dot's tooltip says, by "prey with bait"."""
    tips = page.eval_on_selector_all(f"{selector} td[title]", "cells => cells.map(c => c.title)")
    return dict(tip.split(": ") for tip in tips)


def run(name, *arguments, given=None):
    command = [program(name), *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def text_of(pdf):
    return " ".join(run("pdftotext", "-raw", "-", "-", given=pdf).decode().split())


def saved_picture(page):
    with page.expect_download() as download:
        page.click("figure button:visible")
    return download.value


def test_summary_and_record(open_report, tmp_path):
    (tmp_path / "pairs.tsv").write_bytes(b"A\tB\n")
    page = open_report(go=GO, reference=KNOWN, inputs=[tmp_path / "pairs.tsv"])
    assert page.title() == "Protein complexes in pairs.tsv"
    assert texts(page, "#figures .card") == (
        [
            "4 baits",
            "41 proteins",
            "38 interactions",
            "3 complexes",
            "1 known",
            "1 extended",
            "1 new",
        ]
    )
    assert table(page, "#complex .items") == [
        ["1", "alphaA, B, C, D", "4", "0.90", "0", "extended"],
        ["2", "deltaD, E, F", "3", "0.60", "0.051", "known"],
        ["3", "P, Q, RP, Q, R", "3", "0.75", "0.01", "new"],
    ]
    page.click("#tabs >> text=About")
    about, checksum = page.inner_text("#about"), hashlib.sha256(b"A\tB\n").hexdigest()
    for fact in ("cut = 0.3", GO.release, "only for labels", pd.__version__, checksum):
        assert fact in about
    assert "How often it is right has not been measured" in about


def test_a_complex_with_its_baits_cores_and_additions(open_report):
    page = open_report(go=GO, reference=KNOWN)
    drawn = markers(page)
    shapes = {name: shapes for name, (shapes, _) in drawn.items()}
    assert shapes == {"A": "path", "B": "circle", "C": "circle", "D": "circle path"}
    assert drawn["A"][1] == drawn["B"][1] != drawn["D"][1]
    assert page.locator("figure line").count() == 3
    notes = said(page, "#complex .detail")
    assert (notes["Extends"], notes["Adds"]) == ("alpha: 3 of its 3 subunits, overlap 0.75", "D")
    assert [row[:3] for row in table(page, ".members")] == [
        ["A core", "0.91", "3"],  # 0.9147, rounded once.
        ["B core", "0.80", "1"],
        ["C core", "0.70", "1"],
        ["D attachment · added · also in 2", "0.20", "1"],
    ]
    hits = {pair for pair, fact in dots(page, ".members").items() if fact == "a hit"}
    assert hits == {"A with D", "B with A", "C with A", "D with A"}
    page.click(".members small a")
    notes = said(page, "#complex .detail")
    assert (notes["Lacks"], notes["Not in your data"]) == ("N1", "absent")

    page.click(f"{ROWS}:nth-child(3)")  # Preys without links are shown with their bait.
    assert list(markers(page)) == ["P", "Q", "R", "X"]
    assert page.locator("figure line[stroke-dasharray]").count() == 3
    assert "bait that is no member" in page.inner_text("figure .legend")


def test_a_saved_picture_is_whole_in_another_renderer(visit, large, tmp_path):
    page = visit(large)
    names, saved = list(markers(page)), saved_picture(page)
    assert (saved.suggested_filename, len(names)) == ("complex-1.svg", 50)
    svg = saved.path().read_bytes()
    text = text_of(run("rsvg-convert", "-f", "pdf", given=svg))
    assert set(names) <= set(text.split())
    for part in (page.inner_text("#complex h2"), "member bait", "50 of 190 members"):
        assert part in text
    # Office programs ignore paint-order and style sheets, and paint an outline over its letters.
    root = ET.fromstring(svg)
    assert not any(
        {"stroke", "style"} & label.attrib.keys() for label in root.iterfind(".//{*}text")
    )
    (tmp_path / "saved.png").write_bytes(run("rsvg-convert", given=svg))
    pixels = matplotlib.image.imread(tmp_path / "saved.png")
    assert (pixels[[0, -1]] == 1).all() and (pixels[:, [0, -1]] == 1).all()  # Nothing is cut off.


def test_the_address_names_what_is_shown(open_report):
    page = open_report(reference=KNOWN)
    page.click(f"{ROWS}:nth-child(2)")
    assert shown(page) == ("2", "#complex-2")
    page.fill("#search", "P")
    assert shown(page) == ("3", "#complex-3")
    page.fill("#search", "")
    page.select_option("#status", "known")
    assert shown(page) == ("2", "#complex-2")
    page.go_back()
    page.wait_for_selector("h2:has-text('1. alpha')")
    assert numbers(page) == [1, 2, 3]  # The filter that hid it is gone.

    entries = page.evaluate("history.length")
    for _ in range(2):
        page.press(f"{ROWS}[aria-current]", "ArrowDown")
    assert (shown(page), page.evaluate("history.length")) == (("3", "#complex-3"), entries)
    page.evaluate("location.hash = 'complex-999'")
    page.wait_for_selector("text=This report has no complex “999”")
    assert page.locator(f"{ROWS}[aria-current], figure").count() == 0


def test_a_long_list_is_easy_to_move_in(visit, large):
    assert large.stat().st_size < 5e6
    page = visit(large, "#complex-2000")
    assert shown(page) == ("2000", "#complex-2000")
    assert is_in_view(page, f"{ROWS}[aria-current]")
    assert page.locator(f"{ROWS}:not([tabindex='-1'])").count() == 1
    page.click("#complex th >> text=No.")
    assert is_in_view(page, f"{ROWS}:first-child")

    page = visit(large, window=NARROW)
    page.focus(f"{ROWS}[aria-current]")
    for key in ["ArrowDown"] * 3 + ["End", "ArrowUp"]:
        page.keyboard.press(key)
        assert is_in_view(page, ":focus")
    assert shown(page) == ("2999", "#complex-2999")
    page.fill("#search", " ".join(f"p{i}_1" for i in range(2, 60)))
    assert page.inner_text("#complex .count") == "58 of 3,000 complexes"
    assert page.eval_on_selector("#complex .scroll", "list => list.scrollTop") == 0
    page.click("#view")
    page.wait_for_selector(".thumbnail svg")
    assert page.locator(".thumbnail").count() < 30  # Only those in view.


def test_paper_has_every_complex_whole(open_report):
    sets = [[f"LONGNAME{i}X{j}" for j in range(3 if i else 60)] for i in range(40)]
    pulled = {members[0]: members for members in sets} | dict.fromkeys(sets[0][:40], sets[0])
    page = open_report(sets, screen(pulled), "#complex-2")
    names = set(itertools.chain(*sets))
    assert names <= set(text_of(page.pdf()).replace(",", " ").split())

    page.click("#view")  # In the gallery, a last member's name is only in its picture.
    text = text_of(page.pdf())
    assert all(text.count(f"{members[2]} ") >= 2 for members in sets[1:])
    assert "50 of 60 members" in text

    page.fill("#search", "LONGNAME0X1")
    text = text_of(page.pdf())
    assert "1 of 40 complexes, filtered by the search “LONGNAME0X1”" in text
    # Each of the 40 baits heads a column, beside its row in the list and in each of two tables.
    assert all(text.replace(",", "").split().count(bait) >= 4 for bait in sets[0][:40])


def test_search_finds_the_complexes_that_hold_a_protein(open_report):
    found = {
        "PRC1 complex": ["RING1", "RPL10"],
        "spindle": ["PRC1", "heat shock protein 70"],
        "NatC": ["NAA38", "RING1"],
        "LSM": ["LSMD1", "heat"],
    }
    genes = {"NAA38": "LSMD1", "RING1": "RNF1|PAM", "PAM": "", "PRC1": "", "RPL10": ""}
    network = screen({members[0]: members for members in found.values()})
    reference = {"KAT8 complex": ["RING1", "RPL10", "KAT8"]}
    page = open_report(found, network, go=go_with_synonyms(genes), reference=reference)
    for search, expected in {
        "prc1": {2: "holds PRC1"},
        "NAA38": {3: "holds NAA38", 4: "holds LSMD1 (as NAA38)"},
        "rnf1": {1: "holds RING1 (as rnf1)", 3: "holds RING1 (as rnf1)"},
        "heat shock protein 70": {2: "holds heat shock protein 70"},
        "RPL10, heat": {1: "holds RPL10", 4: "holds heat"},
        "spin": {2: "“spin” is in its name"},
        "PAM": {},
        "KAT8": {},
        "RPL1": {},
    }.items():
        page.fill("#search", search)
        assert dict(zip(numbers(page), texts(page, f"{ROWS} mark"), strict=True)) == expected
    assert "No protein of your data has this name" in page.inner_text("#complex .answers")
    page.fill("#search", "LSMD1")
    assert "LSMD1 NAA38 in GO" in page.inner_text(".members")
    page.fill("#search", "PRC1")
    page.click("text=Show too")
    assert texts(page, f"{ROWS} mark") == ["“PRC1” is in its name", "holds PRC1"]


def test_sorting(open_report):
    page = open_report()
    for column, expected in [
        ("Confidence", [1, 3, 2]),
        ("Confidence", [2, 3, 1]),
        ("FDR", [1, 3, 2]),
    ]:
        page.click(f"#complex th >> text={column}")
        assert numbers(page) == expected


def test_no_member_lacks_its_baits_without_a_word(open_report):
    members = [f"M{i}" for i in range(14)]
    pulled = dict.fromkeys(members, members) | {"lone": ["extra"], "spare": ["M0"]}
    page = open_report([[*members, "extra"]], screen(pulled))
    assert texts(page, ".members .upright a") == [*sorted(members), "lone"]
    assert "Shown are 15 of the 16 baits" in page.inner_text(".members")
    page.click(".members >> text=Show all")
    assert dots(page, ".members")["M0 with spare"] == "a hit"


def test_long_names_stay_whole_and_beside_their_dots_on_a_phone(open_report):
    names = [f"heat shock protein family A member {i}" for i in range(14)] + ["🧬e\u0301" * 20]
    found = [names]
    page = open_report(found, screen(dict.fromkeys(names, names)), reference=found, window=PHONE)
    script = "nodes => nodes.map(n => [...n.querySelectorAll('text')].map(t => t.textContent))"
    lines = page.eval_on_selector_all("figure .protein", script)
    assert {"".join(name).replace(" ", "") for name in lines} == {n.replace(" ", "") for n in names}
    assert not any(line.startswith("\u0301") for line in itertools.chain(*lines))
    boxes = page.eval_on_selector_all(
        "figure .protein", "all => all.map(n => n.getBoundingClientRect())"
    )
    for a, b in itertools.combinations(boxes, 2):
        apart = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert apart or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]

    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert is_in_view(page, f"{ROWS} .badge")
    row = ".members tbody tr:first-child"
    page.eval_on_selector(row, "row => row.scrollIntoView({block: 'center'})")
    assert is_in_view(page, f"{row} td.dot")
    page.eval_on_selector(".members .sheet", "sheet => sheet.scrollLeft = sheet.scrollWidth")
    assert is_in_view(page, f"{row} td:first-child") and is_in_view(
        page, f"{row} td:nth-last-child(2)"
    )


def test_a_bait_with_its_hits_volcano_and_known_complexes(open_report):
    subunits = ["INO80", "ACTR5", "ACTR8", "NFRKB", "VPS72", "UCHL5"]
    reference = {"remodeller": subunits, "its core": subunits[1:3], "far": ["YY1", "VPS72"]}
    page = open_report(REMODELLERS, SCORED, reference=reference)
    assert texts(page, "#bait .detail > :is(h2, .facts)") == [
        "INO80",
        "4 hits among 6 proteins seen",
    ]
    assert table(page, ".hits") == [
        ["ACTR5", "80", "7", "0", "9", "1", "1"],
        ["ACTR8", "40", "6", "0.001", "8", "1", "1"],
        ["RUVBL1", "100", "4", "0.03", "7", "2", "1, 2"],
        ["YY1", "5", "3", "0.04", "4", "1", ""],
    ]
    page.click("text=Also show the 2 cut proteins")
    assert table(page, ".hits")[4][:4] == ["NFRKB cut", "2", "2", "0.051"]
    assert texts(page, ".known-complex > b") == ["its core", "remodeller"]
    assert said(page, ".known-complex:last-child") == {
        "Found": "ACTR5, ACTR8, INO80",
        "Seen but cut": "NFRKB",
        "Not seen": "VPS72, UCHL5",
    }
    script = "all => all.map(c => [c.textContent, [c.cx.baseVal.value, c.cy.baseVal.value]])"
    points = dict(page.eval_on_selector_all("figure > svg circle", script))
    order = ["ACTR5", "ACTR8", "RUVBL1", "YY1", "NFRKB", "TUBB"]
    assert sorted(points, key=lambda name: -points[name][0]) == order
    assert sorted(points, key=lambda name: points[name][1]) == order
    text = text_of(run("rsvg-convert", "-f", "pdf", saved_picture(page).path()))
    for part in ("What INO80 brought down", "YY1", "seen but cut", "FDR of 0 is drawn at 5e-4"):
        assert part in text
    assert "RUVBL1 100 4 0.03 7 2 1, 2" in text_of(page.pdf())
    page.fill("#bait-search", "vps72")
    assert (texts(page, "#bait .items mark"), page.url[-11:]) == (
        ["brought down VPS72"],
        "#bait-SRCAP",
    )


def test_one_bait_without_a_complex_opens_at_its_hits(open_report):
    nothing = Complexes.from_sets([], account=("One bait cannot confirm itself.",))
    page = open_report(nothing, screen({"A": "B"}), reference=[set("AB")])
    assert texts(page, "#figures .card") == ["1 bait", "2 proteins", "1 interaction", "0 complexes"]
    assert table(page, ".hits") == [["B"]]
    page.click("text=See why")
    assert "One bait cannot confirm itself." in page.inner_text("#complex")


def test_cut_rows_beyond_the_limit_are_owned_up_to(open_report, monkeypatch):
    monkeypatch.setattr(baits, "MAX_CUT_ROWS", 2)
    page = open_report(REMODELLERS, SCORED, "#bait-SRCAP")
    assert "2 hits among 4 proteins seen" in page.inner_text("#bait")
    assert "Left out to keep this file small: 1 cut protein." in page.inner_text("#bait")
    page.click("text=Dot plot")
    assert "ACTR5 with SRCAP" in dots(page, "#dots")


def test_the_dot_plot(open_report):
    page = open_report(REMODELLERS, SCORED, "#dots")
    assert [row[0] for row in table(page, "#dots")] == (
        ["1. INO80", "INO80", "ACTR5", "ACTR8", "RUVBL1", "2. SRCAP", "SRCAP", "RUVBL1", "VPS72"]
        + ["Other proteins", "YY1"]
    )
    script = "dot => [dot.r.baseVal.value, dot.getAttribute('stroke'), getComputedStyle(dot).fill]"
    full, half, cut = (
        page.eval_on_selector(f"#dots td[title^='{pair}'] circle", script)
        for pair in ("RUVBL1 with INO80", "RUVBL1 with SRCAP", "ACTR5 with SRCAP")
    )
    assert full[0] == 2 * half[0]
    assert [half[1], full[1], cut[1]] == [colour for _, colour, _ in baits.RINGS]
    assert cut[2] == "color(srgb 1 1 1)" != full[2]
    assert "1. INO80 INO80" in text_of(page.pdf())
    page.fill("#dot-baits", "srcap MYC")
    page.press("#dot-baits", "Enter")
    assert texts(page, "#dots .upright") == ["SRCAP"]
    assert texts(page, "#dots .note") == ["No bait is called MYC."]


def test_what_became_of_each_gene(open_report):
    page = open_report(REMODELLERS, SCORED, "#genes")
    page.fill("#gene-list", "ruvbl1\nVPS72, YY1 TUBB\nNOTAGENE")
    page.reload()  # The address holds the list.
    assert table(page, "#genes") == [
        ["2. SRCAP", "2", "3", "RUVBL1, VPS72"],
        ["1. INO80", "1", "4", "RUVBL1"],
    ]
    answers = said(page, "#gene-answers")
    assert list(answers)[2:] == ["YY1 in no complex", "TUBB seen but cut", "NOTAGENE unknown"]
    assert answers["YY1 in no complex"].endswith("A hit of 1 bait: INO80.")
    assert (
        "with INO80: abundance 30, log2 fold change -0.5, FDR 0.6" in answers["TUBB seen but cut"]
    )


def test_who_came_close(open_report):
    """Y is a hit of both baits of the complex, and Z of one."""
    found, network = Complexes.from_sets([set("ABCDE")]), screen({"A": "BCDEYZ", "B": "Y"})
    answers = said(open_report(found, network, "#genes-y,z"), "#gene-answers")
    assert list(answers) == ["Y came close", "Z in no complex"]
    assert answers["Y came close"].startswith("It interacts with 2 of the 5 members of 1. A, B")

    outsiders = pd.DataFrame({"complex": [1], "protein": "Z", "support": 0.2147})
    found = CocomplexResult(found.to_frame().assign(support=0.8), outsiders=outsiders)
    page = open_report(found, network, "#complex")
    assert said(page, "#complex .detail")["Came close"] == "Z"
    page.click("#complex dd >> text=Z")
    assert "Its support there is 0.21, too low to join." in page.inner_text("#gene-answers")


def test_one_gene_under_two_names_is_listed_once(open_report):
    members = ["CDK1", "CDC2", "CCNB1"]
    go = go_with_synonyms({"CDK1": "CDC2", "CCNB1": ""})
    page = open_report([members], screen(dict.fromkeys(members, members)), "#complex", go=go)
    assert sorted(markers(page)) == ["CCNB1", "CDK1"]
    assert "CDC2 into CDK1" in page.text_content("#input")


def test_the_experiment(open_report):
    values = pd.DataFrame({"a": [90, 4], "b": [0, 5], "mock": [80, 0]}, ["INO80", "YY1"])
    design = pd.DataFrame({"sample": list(values), "bait": "INO80", "control": ["no", "no", "yes"]})
    measured = Measurements.from_frames(values, design, is_counts=True)
    page = open_report(REMODELLERS, SCORED, measurements=measured)
    page.click("header .note a")
    assert "b and mock may have been swapped" in page.inner_text("#experiment")
    assert table(page, "#recovery") == [["INO80", "1 of 2", "1", "0.56"]]
    assert [row[1:] for row in table(page, "#samples")] == [
        ["2", "", "90", "1"],
        ["1", "", "0", ""],
        ["1", "", "", ""],
    ]
    assert texts(page, "#samples .marked b") == ["b", "mock"]


def test_changes_between_conditions(visit, tmp_path):
    partners = pd.DataFrame(
        {"bait": "MAF G", "prey": ["NRF 2", "BACH1", "MAFK"], "change": ["gained", "lost", ""]}
    ).assign(log2_fold_change=[5.5, -2, 0.1], fdr=[1e-6, 0.01, 0.9], seen_a=3, seen_b=[0, 3, 3])
    row = {"members": {"NRF 2", "BACH1", "MAFK", "X"}, "gained": ["NRF 2"], "lost": ["BACH1"]}
    row |= {"not_measured": ["X"], "verdict": "changed", "bait": "MAF G", "fdr": 1e-6}
    comparison = Comparison(("drug", "mock"), complex_table([row], ["bait"]), partners)
    ppilib.write_comparison_report(comparison, tmp_path / "changes.html")
    page = visit(tmp_path / "changes.html")
    assert table(page, "#partners .detail") == [
        ["NRF 2", "gained", "5.5", "1e-6", "3", "0"],
        ["BACH1", "lost", "-2", "0.01", "3", "3"],
        ["MAFK", "", "0.1", "0.9", "3", "3"],
    ]
    assert texts(page, "figure text")[-2:] == ["NRF 2", "BACH1"]
    page.click("#partners dd a")
    assert said(page, "#complex .detail") == {
        "Bait": "MAF G",
        "More in drug": "NRF 2",
        "More in mock": "BACH1",
        "Not measured": "X",
        "Other members": "MAFK",
    }


def test_changes_between_networks(visit, tmp_path):
    sets = [[f"{letter}{i}" for i in range(5)] for letter in "ABCDEFGH"]
    pairs = [pair for members in sets for pair in itertools.combinations(members, 2)]
    whole = Network.from_pairs(*zip(*pairs, strict=True))
    broken = Network.from_pairs(*zip(*pairs[10:], strict=True), proteins=sets[0])
    comparison = ppilib.compare_networks(broken, whole, complexes=sets, names=("HCT", "293T"))
    ppilib.write_comparison_report(comparison, tmp_path / "c.html", reference={"alpha": sets[0]})
    page = visit(tmp_path / "c.html")
    page.select_option("#verdict", "lost")
    assert texts(page, f"{ROWS} b") == ["alpha"]
    assert said(page, "#complex .detail")["Pairs"] == "0 in HCT, 10 in 293T"


def test_names_stay_text(open_report):
    names = [
        "</script><i>",
        "<!--",
        "{{ 7*7 }}",
        "a&amp;b",
        "\"'><i>",
        "__proto__",
        "α\u2028β",
        "5%+#",
    ]
    found = Complexes.from_sets(
        [names], names=["<i>x</i>"], method="<i>", parameters={"<i>": "<i>"}
    )
    network = screen({names[0]: names, names[-1]: names})
    page = open_report(found, network, "#complex", reference=found, title="<i>&")
    assert (page.title(), page.text_content(f"{ROWS} b")) == ("<i>&", "<i>x</i>")
    assert (
        sorted(markers(page))
        == sorted(page.locator(".members b").all_text_contents())
        == sorted(names)
    )
    page.click(".members .upright >> text=5%+#")
    assert page.text_content("#bait h2") == "5%+#"
    page.click(".hits >> text=__proto__")
    assert list(said(page, "#gene-answers")) == ["__proto__ in a complex"]
    assert page.locator("i").count() == 0


def test_odd_results(open_report):
    """Numbers as names, a set of one, and a member that the network lacks."""
    page = open_report([{1}, {1, 2, 9}], Network.from_pairs([1, 2], [2, 3]))
    assert list(markers(page)) == ["1"]
    page.click(f"{ROWS}:nth-child(2)")
    assert list(markers(page)) == ["1", "2", "9"]
    page = open_report([], Network.from_pairs([1], [2]), go=None, reference=[{1, 2}])
    assert "No complexes were found" in page.inner_text("main")


def test_without_scripts_the_complexes_are_still_listed(browser, tmp_path):
    write_report(FOUND, tmp_path / "report.html", NETWORK, reference=KNOWN)
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert "2. delta known\nD, E, F" in page.inner_text("main")


def test_the_same_result_gives_the_same_file(tmp_path):
    for name in ("a.html", "b.html"):
        write_report(FOUND, tmp_path / name, NETWORK, go=GO, reference=KNOWN)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_bad_requests_leave_files_alone(tmp_path):
    source = tmp_path / "pairs.html"
    source.write_text("A\tB\n")
    with pytest.raises(InputError, match="is an input"):
        write_report([], source, ppilib.read_network(source))
    with pytest.raises(InputError, match="in .html"):
        write_report([], tmp_path / "pairs.tsv", NETWORK)
    with pytest.raises(InputError, match="share only 0 names"):
        write_report(FOUND, tmp_path / "r.html", NETWORK, reference=[{"P12345", "P67890"}])
    with pytest.raises(InputError, match="read_measurements"):
        write_report(FOUND, tmp_path / "r.html", NETWORK, measurements="table.txt")
    with pytest.raises(InputError, match="Expected a Comparison"):
        ppilib.write_comparison_report(SCORES, tmp_path / "r.html")
    assert (list(tmp_path.iterdir()), source.read_text()) == ([source], "A\tB\n")
