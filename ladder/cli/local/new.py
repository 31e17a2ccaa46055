"""`escalera new`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bots.house import house_bots, pinned_bot, starter_source
from bots.wasm.starters import LANGUAGES, starter_files
from ladder.cli.arguments import GameName, read_game
from ladder.cli.terminal import Unusable, command_line, quoted, say

_SUFFIXES = {"python": ".py"} | {name: language.suffix for name, language in LANGUAGES.items()}
_USUAL = Path("bot.py")  # with the suffix of the language


def new(
    game: GameName,
    path: Annotated[
        Path,
        typer.Argument(metavar="[PATH]", help="The file to write, or a folder to put it in."),
    ] = _USUAL,
    language: Annotated[
        Literal["python", "c", "rust", "go"],
        typer.Option(help="Any but Python is built into a WebAssembly file, which then plays."),
    ] = "python",
) -> None:
    """Write a commented starter bot that already plays."""
    rules, suffix = read_game(game), _SUFFIXES[language]
    if path == _USUAL:
        path = path.with_suffix(suffix)
    for other, its_suffix in _SUFFIXES.items():
        if path.suffix == its_suffix != suffix and not path.is_dir():
            raise Unusable(f"{path} is named as a bot in {other}. Add --language {other}.")
    source = path if path.suffix == suffix or path.is_file() else path / f"bot{suffix}"
    if source.exists():
        raise Unusable(f"{source} is there already. Give another name, such as mine{suffix}.")
    if language == "python":
        _write({source: starter_source(rules.name)})
        say(f"Wrote {source}, a bot for {rules.title}. Watch it play, then measure it:")
        # Bare, a folder named like a house bot would mean the house bot.
        bot = f"./{path}" if str(path) in house_bots(rules.name) else str(path)
    else:
        helper = source.with_name(LANGUAGES[language].helper)
        if source == helper:
            raise Unusable(f"The starter needs the name {helper.name} itself. Give another.")
        texts = starter_files(rules.name, language, _build(language, Path(source.name)))
        _write(dict(zip((source, helper), texts, strict=True)))
        say(f"Wrote {source} and {helper}, a bot for {rules.title}.")
        say(f"The build needs {LANGUAGES[language].needs}. Build it, watch it play, measure it:")
        say(f"    {_build(language, source)}")
        bot = str(source.with_suffix(".wasm"))
    rivals = ["random"] if rules.seats > 1 else []
    say(f"    {command_line('play', game, bot, *rivals)}")
    say(f"    {command_line('compare', game, bot, pinned_bot(rules.name))}")


def _build(language: str, source: Path) -> str:
    _, helper, command, _ = LANGUAGES[language]
    paths = {
        "source": source,
        "helper": source.with_name(helper),
        "module": source.with_suffix(".wasm"),
    }
    return command.format_map({name: quoted(str(path)) for name, path in paths.items()})


def _write(texts: dict[Path, str]) -> None:
    """Two bots in one folder share a helper, which is left as it is."""
    for path, text in texts.items():
        if path.exists() and path.read_bytes().splitlines() != text.encode().splitlines():
            raise Unusable(f"{path} is there already. Put the new bot in another folder.")
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
