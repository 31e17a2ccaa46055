import gzip
import json

from ladder.core.remembering import json_made_once


def test_an_answer_is_made_once_for_the_same_arguments_whoever_reads_it(rf):
    made = []

    def tell(log, *, seat):
        made.append(seat)
        return [log, seat]

    browser, script = rf.get("/", headers={"Accept-Encoding": "gzip"}), rf.get("/")
    packed = json_made_once(browser, tell, {"players": ["ana"]}, seat=0)
    plain = json_made_once(script, tell, {"players": ["ana"]}, seat=0)
    assert (gzip.decompress(packed.content), made) == (plain.content, [0])
    assert (packed["Content-Encoding"], plain.get("Content-Encoding")) == ("gzip", None)
    for asked in [{"players": ["ana"]}, 1], [{"players": ["deleted"]}, 0]:
        assert json.loads(json_made_once(script, tell, asked[0], seat=asked[1]).content) == asked
