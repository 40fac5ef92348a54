"""A real model behind a real server on loopback: SmolLM2 under `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from shortscore.backends.base import ScoringTask
from shortscore.backends.llm.backend import LanguageModel
from shortscore.backends.llm.prompts import Template
from shortscore.support.messages import StopRun

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NEEDS = ["openai", "transformers", "accelerate", "fastapi", "uvicorn"]
TASK = ScoringTask(
    "made-up",
    "spoon",
    pool=["Heat is conducted by the metal.", "It is magic.", "soup is wet", "conduction"],
    test=["the heat moves up the metal", "spoons like soup"],
    test_ids=["a", "b"],
    score_names=["0", "1"],
    question="Why does a metal spoon get hot in soup?",
    references=["Metal conducts heat."],
)
ROWS, LABELS = np.arange(4), np.array([1, 0, 0, 1])


@pytest.fixture
def server(tmp_path):
    if not all(map(find_spec, NEEDS)) and os.environ.get("CI", "").lower() != "true":
        pytest.skip(f"needs {', '.join(NEEDS)}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--device=cpu"]
    command += ["--dtype=float32", "--host=127.0.0.1", f"--port={port}"]
    log, deadline = tmp_path / "server.log", time.monotonic() + 600  # the first run downloads
    with log.open("wb") as output:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    try:
        while b"Uvicorn running" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield process, f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def test_a_real_model_scores_and_a_rerun_needs_no_server(server, empty_cache):
    import openai

    process, url = server

    def fit(model):
        return LanguageModel(model, url).prepare_text(TASK).fit_predict(ROWS, LABELS)

    first = fit(MODEL)
    with pytest.raises(StopRun, match="model's name"):
        fit("another-model")

    # The same prompts, put to the server by its own client.
    client, tokens = openai.OpenAI(base_url=url, api_key="none"), 0
    examples = [(text, str(label)) for text, label in zip(TASK.pool, LABELS, strict=True)]
    for answer, score in zip(TASK.test, first.scores, strict=True):
        messages = [{"role": "user", "content": Template("").fill(TASK, examples, answer)}]
        reply = client.chat.completions.create(
            model=MODEL, messages=messages, temperature=0, max_tokens=32
        )
        assert set(reply.choices[0].message.content) & {"0", "1"} == {str(score)}
        tokens += reply.usage.total_tokens
    assert (first.unscored.tolist(), first.tokens) == ([], tokens)

    process.kill()
    process.wait()
    again = fit(MODEL)
    assert (again.scores.tolist(), again.tokens) == (first.scores.tolist(), tokens)
