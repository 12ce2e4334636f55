"""The secrets that open a seat, a join link or the operator's page."""

import secrets
from hashlib import sha256
from string import ascii_lowercase, digits

MIN_LENGTH = 16
# Any longer, and too little of the shortest token would be left to tell a repeat from chance.
_LONGEST_REPEAT = 10
_KEYBOARD = "qwertyuiopasdfghjklzxcvbnm"
_RUNS = (
    digits + ascii_lowercase + digits,
    f"1234567890{ascii_lowercase}1234567890",
    f"1234567890{_KEYBOARD}",
)


def new_token() -> str:
    return secrets.token_hex(20)


def weakness(token: str) -> str | None:
    """Why a token that a person chose is plainly easy to guess, if it is."""
    folded = token.lower()
    if len(token) < MIN_LENGTH:
        return f"it is shorter than {MIN_LENGTH} characters"
    if any(folded[size:] == folded[:-size] for size in range(1, _LONGEST_REPEAT + 1)):
        return "it repeats itself"
    if any(folded in run or folded[::-1] in run for run in _RUNS):
        return "it follows the alphabet or the keyboard"
    return None


def token_hash(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return sha256(token.encode()).hexdigest()
