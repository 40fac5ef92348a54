from shortscore.support.messages import keeping_notes, note, quiet, warn


def test_each_note_is_kept_and_printed_once_in_order(notes):
    with keeping_notes() as kept:
        for message in "baba":
            note(message)
    assert kept == ["b", "a"] and notes() == "b\na\n"


def test_a_note_made_quietly_can_still_be_made_aloud(notes):
    with keeping_notes() as kept:
        with quiet():
            note("a")
            note("b")
        note("b")
    assert kept == ["b"] and notes() == "b\n"


def test_only_a_warning_is_printed_in_python(capsys):
    warn("now")
    note("later")
    assert capsys.readouterr().err == "now\n"
