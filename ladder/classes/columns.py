"""Which column of a school's export holds what."""

import re
from collections.abc import Sequence

# For each thing, its headings without case, spaces or punctuation. The first that a file has wins.
HEADINGS = {
    "username": ("username", "user"),
    "login": ("sisloginid", "loginid", "login", "netid"),
    "student_id": (
        *("sisuserid", "studentsisid", "sisid", "studentid", "sid", "idnumber"),
        *("studentnumber", "studentno", "matriculationnumber", "userid", "id"),
    ),
    "name": ("name", "fullname", "studentname"),
    "sortable_name": ("student", "sortablename"),  # Canvas's "Last, First"
    "first_name": ("firstname", "givenname", "forename", "first"),
    "last_name": ("lastname", "surname", "familyname", "last"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    # Moodle's groups are often whole classes, who must not share their code as a team does.
    "section": ("section", "sections", "sectionname", "groups", "group", "group1"),
    "team": ("team", "teamname", "groupname"),
    "role": ("role",),
}
NAMING = {"username", "login", "student_id", "email", "name", "sortable_name", "last_name"}

Columns = dict[str, int]


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold().replace(" #", "number"))


def columns_in(cells: Sequence[str]) -> Columns:
    """Where each thing is, if these are the headings. Empty unless one says who a member is."""
    headings, columns = [plain(cell) for cell in cells], {}
    for thing, names in HEADINGS.items():
        if known := [name for name in names if name in headings]:
            columns[thing] = headings.index(known[0])
    return columns if NAMING & columns.keys() else {}
