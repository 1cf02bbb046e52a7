from urllib.parse import unquote, urlsplit

from workbench.core.paths import DOCS
from workbench.features.manual import contents, read_page


def test_the_contents_list_every_page():
    assert set(DOCS.glob("*.md")) <= set(contents().values())


def test_every_link_leads_to_a_page_and_a_heading_that_exist():
    broken = []
    for path in (*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")):
        for link in read_page(path).links:
            if not (url := urlsplit(link)).scheme:
                target = path.parent / unquote(url.path) if url.path else path
                anchors = {"", *read_page(target).anchors} if target.is_file() else ()
                broken += [] if unquote(url.fragment) in anchors else [f"{path.name}: {link}"]
    assert broken == []


def test_headings_are_named_as_github_names_them(tmp_path):
    (page := tmp_path / "page.md").write_text("# Speed: `a_b`, c\n## Same\n## Same\n<b>as text</b>")
    assert read_page(page).anchors == {"speed-a_b-c", "same", "same-1"}
    assert "&lt;b&gt;" in read_page(page).html
