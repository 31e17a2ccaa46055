"""The viewer and one replay as a single page that needs no server."""

import json
from base64 import b64encode
from html import escape
from pathlib import Path
from string import Template

from bots.analyst import analyse
from engine.log import Log, game_of
from ladder.viewer.data import replay_data
from ladder.viewer.drawings import RELATIVE_IMPORT, STATIC, drawing_of, resolved

_HERE = Path(__file__).parent
_SITE_CSS = _HERE.parent / "core" / "static" / "css"


def offline_page(log: Log, step: int | None = None) -> str:
    """The HTML for a true log, with every point of view and the log itself inside it."""
    game, sources = game_of(log), {}
    for seat in (None, *range(game.seats if game.has_secrets else 0)):
        suffix = "" if seat is None else f"-{seat}"
        sources[f"src{suffix}"] = replay_data(log, seat=seat)
    if game.value_model:
        sources["analysis"] = analyse(log)
    table, drawing = sources["src"], drawing_of(game)
    who = " against ".join(table["names"]) if game.seats <= 2 else f"{game.seats} players"
    sheets = [_SITE_CSS / "tokens.css", _SITE_CSS / "base.css"]
    sheets += sorted(STATIC.glob("viewer/*.css"))
    sheets += [drawing.files[drawing.sheet]] if drawing.sheet else []
    return Template((_HERE / "offline.html").read_text("utf-8")).substitute(
        title=escape(f"{who} · {table['title']}"),
        styles="\n".join(sheet.read_text("utf-8") for sheet in sheets),
        modules=json.dumps({"imports": _modules(drawing.files)}),
        drawing=escape(drawing.script),
        sources=" ".join(f'{name}="{_json_url(data)}"' for name, data in sources.items()),
        step="" if step is None else f'step="{step}"',
        log=_json_url(log),
        game=log["game"],
    )


def _modules(drawing: dict[str, Path]) -> dict[str, str]:
    """An import map that holds each module itself, since a file:// page may import no file."""
    ours = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*.js")}
    return {
        name: _data_url("text/javascript", _with_mapped_imports(name, file.read_text("utf-8")))
        for name, file in sorted((ours | drawing).items())
        if file.suffix == ".js"
    }


def _with_mapped_imports(name: str, source: str) -> str:
    return RELATIVE_IMPORT.sub(lambda found: found[1] + resolved(name, found[2]), source)


def _json_url(value: object) -> str:
    return _data_url("application/json", json.dumps(value, separators=(",", ":")))


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"
