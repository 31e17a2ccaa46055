"""The page of the largest bracket: 512 bots, played to the end."""

from pathlib import Path

from bench.figure import Figure
from bench.sites import DATABASES, new_site

IN_THE_SITE = f"""
import sys, time
from statistics import median
sys.path.append({str(Path(__file__).parents[1])!r})
from django.test import Client
from tests.ladder.tournaments import cups
from tests.support import make

field = [make.version(User.objects.create(username=f"owner{{n}}")) for n in range(512)]
client, figures = Client(headers={{"Host": "localhost"}}), {{}}
for format in ("single-elimination", "double-elimination"):
    cup = cups.started(format, field)
    cups.play_out(cup)
    spent = []
    for _ in range(9):
        started = time.process_time()
        assert client.get(cup.get_absolute_url()).status_code == 200
        spent.append(1000 * (time.process_time() - started))
    figures[format] = median(spent)
print(json.dumps(figures))
"""


def measure() -> list[Figure]:
    figures = []
    for database in DATABASES:
        with new_site(database) as site:
            for format, spent in site.python(IN_THE_SITE).items():
                name = f"page of a {format} of 512, median processor time"
                figures.append(Figure(name, spent, "ms", at_most=300).of(database))
    return figures
