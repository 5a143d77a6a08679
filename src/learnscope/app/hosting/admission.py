"""A class's secret token, and the cookies that it is exchanged for."""

import hashlib
import hmac
import os
import re
import secrets

from learnscope.core.errors import InputError

TOKEN_VARIABLE = "LEARNSCOPE_TOKEN"


class Admission:
    """A cookie holds a random name for one browser, signed with the token. It does not give the token away."""

    def __init__(self) -> None:
        self.token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(16)
        if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", self.token):
            raise InputError(f"{TOKEN_VARIABLE} must be 16 to 200 letters, digits, hyphens or underscores.")
        self.cookie_name = f"learnscope-{self._signature('name')[:8]}"  # classes on other ports share the cookie jar

    def accepts(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())

    def cookie_for(self, student: str | None) -> str:
        student = student or secrets.token_hex(16)
        return f"{student}.{self._signature(f'student {student}')}"

    def student_of(self, cookie: str) -> str | None:
        student = cookie.partition(".")[0]
        return student if hmac.compare_digest(cookie.encode(), self.cookie_for(student).encode()) else None

    def _signature(self, text: str) -> str:
        return hmac.new(self.token.encode(), text.encode(), hashlib.sha256).hexdigest()
