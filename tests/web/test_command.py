"""`shortscore grade`, from its start to Ctrl-C."""

import re
import signal
import socket
import subprocess
import sys

import httpx2

from shortscore.formats.answers.reading import ReadOptions
from shortscore.web.opening import project_for

ANSWERS = "id,text,score\n1,the sun,1\n2,the moon,0\n3,sunlight,\n"


def test_it_prints_its_address_serves_and_stops(saved, empty_cache, heeding_ctrl_c):
    file = saved(ANSWERS, "quiz.csv")
    command = [sys.executable, "-m", "shortscore", "grade", file, "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heeding_ctrl_c,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            (token,) = re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=([\w-]+)", address).groups()
            reply = httpx2.get(address, trust_env=False, timeout=60)
            assert reply.headers["location"].startswith("/setup")
            assert httpx2.get(address, trust_env=False, timeout=60).status_code == 403
            again = process.stdout.readline().strip()
            assert httpx2.get(again, trust_env=False, timeout=60).status_code == 303
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, out) == (0, "")
    assert "Traceback" not in err and token not in err
    assert file.read_text() == ANSWERS and file.with_suffix(".shortscore").is_file()


def test_what_stops_it_is_said_before_any_address(shortscore, saved, tmp_path):
    def refusal(*arguments):
        printed = shortscore("grade", *arguments, "--no-browser", status=2)
        assert not printed.out
        return printed.err

    file = saved(ANSWERS, "quiz.csv")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "another --port" in refusal(file, "--port", busy.getsockname()[1])
    assert "65535" in refusal("--port", 70000)
    assert "There is no file" in refusal("missing.csv")
    assert "There is no project" in refusal("missing.shortscore")
    assert "nowhere" in refusal(file, "--text-column", "nowhere")
    assert list(tmp_path.iterdir()) == [file]
    assert "not a shortscore project" in refusal(saved(ANSWERS * 9, "fake.shortscore"))


def test_a_file_resumes_its_project_and_new_answers_are_pointed_out(saved, notes):
    file = saved(ANSWERS, "quiz.csv")
    with project_for(file, ReadOptions()) as project:
        project.set_up()
        project.grade(0, [2], 1)
    project_for(file, ReadOptions()).close()
    assert "lacks" not in notes()
    saved(ANSWERS + "4,the sun,\n5,a lamp,\n", "quiz.csv")
    with project_for(file, ReadOptions(scale="0,1,2")) as project:
        assert list(project.question(0).grades) == [1, 0, 1]
    said = notes()
    assert "quiz.csv has 2 answers that this project lacks" in said and "keeps its set-up" in said
