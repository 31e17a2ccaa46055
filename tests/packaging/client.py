"""Generates a client from the schema, and uses it. Only CI runs this, by name."""

import subprocess
import sys

from tests.support import make
from tests.support.site import PASSWORD, Site

USE_IT = """
import importlib, io, pkgutil, sys
import client.api
from client import AuthenticatedClient, Client, models
from client.api.bots import list_bots
from client.api.tokens import create_token
from client.api.versions import upload_version
from client.types import File

found = pkgutil.walk_packages(client.api.__path__, "client.api.")
print(len([importlib.import_module(each.name) for each in found if not each.ispkg]))

url, password, source = sys.argv[1:]
plain = {"httpx_args": {"trust_env": False}}
body = models.SignInRequest("author", password)
token = create_token.sync(client=Client(url, **plain), body=body).token
author = AuthenticatedClient(url, token, **plain)
file = File(io.BytesIO(source.encode()), "bot.py")
body = models.UploadRequest(models.UploadRequestGame.VANGUARD, "mine", file)
upload_version.sync(client=author, body=body)
print(list_bots.sync(client=author, owner="author").results[0].name)
"""


def test_a_generated_client_has_every_operation_and_uploads_a_bot(tmp_path):
    uv, tools = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "venv/bin"
    subprocess.run([*uv, "venv", "--python", sys.executable, tools.parent], check=True)
    install = ["pip", "install", "--python", tools / "python", "openapi-python-client==0.29.1"]
    subprocess.run([*uv, *install], check=True)

    with Site(tmp_path).prepare().up() as site:
        site.add_user("author")
        schema = site.api.get("schema/")
        (tmp_path / "schema.json").write_bytes(schema.content)
        generate = "generate --path schema.json --meta none --output-path client"
        Site(tmp_path, command=tools / "openapi-python-client").run(*generate.split())
        python = Site(tmp_path, command=tools / "python")
        used = python.run("-c", USE_IT, f"{site.url}/api/v1", PASSWORD, make.RANDOM)
    operations = sum(map(len, schema.json()["paths"].values()))
    assert used.stdout.split() == [str(operations), "mine"]
