"""What programs rely on, apart from stored data: the schema and the flags."""

from drf_spectacular.generators import SchemaGenerator
from typer.main import get_command

from ladder.cli import _app


def interface():
    return {
        "schema": SchemaGenerator().get_schema(public=True),
        "commands": commands(),
    }


def commands():
    """Each command's arguments in their order, and its flags by each of their spellings."""
    return {
        name: {
            "arguments": [
                _terms(each) for each in command.params if each.param_type_name == "argument"
            ],
            "flags": {
                spelling: _terms(each)
                for each in command.params
                if each.param_type_name == "option"
                for spelling in each.opts
            },
        }
        for name, command in get_command(_app("--help")).commands.items()
    }


def _terms(parameter):
    return {
        "required": parameter.required,
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "default": None if parameter.default is None else str(parameter.default),
        "variable": parameter.envvar,
    }
