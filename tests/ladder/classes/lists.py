from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from ladder.accounts import tokens
from ladder.classes import reading, services
from ladder.classes.models import Member

CLASS = """username,student_id,name,email,section,team
ada,00417,Adá Lovelace,lovelace@school.example,A,Red
bo,00418,Bo Núñez,nunez@school.example,A,red
cy,00419,Cy O’Neil,oneil@school.example,B,
"""


def load(text=CLASS):
    return services.import_rows(reading.read(text.encode()).rows)


def member(username):
    return Member.objects.current().listed().get(username=username)


def listed():
    return [",".join(each.fields().values()) for each in Member.objects.current().listed()]


def as_file(text, name="class.csv"):
    return SimpleUploadedFile(name, text.encode())


def client_of(user):
    """With a session for pages, and a token for the API."""
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(user=user)}"})
    client.force_login(user)
    return client
