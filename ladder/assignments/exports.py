"""What staff take away: the code as one zip, and the marks for a gradebook."""

import tempfile
import zipfile
from collections.abc import Sequence

from django.http import FileResponse, HttpResponse
from django.utils.text import slugify

from ladder.assignments import handins
from ladder.assignments.gradebook import Row
from ladder.assignments.models import Assignment
from ladder.classes.models import Member, Team
from ladder.core import spreadsheet

COLUMNS = (*Member.FIELDS, "version", "score", "margin", "mark", "out_of", "reason", "feedback")
CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def code_zip(assignment: Assignment) -> FileResponse:
    """A folder for each owner. It is built on disk, since a class's code may not fit in memory."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for owner, version in handins.handed_in(assignment).items():
            code = version.code()
            for name, content in code.bundle().files.items() if code else ():
                archive.writestr(f"{owner.username}/{name}", content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=file_name(assignment, "code.zip"))


def fields(row: Row) -> dict[str, object]:
    return {
        **row.member.fields(),
        "team": _team_of(row),
        "version": row.version.pk if row.version else None,
        "score": row.hand_in.score,
        "margin": row.hand_in.margin,
        "mark": row.mark,
        "out_of": row.out_of,
        "reason": row.why_blank,
        "feedback": row.review.feedback,
    }


def _team_of(row: Row) -> str:
    """The one whose work is marked, which they may have left since."""
    if row.work is None or row.work.owner == row.member.owner:
        return row.member.fields()["team"]
    return str(Team.objects.filter(owner=row.work.owner).first() or "")


def marks_csv(assignment: Assignment, rows: Sequence[Row]) -> HttpResponse:
    return spreadsheet.download(file_name(assignment, "marks.csv"), COLUMNS, map(fields, rows))


def _as_canvas_knows(member: Member) -> dict[str, str]:
    """Where no id fits, Canvas gives the mark to the first student of that name."""
    return {
        "Student": member.name or member.username,
        "ID": member.canvas_id,
        "SIS User ID": "" if member.student_id == member.canvas_id else member.student_id,
        "SIS Login ID": member.school_username or member.email,
        "Section": member.section,
    }


def canvas_csv(assignment: Assignment, rows: Sequence[Row]) -> HttpResponse:
    """Canvas takes only its own headings, and reads any other as an assignment's name."""
    # With a word in front and no semicolon, no name can make a spreadsheet run it as a formula.
    heading = f"Escalera: {assignment.name.replace(';', ',')}"
    lines = ({**_as_canvas_knows(row.member), heading: row.mark} for row in rows)
    columns = (*CANVAS_COLUMNS, heading)
    return spreadsheet.download(file_name(assignment, "canvas.csv"), columns, lines)


def file_name(assignment: Assignment, ending: str) -> str:
    return f"{slugify(assignment.name) or 'assignment'}-{ending}"
