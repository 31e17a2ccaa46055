"""Calling the API in-process, as a visitor or with a user's token."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from ladder.accounts import tokens
from tests.support import make


class Caller:
    def __init__(self, user=None, **headers):
        self.user = user
        if user:
            self.token = tokens.issue(user=user)
            headers["Authorization"] = f"Bearer {self.token}"
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def send(self, method, path, body=None, **options):
        url = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        if body is not None:
            options.setdefault("content_type", "application/json")
            options["data"] = body if isinstance(body, str | bytes) else json.dumps(body)
        return self.client.generic(method, url, **options)

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def read(self, path):
        answer = self.get(path)
        assert answer.status_code == 200, answer.content
        return answer.json()

    def ids(self, path):
        return [row["id"] for row in self.all(path)]

    def all(self, path):
        rows = []
        while path:
            page = self.read(path)
            rows += page["results"]
            path = page["next"]
        return rows

    def logs(self, query=""):
        answer = self.get(f"logs/?{query}")
        assert answer.status_code == 200
        return [json.loads(line) for line in answer.getvalue().splitlines()]

    def upload(self, source=make.RANDOM, filename="bot.py", **fields):
        file = SimpleUploadedFile(filename, source.encode() if isinstance(source, str) else source)
        form = {"game": "vanguard", "name": "mine", "file": file} | fields
        return self.client.post("/api/v1/versions/", form)


def error(answer):
    """The status, code and field of an answer, which must have the shape of every error."""
    assert answer["Content-Type"] == "application/json"
    [(key, errors)] = json.loads(answer.getvalue()).items()
    assert key == "errors"
    for each in errors:
        assert list(each) == ["field", "code", "message"]
        assert each["message"]
    return answer.status_code, errors[0]["code"], errors[0]["field"]


def message(answer):
    return answer.json()["errors"][0]["message"]
