"""`jsonl`: the lossless archive, written and read. docs/records.md defines the format."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import IO, Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.json import encode

from scarlog.domain.chain import GENESIS, link
from scarlog.domain.errors import Invalid, ScarlogError, TooLarge
from scarlog.domain.snapshots import SNAPSHOT_EVERY
from scarlog.domain.values import Name, Seq, decode
from scarlog.projections.exports.request import ExportRequest, HashedLog, hash_at

H = TypeVar("H", bound="Versioned")

VERSION = 2
MAX_ARCHIVE = 2**30  # bytes
MAX_LINE = 2**27

_HASH_FIELD = re.compile(rb',"hash":"([0-9a-f]{64})"\}')
_HASH_FIELD_LENGTH = len(',"hash":""}') + 64
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Versioned(Struct, frozen=True, omit_defaults=True, tag_field="type", tag="scarlog_archive"):
    """As much of a header as every format will have."""

    version: int


class Header(Versioned, frozen=True, tag="scarlog_archive"):
    name: Name
    rules: Name
    audience: Literal["gm", "players"]
    session: Annotated[int, Meta(ge=1)] | None = None
    # Where one session's chain takes up.
    after: Seq = 0
    previous_hash: str = GENESIS


class Closing(Struct, frozen=True, omit_defaults=True, tag_field="type", tag="end"):
    count: int
    hash: str | None = None
    seal: str | None = None  # the header as one more link, since no commit's hash covers it


def write_archive(request: ExportRequest) -> Iterator[bytes]:
    session = request.session.number if request.session else None
    if request.players:
        return _for_players(request, session)
    return write_gm_archive(request.name, request.rules, request.log, request.seqs, session, request.reached)


def write_gm_archive(
    name: str, rules: str, log: HashedLog, seqs: range, session: int | None, reached: Callable[[int], None]
) -> Iterator[bytes]:
    """It decodes nothing, so it needs no game."""
    after = seqs.start - 1
    last = hash_at(log, after)
    header = encode(Header(VERSION, name, rules, "gm", session, after, last))
    yield header + b"\n"
    for seq, (body, last) in zip(seqs, log.rows(after, seqs.stop - 1), strict=True):
        yield b'%b,"hash":"%b"}\n' % (body[:-1], last.encode())
        if seq % SNAPSHOT_EVERY == 0:
            reached(seq)
    yield encode(Closing(len(seqs), last, link(last, header))) + b"\n"


def _for_players(request: ExportRequest, session: int | None) -> Iterator[bytes]:
    yield encode(Header(VERSION, request.name, request.rules, "players", session)) + b"\n"
    count, seqs = 0, request.seqs
    log = request.projector.log(players=True, after=seqs.start - 1)
    for commit, frame in takewhile(lambda told: told[0].seq in seqs, log):
        count += 1
        request.reached(commit.seq)
        yield encode(frame) + b"\n"
    yield encode(Closing(count)) + b"\n"


class _Numbered(Struct, gc=False):
    seq: int


class Chain:
    """Follows a log, and names the first commit that does not belong."""

    _numbers = msgspec.json.Decoder(_Numbered)

    def __init__(self, seq: int = 0, hash: str = GENESIS) -> None:
        self.seq = seq
        self.hash = hash

    @classmethod
    def seq_of(cls, body: bytes) -> int | None:
        try:
            return cls._numbers.decode(body).seq
        except _UNREADABLE:
            return None

    def add(self, body: bytes, claimed: str, where: str = "") -> None:
        bad = f"Commit {self.seq + 1}{where}"
        if (seq := self.seq_of(body)) is None:
            raise Invalid(f"{bad} is damaged: it cannot be read.")
        if seq != self.seq + 1:
            raise Invalid(f"{bad} is missing or out of order: commit {seq} stands in its place.")
        if link(self.hash, body) != claimed:
            raise Invalid(f"{bad} has been changed: it does not match its hash.")
        self.seq, self.hash = seq, claimed


class Archive:
    """Reads a GM's archive, and checks it on the way."""

    def __init__(self, file: IO[bytes]) -> None:
        self._lines = _lines(file)
        _, self._first_line = next(self._lines, (0, b""))
        self.header = _header(self._first_line)
        self.chain = Chain(self.header.after, self.header.previous_hash)

    def commits(self) -> Iterator[tuple[bytes, str]]:
        """Each body with its hash. The archive is whole only if this runs to its end."""
        for number, line in self._lines:
            if not (row := _row(line)):
                self._close(number, line)
                return
            self.chain.add(*row, f" (line {number})")
            yield row
        raise Invalid(f"The archive is cut short after commit {self.chain.seq}: it has no closing line.")

    def unchecked(self) -> Iterator[tuple[bytes, str]]:
        """Whatever looks like a commit, for salvage."""
        return filter(None, (_row(line) for _, line in self._lines))

    def _close(self, number: int, line: bytes) -> None:
        chain = self.chain
        try:
            closing = msgspec.json.decode(line, type=Closing)
        except _UNREADABLE:
            raise Invalid(
                f"Commit {chain.seq + 1} (line {number}), or the closing line, is cut short or reformatted. "
                "An archive's lines must stay exactly as they were written."
            ) from None
        count = chain.seq - self.header.after
        if closing.count > count:
            raise Invalid(f"Commit {chain.seq + 1} is missing: the closing line counts {closing.count:,}.")
        if (closing.count, closing.hash) != (count, chain.hash):
            raise Invalid(f"The closing line does not match the commits, which end at {chain.seq}.")
        if closing.seal != link(chain.hash, self._first_line):
            raise Invalid("The header has been changed: it does not match the closing line's seal.")
        if extra := next(self._lines, None):
            raise Invalid(f"Line {extra[0]} follows the closing line. An archive holds one table, once.")


def _row(line: bytes) -> tuple[bytes, str] | None:
    hashed = _HASH_FIELD.fullmatch(line[-_HASH_FIELD_LENGTH:])
    return (line[:-_HASH_FIELD_LENGTH] + b"}", hashed[1].decode()) if hashed else None


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), b""), 1):
        if len(line) > MAX_LINE:
            raise TooLarge(f"Line {number} is over {MAX_LINE:,} bytes long, so this is not an archive.")
        if line := line.removeprefix(codecs.BOM_UTF8).strip():
            yield number, line


def _header(line: bytes) -> Header:
    version = _header_as(Versioned, line).version
    if not 1 <= version <= VERSION:
        raise Invalid(
            f"This archive is in format {version}, but this Scarlog reads up to {VERSION}. Upgrade it."
        )
    header = _header_as(Header, line)
    if header.audience == "players":
        raise Invalid("This is a players' export, which has no secrets and no hashes. Use the GM's `jsonl`.")
    return header


def _header_as(kind: type[H], line: bytes) -> H:
    try:
        return decode(msgspec.json.Decoder(kind), line)
    except ScarlogError as error:
        cause = f"its first line is no header ({error})" if line else "it is empty"
        raise Invalid(f"This is not a GM's `jsonl` export in UTF-8: {cause}.") from None
