from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from driving import serving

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
    connection = HTTPConnection(home, timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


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
