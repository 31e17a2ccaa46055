"""The Markdown manual as HTML, with its links turned into addresses of this site."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine import Game, load_game
from engine.games import BUILT_IN_NAMES
from ladder.core.highlighting import highlight

# A wheel carries the manual inside `ladder`, and a checkout has it at the top.
_PACKED = Path(__file__).parents[1] / "manual"
MANUAL = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2] / "docs"
_RULES = {name: Path(load_game(name).rules_page) for name in BUILT_IN_NAMES}

_markdown = MarkdownIt(
    "commonmark",
    {"html": False, "highlight": lambda source, language, _: highlight(source, language)},
).enable("table")
_markdown.add_render_rule("table_open", lambda *_: '<div class="table-wrap"><table>')
_markdown.add_render_rule("table_close", lambda *_: "</table></div>")
_rendering = threading.Lock()


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    sections: list[tuple[str, str]]
    body: SafeString


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(MANUAL.glob("*.md"))} | _RULES


@cache
def titles() -> dict[str, str]:
    """Each page's name, with the heading on its first line."""
    texts = {name: file.read_text(encoding="utf-8") for name, file in _files().items()}
    return {name: text.partition("\n")[0].removeprefix("# ") for name, text in texts.items()}


def page(name: str) -> Page:
    with _rendering:  # or a class that opens it at once would each render it
        return _rendered(name)


@cache
def _rendered(name: str) -> Page:
    return render(name, _files()[name].read_text(encoding="utf-8"))


@cache
def rules_of(game: Game) -> Page:
    page = game.rules_page or game.summary
    return render(game.name, page.read_text(encoding="utf-8") if isinstance(page, Path) else page)


@cache
def pictures() -> dict[str, Path]:
    beside_rules = [file for page in _RULES.values() for file in page.parent.glob("*.svg")]
    return {file.name: file for file in (*MANUAL.glob("images/*"), *beside_rules)}


def render(name: str, markdown: str) -> Page:
    """The first heading becomes the title, and each second-level one a section."""
    tokens = _markdown.parse(re.sub(r"(?ms)^<!--.*?-->$", "", markdown))
    title, sections, anchors = name, [], Counter[str]()
    if tokens and tokens[0].tag == "h1":
        title, tokens = _words(tokens[1]), tokens[3:]
    for n, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = _words(tokens[n + 1])
            token.attrs["id"] = anchor = _anchor(heading, anchors)
            if token.tag == "h2":
                sections.append((anchor, heading))
        # A column's alignment comes as an inline style, which the security policy forbids.
        if token.attrs.pop("style", "") == "text-align:right":
            token.attrs["class"] = "num"
        for child in token.children or []:
            _relink(child)
    body = _markdown.renderer.render(tokens, _markdown.options, {})
    return Page(name, title, sections, mark_safe(body))


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])


def _anchor(heading: str, used: Counter[str]) -> str:
    """As GitHub makes them, so that one link serves both places."""
    anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    used[anchor] += 1
    return anchor if used[anchor] == 1 else f"{anchor}-{used[anchor] - 1}"


def _relink(token: Token) -> None:
    for attribute in {"href", "src"} & token.attrs.keys():
        target = urlsplit(str(token.attrs[attribute]))
        if target.scheme or not target.path or target.path.startswith("/"):
            continue
        path = target.path.removeprefix("./")
        # The manual's files lie in several folders, and each has a name of its own.
        name = path.rpartition("/")[2]
        if name in pictures():
            path = f"images/{name}"
        elif name.removesuffix(".md") in _files():
            path = name
        if path.startswith("../"):
            del token.attrs[attribute]  # a file of the repository, which the site does not serve
        else:
            path = reverse("manual") + re.sub(r"\.md$", "/", path)
            token.attrs[attribute] = target._replace(path=path).geturl()
