"""The viewer and one replay as a single page that needs no server."""

import json
import posixpath
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from string import Template

from engine.log import Log
from ladder.viewer.data import replay_data

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"
_SITE_CSS = _HERE.parent / "core" / "static" / "css"
_RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


def offline_page(log: Log) -> str:
    """The HTML for a true log, with every point of view and the log itself inside it."""
    table, first, second = (replay_data(log, seat=seat) for seat in (None, 0, 1))
    drawing = f"viewer/games/{log['game']}"
    sheets = [_SITE_CSS / "tokens.css", _SITE_CSS / "base.css"]
    sheets += [*sorted(_STATIC.glob("viewer/*.css")), _STATIC / f"{drawing}.css"]
    return Template((_HERE / "offline.html").read_text("utf-8")).substitute(
        title=escape(f"{' against '.join(table['names'])} · {table['title']}"),
        styles="\n".join(sheet.read_text("utf-8") for sheet in sheets),
        modules=json.dumps({"imports": _modules()}),
        drawing=drawing,
        table=_json_url(table),
        first=_json_url(first),
        second=_json_url(second),
        log=_json_url(log),
        game=log["game"],
    )


def _modules() -> dict[str, str]:
    """An import map that holds each module itself, since a file:// page may import no file."""
    names = sorted(path.relative_to(_STATIC).as_posix() for path in _STATIC.rglob("*.js"))
    return {name: _data_url("text/javascript", _with_mapped_imports(name)) for name in names}


def _with_mapped_imports(name: str) -> str:
    folder = posixpath.dirname(name)
    source = (_STATIC / name).read_text("utf-8")
    return _RELATIVE_IMPORT.sub(lambda found: posixpath.normpath(f"{folder}/{found[0]}"), source)


def _json_url(value: object) -> str:
    return _data_url("application/json", json.dumps(value, separators=(",", ":")))


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"
