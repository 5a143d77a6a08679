import socket
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

import pytest
from driving import serving

from learnscope.app.server import admission_for, name_of
from learnscope.core.errors import InputError

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
PAGE_SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"


@pytest.fixture(scope="module")
def home():
    with serving() as address:
        yield urlsplit(address).netloc


def status(home, path, headers, method="GET"):
    return answer(home, path, headers, method).status


def answer(home, path, headers, method="GET"):
    connection = HTTPConnection(home, timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response


def test_it_listens_on_loopback_and_answers_its_own_pages(home):
    assert home.startswith("127.0.0.1:")
    assert status(home, "/painter.js", {}) == 200
    assert status(home, "/painter.js", {"Host": home.replace("127.0.0.1", "localhost")}) == 200
    assert status(home, PAGE_SOCKET, UPGRADE | {"Origin": f"http://{home}"}) == 101


@pytest.mark.parametrize(("path", "headers"), [("/", {}), ("/painter.js", {}), (PAGE_SOCKET, UPGRADE)])
@pytest.mark.parametrize(
    "foreign",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Origin": "http://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_other_hosts_and_origins_are_refused(home, path, headers, foreign):
    assert status(home, path, headers | foreign) == 403


def test_frames_need_a_tabs_token(home):
    assert status(home, "/frames/unknown", UPGRADE) == 403


def test_an_upload_past_the_limit_is_refused_unread(home):
    assert status(home, "/", {"Content-Length": "200000000"}, "POST") == 413


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "lab.example"])
def test_whatever_others_can_reach_needs_a_token(host, monkeypatch):
    monkeypatch.delenv("LEARNSCOPE_TOKEN", raising=False)
    first, second = (admission_for(host, classroom=False).token for _ in range(2))
    assert first != second
    assert len(first) >= 22


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_loopback_needs_one_only_if_asked(host):
    assert admission_for(host, classroom=False) is None
    assert admission_for(host, classroom=True)


def test_a_link_names_the_machine():
    assert [name_of(host) for host in ("0.0.0.0", "::1", "lab.example")] == [
        socket.gethostname(),
        "[::1]",
        "lab.example",
    ]


def test_a_given_token_outlasts_a_restart_and_a_new_one_shuts_everybody_out(monkeypatch):
    monkeypatch.setenv("LEARNSCOPE_TOKEN", "autumn-term-4f9a81c2")
    cookie = admission_for("127.0.0.1", True).cookie_for("ada")
    assert admission_for("127.0.0.1", True).student_of(cookie) == "ada"
    monkeypatch.setenv("LEARNSCOPE_TOKEN", "spring-term-4f9a81c2")
    assert admission_for("127.0.0.1", True).student_of(cookie) is None
    monkeypatch.setenv("LEARNSCOPE_TOKEN", "short")
    with pytest.raises(InputError, match="16 to 200"):
        admission_for("127.0.0.1", True)


@pytest.fixture(scope="module")
def link():
    with serving("--classroom") as address:
        yield urlsplit(address)


def cookie_from(link, headers):
    (cookie,) = SimpleCookie(answer(link.netloc, f"/?{link.query}", headers).headers["Set-Cookie"]).values()
    return cookie


@pytest.fixture(scope="module")
def admitted(link):
    cookie = cookie_from(link, {})
    return {"Cookie": f"{cookie.key}={cookie.value}"}


@pytest.mark.parametrize(
    ("path", "headers", "method", "usual"),
    [
        *((path, {}, "GET", 200) for path in ("/", "/evolution", "/painter.js", "/static/lab.css", "/favicon.ico")),
        (PAGE_SOCKET, UPGRADE, "GET", 101),
        (PAGE_SOCKET.replace("=websocket", "=polling"), {}, "GET", 200),
        ("/_nicegui/client/none/upload/1", {}, "POST", 404),
    ],
)
def test_in_a_class_nothing_answers_without_the_token(link, admitted, path, headers, method, usual):
    name, value = admitted["Cookie"].split("=")
    assert status(link.netloc, path, headers | admitted, method) == usual
    for cookie in ("", f"{name}=", f"{name}=x{value}", f"{name}={value[:-1]}", f"{name}=é"):
        assert status(link.netloc, path, headers | {"Cookie": cookie}, method) == 403
    for origin in ("http://site.example", "null", f"https://{link.netloc}"):
        assert status(link.netloc, path, headers | admitted | {"Origin": origin}, method) == 403


def test_the_token_is_exchanged_for_a_cookie_that_does_not_hold_it(link, admitted):
    for wrong in ("token=", link.query[:-1], f"{link.query}x", "token=%C3%A9"):
        assert status(link.netloc, f"/?{wrong}", {}) == 403
    welcome = answer(link.netloc, f"/evolution?{link.query}", {})
    assert (welcome.status, welcome.headers["Location"]) == (303, "./evolution")
    cookie = cookie_from(link, {})
    assert (cookie["path"], cookie["httponly"], cookie["samesite"], cookie["secure"]) == ("/", True, "lax", "")
    assert link.query.removeprefix("token=") not in str(cookie)
    assert cookie.value not in admitted["Cookie"]  # another browser is another student
    assert cookie_from(link, admitted).value in admitted["Cookie"]


def test_behind_an_https_proxy(link, admitted):
    proxied = {"Host": "uni.example", "X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/ai/lab"}
    cookie = cookie_from(link, proxied)
    assert (cookie["path"], cookie["secure"]) == ("/ai/lab", True)
    for origin, expected in (("https://uni.example", 101), ("http://uni.example", 403)):
        assert status(link.netloc, PAGE_SOCKET, UPGRADE | proxied | admitted | {"Origin": origin}) == expected


def test_a_class_has_a_lower_limit_for_uploads(link, admitted):
    assert status(link.netloc, "/", admitted | {"Content-Length": "30000000"}, "POST") == 413
