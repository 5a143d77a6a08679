"""A reverse proxy on loopback, which serves the lab under a prefix and nothing outside it."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def proxy(port, prefix):
    """Yields the address under which the lab on this port then is."""

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n")).decode()
            head, is_inside = re.subn(rf"^(\w+) {prefix}/", r"\1 /", head)
            if not is_inside:
                self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                return
            head = head.replace("Connection: keep-alive", "Connection: close")  # so only the first head needs changing
            with socket.create_connection(("127.0.0.1", port)) as lab:
                lab.sendall(f"{head}X-Forwarded-Prefix: {prefix}\r\n\r\n".encode())
                threading.Thread(target=_pour, args=(self.rfile.read1, lab), daemon=True).start()
                _pour(lab.recv, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay, bind_and_activate=False) as server:
        server.daemon_threads, server.request_queue_size = True, 64
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}{prefix}/"
        server.shutdown()


def _pour(read, sink):
    with suppress(OSError, ValueError):
        while chunk := read(65536):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)
