import re
from html import unescape

import pytest
from django.utils.html import strip_tags

from engine import GAMES
from ladder.core import highlighting
from ladder.site import manual


def test_links_between_pages_and_to_pictures_become_addresses_of_the_site():
    markdown = "[a](api.md#logs) ![b](images/x.svg) [c](#here) [d](https://example.org/a.md)"
    assert re.findall(r'(?:href|src)="(.*?)"', manual.render("page", markdown).body) == [
        "/docs/api/#logs",
        "/docs/images/x.svg",
        "#here",
        "https://example.org/a.md",
    ]


def test_headings_get_the_anchors_that_github_gives_them():
    page = manual.render("page", "# The `title`\n## What's in `turn.view`?\n## Again\n## Again")
    assert page.title == "The title"
    assert [anchor for anchor, _ in page.sections] == ["whats-in-turnview", "again", "again-1"]


def test_an_aligned_table_needs_no_inline_style():
    body = manual.render("page", "| a | b |\n|--:|:-:|\n| 1 | 2 |").body
    assert '<td class="num">1' in body
    assert "style" not in body


@pytest.mark.django_db
def test_every_link_within_the_manual_leads_to_a_page_heading_or_picture(client):
    pages, broken = {name: manual.page(name) for name in manual.titles()}, []
    assert {"bots", *GAMES} <= pages.keys()
    for page in pages.values():
        for path, anchor in re.findall(r'(?:href|src)="(/docs/[^"#]*|)(?:#(.*?))?"', page.body):
            answer = client.get(path or f"/docs/{page.name}/")
            if answer.status_code != 200 or (anchor and f'id="{anchor}"' not in answer.text):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_no_page_of_the_manual_shows_a_tag_outside_its_code():
    for name in manual.titles():
        prose = re.sub(r"(?s)<code.*?</code>", "", manual.page(name).body)
        assert re.findall(r"&lt;/?[a-z]+.{0,20}", prose) == [], name


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_of_each_game_have_a_picture(game):
    assert '<img src="/docs/images/' in manual.page(game).body


def test_code_that_is_slow_to_colour_is_shown_whole_and_plain(monkeypatch):
    monkeypatch.setattr(highlighting, "PATIENCE_SECONDS", -1)
    html = highlighting.highlight("def f(): return '<b>'\n", "python")
    assert "<span" not in html
    assert unescape(strip_tags(html)) == "def f(): return '<b>'\n"
