"""The secrets that open a seat, a join link or the operator's page."""

import secrets
from hashlib import sha256


def new_token() -> str:
    return secrets.token_hex(20)


def token_hash(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return sha256(token.encode()).hexdigest()
