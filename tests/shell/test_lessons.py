import csv
import json
from pathlib import Path

from learnscope.lessons import built_in, parse, to_text

COURSE = built_in()


def test_marking_goes_on_past_broken_files(shell):
    Path("lesson.md").write_text(to_text(COURSE["maps"]), encoding="utf-16")
    COURSE["maps"].stages[1].start(rows=1, columns=20).advance().save("=ann.run")
    COURSE["maps"].start().save("bob.run")
    COURSE["niches"].start().save("eve.run")
    Path("cut.run").write_bytes(Path("bob.run").read_bytes()[:900])
    code, out, err = shell("mark lesson.md cut.run =ann.run gone.run eve.run bob.run --csv marks.csv")
    assert (code, err, len(out.splitlines())) == (0, "3 files of 5 could not be marked.\n", 6)
    header, cut, ann, gone, eve, bob = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert header[:8] == ["file", "stage", "goal 1", "goal 2", "goal 3", "goal 4", "met", "of"]
    assert ann[:8] == ["'=ann.run", "2", "", "", "yes", "", "1", "1"]
    assert bob[:8] == ["bob.run", "1", "practice", "no", "", "", "0", "1"]
    assert all(said in row[-1] for row, said in [(cut, "damaged"), (gone, "Cannot read"), (eve, "run of simple")])
    assert [row["met"] for row in json.loads(shell("mark 10 =ann.run cut.run --json")[1])] == [1, None]


def test_the_table_never_replaces_a_submission(shell):
    COURSE["xor"].start().save("ann.learnscope")
    before = Path("ann.learnscope").read_bytes()
    assert shell("mark xor --csv ann.learnscope bob.learnscope")[0] == 2  # as from --csv *.learnscope
    assert Path("ann.learnscope").read_bytes() == before


def test_lessons_are_listed_and_printed(shell):
    listed = json.loads(shell("lessons --json")[1])
    assert [(own["name"], own["title"]) for own in listed] == [(name, own.title) for name, own in COURSE.items()]
    assert parse(shell("lessons regions")[1]) == COURSE["regions"]
    assert "did you mean 'regions'" in shell("lessons region")[2]
