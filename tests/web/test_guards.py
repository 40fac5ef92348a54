"""Each guard, against a server of the test's own."""

import mimetypes
import socket

import httpx2
import pytest
from starlette.routing import Route

from shortscore import ShortscoreError
from shortscore.grading.store.database import DiskFull
from shortscore.grading.store.log import Conflict
from shortscore.web import server as server_module
from shortscore.web.server import Server

PAGE = {"Accept": "text/html"}


@pytest.fixture
def served(site):
    return site(None)


@pytest.fixture
def stranger(served):
    with httpx2.Client(base_url=served.url, trust_env=False, verify=False) as client:
        yield client


def test_it_listens_on_loopback_with_a_fresh_token():
    first, second = Server(), Server()
    with first.socket, second.socket:
        assert (first.socket.family, first.socket.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")
    assert first.tokens.printed != second.tokens.printed and len(first.tokens.printed) >= 43


def test_every_route_needs_the_token(served, stranger):
    paths = [route.path for route in served.app.routes] + ["/static/base.css", "/nowhere"]
    for path in paths:
        assert stranger.get(path).status_code == stranger.post(path).status_code == 403
    for wrong in ("", "é", served.token[:-1], served.token + "x"):
        refused = stranger.get("/", params={"token": wrong})
        assert refused.status_code == 403 and "set-cookie" not in refused.headers
        assert served.token not in refused.text


def test_the_token_is_exchanged_for_a_cookie_of_this_port(served, stranger):
    cookie = stranger.get(served.address).headers["set-cookie"]
    assert cookie.startswith(f"shortscore-{served.url.rpartition(':')[2]}=")
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert stranger.post("/open/sample").json() == {"next": "/questions"}
    assert served.token not in stranger.get("/questions").text


def test_a_token_works_once_and_a_new_one_is_printed(served, stranger):
    printed, first = [], served.address
    served.server.tokens.on_renewal = lambda: printed.append(served.address)
    cookie = stranger.get(first).headers["set-cookie"]
    assert first.partition("token=")[2] not in cookie
    assert stranger.get(first).status_code == 200  # after closing the tab, by the cookie
    stranger.cookies.clear()
    refused = stranger.get(first, headers=PAGE)
    assert refused.status_code == 403 and "the last address that it printed" in refused.text
    (second,) = printed
    assert stranger.get(second).status_code == 200


def test_the_browser_s_token_is_its_own_and_runs_out(served, stranger, monkeypatch):
    printed, token = served.token, served.server.tokens.brief()
    for status in (200, 403):
        assert stranger.get("/", params={"token": token}).status_code == status
        stranger.cookies.clear()
    assert served.token == printed
    monkeypatch.setattr(server_module, "BRIEF_SECONDS", -1)
    assert stranger.get("/", params={"token": served.server.tokens.brief()}).status_code == 403


def test_the_token_alone_will_do_through_a_redirect(site):
    options = {"trust_env": False, "verify": False}
    served = site()
    location = httpx2.get(served.address, **options).headers["location"]
    assert httpx2.get(served.url + location, **options).status_code == 200


def test_another_server_s_token_is_no_good(site, served, stranger):
    assert stranger.get("/", params={"token": site(None).token}).status_code == 403


def test_requests_from_elsewhere_change_nothing(served):
    port = int(served.url.rpartition(":")[2])
    for headers in (
        {"Host": f"example.org:{port}", "Origin": f"http://example.org:{port}"},
        {"Host": f"127.0.0.1:{port + 1}", "Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": f"{served.url}.example.org"},
    ):
        sent = served.client.post("/open/sample", headers=headers, params={"token": served.token})
        assert sent.status_code == 403, headers
    for fetch_site in ("same-site", "cross-site"):  # a link or a picture sends no Origin
        assert served.client.get("/", headers={"Sec-Fetch-Site": fetch_site}).status_code == 403
    assert served.client.get("/open/sample").status_code == 405
    assert not list(served.app.state.folder.iterdir())


def test_every_response_is_locked_down(served, stranger):
    paths = ("/", "/static/api.js", "/nowhere", "/questions")
    for response in (stranger.get("/"), *map(served.client.get, paths)):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["referrer-policy"] == "strict-origin"


def test_static_files_come_from_their_folder_only(served):
    assert served.client.get("/static/%2e%2e/server_module.py").status_code == 404


def test_a_body_past_the_limit_is_refused(served, monkeypatch):
    monkeypatch.setattr(server_module, "MAX_BODY_BYTES", 100)
    for content in (b" " * 101, iter([b" " * 60] * 2)):  # with and without its length
        assert served.client.post("/open/project", content=content).status_code == 413


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (Conflict("<b>Changed"), 409, "&lt;b&gt;Changed"),
        (DiskFull("No room"), 507, "No room"),
        (OSError(28, "No space left"), 507, "disk is full"),
        (RuntimeError("a secret"), 500, "is safe"),
    ],
)
def test_errors_are_sentences(served, error, status, words):
    def fail(request):
        raise error

    served.app.routes.append(Route("/fail", fail))
    reply = served.client.get("/fail", headers={"Connection": "close"})
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
    page = served.client.get("/fail", headers=PAGE)
    assert page.status_code == status and words in page.text
    assert "secret" not in page.text and "content-security-policy" in page.headers


def test_a_tab_of_another_project_is_stopped(site):
    served = site()
    key = served.client.get("/alive").json()["project"]
    assert served.client.get("/questions", headers={"X-Project": key}).status_code == 200
    served.client.post("/open/file?name=other.csv", content="id,text\n1,a\n2,b\n")
    refused = served.client.get("/questions", headers={"X-Project": key})
    assert refused.status_code == 409 and "Another project" in refused.json()["error"]


def test_after_a_restart_on_the_same_port_an_old_tab_says_so(site, page):
    first = site()
    first.open(page, "/questions")
    first.stop()
    second = site(port=first.server.port)
    page.locator("#gone", has_text="its address has changed").wait_for()
    second.open(page.context.new_page())  # the old tab now has the new cookie too
    said = page.evaluate("import('/static/api.js').then((api) => api.get('/setup')).catch(String)")
    assert "its address has changed" in said


def test_scripts_and_styles_have_their_type_whatever_the_system_says(site, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("api.js")[0] == "text/plain"
    client = site(None).client
    assert client.get("/static/api.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/static/base.css").headers["content-type"].startswith("text/css")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("9 is too high. Mend it, or declare it with --scale.", "9 is too high. Mend it."),
        ("It is odd. Give --encoding utf-16, or save it as CSV.", "It is odd. Save it as CSV."),
        ("It is odd. Give another --encoding, or none.", "It is odd."),
        ("Give it to `shortscore score`.", "Give it to “shortscore score”."),
        ("'ls --all. `x`' is no score. Give --scale.", "'ls --all. `x`' is no score."),
        ("--out-of must be a number.", "out-of must be a number."),
    ],
)
def test_errors_speak_of_no_flags_and_leave_users_text_alone(served, message, shown):
    def fail(request):
        raise ShortscoreError(message)

    served.app.routes.append(Route("/fail", fail))
    assert served.client.get("/fail").json() == {"error": shown}
