import pytest

from ladder.classes.reading import read
from ladder.core.errors import Refused
from tests.ladder.classes.lists import CLASS

ADA = {"name": "Ada Lovelace", "student_id": "00417"}
CANVAS = {"canvas_id": "5120"}
EMAIL = {"email": "al@school.example"}


def rows(text, encoding="utf-8"):
    return [row.values for row in read(text.encode(encoding)).rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_list_reads_the_same_however_a_spreadsheet_saved_it(encoding, separator):
    messy = CLASS.replace("student_id,name", " Student ID ,NAME").replace("00418", '="00418"')
    messy = f"Games 101,,\nSection,A\n\n{messy},,,,,\n".replace("\ncy", "\n\ncy")
    found = rows(messy.replace(",", separator).replace("\n", "\r\n"), encoding)
    assert found == rows(CLASS)
    assert [(row["student_id"], row["name"]) for row in found] == [
        ("00417", "Adá Lovelace"),
        ("00418", "Bo Núñez"),
        ("00419", "Cy O’Neil"),
    ]


EXPORTS = {
    "Canvas's gradebook": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Lovelace, Ada",5120,00417,alove,A,9.00,90\n'
        '"Student, Test",5999,,9c1185a5c5e9fc54612808977ee8f548b2258d31,A,,\n',
        ADA | CANVAS | {"username": "alove", "section": "A"},
    ),
    "Canvas, where logins are addresses": (
        'Student,ID,SIS User ID,SIS Login ID\n"Lovelace, Ada",5120,00417,al@school.example\n',
        ADA | CANVAS | EMAIL,
    ),
    "Canvas, where logins are ids": (
        'Student,ID,SIS User ID,SIS Login ID\n"Lovelace, Ada",5120,00417,00417\n',
        ADA | CANVAS,
    ),
    "Canvas, with names in two columns": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Quiz (71)\n"
        "    Points Possible,,,,,10.00\n"
        "Lovelace,Ada,5120,00417,00417,9\n"
        "Student,Test,5999,,9c1185a5c5e9fc54612808977ee8f548b2258d31,\n",
        ADA | CANVAS,
    ),
    "Canvas's groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "Ada Lovelace,5120,00417,alove,A,Team 4,88,\n",
        ADA | CANVAS | {"username": "alove", "section": "A", "team": "Team 4"},
    ),
    "Moodle's grades": (
        '"First name",Surname,"ID number",Institution,Department,"Email address","Course total"\n'
        "Ada,Lovelace,00417,,Maths,al@school.example,-\n",
        ADA | EMAIL,
    ),
    "Moodle's participants": (
        '"First name","Last name","Email address",Groups\nAda,Lovelace,al@school.example,Lab 2\n',
        {"name": "Ada Lovelace", "section": "Lab 2"} | EMAIL,
    ),
    "Gradescope": (
        "First Name,Last Name,SID,Email,Role,Section\n"
        "Ada,Lovelace,00417,al@school.example,Student,A\n"
        "Charles,Babbage,,cb@school.example,Instructor,\n",
        ADA | EMAIL | {"section": "A"},
    ),
    "a sheet of one's own": ("Name,Surname,Student #\nAda,Lovelace,00417\nTotal,,1\n", ADA),
}


@pytest.mark.parametrize("source", EXPORTS)
def test_a_schools_export_gives_its_students(source):
    text, expected = EXPORTS[source]
    assert rows(text) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "headings"),
        ("ada,417\n", "headings"),
        ("PK\x03\x04", "workbook"),
        ("Title\nusername\n\n", "no member below the headings on line 2"),
        ("username,name\nada,Lovelace, Ada\n", "Line 2: It has more cells"),
        ('username,name\nada,"Ada\nbo,Bo\n', "Line 2: A quote"),
        ("username,name\n\n,Ada\n", "Line 3: It has no username"),
        ("username\nada lovelace\n", "Line 2: The username cannot be 'ada lovelace'"),
        ("username\nHouse\n", "Line 2: .* reserved"),
        ("email\nada.example\n", "Line 2: The email"),
        ("student id\n1.23457E+11\n", "Line 2: A spreadsheet has rounded"),
        ("name\nAd\ufffd\n", "Line 2: .* damaged"),
        ("name\n" + "a" * 151, "Line 2: The name has over 150"),
        ("email,E-mail\na@b.example,c@d.example\n", "Line 1: Two columns"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_line(text, message):
    with pytest.raises(Refused, match=message):
        rows(text)
