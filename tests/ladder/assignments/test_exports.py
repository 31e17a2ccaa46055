"""Whom a gradebook takes each mark to be for."""

import csv
import io

import pytest

from ladder.assignments import exports
from ladder.classes import links
from ladder.classes import services as classes
from ladder.classes.models import Member
from ladder.core.errors import Refused


def lines(export, course):
    answer = export(course.assignment, list(course.rows.values()))
    return list(csv.DictReader(io.StringIO(answer.getvalue().decode("utf-8-sig"))))


def claims(name, username):
    member = Member.objects.get(name=name)
    member.user.username = username
    links.claim(member, member.user)


def test_canvas_gets_its_own_ids_back_and_no_username_that_it_never_gave(course):
    course.import_list(
        "Student,ID,SIS Login ID\n"
        '"Lee, Sam",5120,one@school.example\n'
        '"Lee, Sam",5121,two@school.example\n'
        '"Ng, Al",5122,three@school.example\n'
        '"Ode, Jo",5123,jode\n'
    )
    claims("Al Ng", "slee")
    course.set(pairs=1)
    found = lines(exports.canvas_csv, course)
    assert {(row["ID"], row["SIS User ID"], row["SIS Login ID"]) for row in found if row["ID"]} == {
        ("5120", "", "one@school.example"),
        ("5121", "", "two@school.example"),
        ("5122", "", "three@school.example"),
        ("5123", "", "jode"),
    }


def test_a_username_that_a_member_chose_is_not_taken_for_the_schools(course):
    course.import_list("name,email\nAl Ng,al@school.example\nJo Ode,jo@school.example\n")
    claims("Al Ng", "alex")
    with pytest.raises(Refused, match="Another member has their account, alex"):
        course.import_list("name,user_id,login_id\nSomeone New,13,alex\n")
    course.import_list("name,user_id,login_id\nJo Ode,12,alex\nAl Ng,11,ang\n")
    assert Member.objects.get(name="Jo Ode").student_id == "12"
    course.import_list("username,section\nalex,B\n")
    al = Member.objects.get(name="Al Ng")
    assert (al.username, al.student_id, al.section) == ("alex", "11", "B")


def test_a_mark_stands_beside_the_team_whose_work_it_is(course):
    course.set(pairs=1)
    course.mark()
    classes.change(course.member("ada"), {"team": "Red"})
    classes.change(course.member("cy"), {"team": "Blue"})
    teams = {row["username"]: row["team"] for row in lines(exports.marks_csv, course)}
    assert teams == {"ada": "", "bo": "", "cy": "Red", "di": "Red"}
