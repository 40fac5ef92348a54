from shortscore.harness.workers import LocalExecutor
from shortscore.support.messages import keeping_notes, note


def test_notes_made_in_workers_reach_the_caller_once_each():
    with keeping_notes() as notes:
        finished = dict(LocalExecutor(2).map(note, [("one",), ("two",), ("one",)]))
    assert sorted(finished) == [0, 1, 2]
    assert sorted(notes) == ["one", "two"]
