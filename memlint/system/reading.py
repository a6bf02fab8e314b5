"""Reading one file, within a size limit."""

import os
from hashlib import sha256
from stat import S_ISREG

from memlint.model.errors import MemlintError
from memlint.system.paths import shown

MIB = 1 << 20
MAX_FILE_SIZE = 8 * MIB
# For a file that is only searched for secrets, such as a log.
MAX_OTHER_SIZE = 256 * MIB
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class UnreadableError(Exception):
    """Why a file cannot be read, as the end of a sentence about it."""


def read_bytes(path: str, limit: int = MAX_FILE_SIZE) -> bytes:
    # Raw descriptors take half the time of `open`, and a cached run does little else.
    try:
        descriptor = os.open(path, _FLAGS)
        try:
            status = os.fstat(descriptor)
            if not S_ISREG(status.st_mode):
                raise UnreadableError("is not a regular file")
            check_size(status.st_size, limit)
            data = os.read(descriptor, status.st_size)
            while len(data) < status.st_size and (more := os.read(descriptor, status.st_size - len(data))):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from None


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(f"is {size:,} bytes, over the limit of {limit // MIB} MiB")


def decode(data: bytes) -> str:
    if (nul := data.find(0)) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise UnreadableError(f"is not UTF-8 text (a NUL on line {line}, as UTF-16 has); save it as UTF-8")
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(
            f"is not UTF-8 (byte 0x{data[error.start]:02X} on line {line}); save it as UTF-8"
        ) from None


def as_utf8(data: bytes) -> bytes:
    """Salvage what is ASCII in a file of any encoding, to recognise it or search it for secrets."""
    return data.replace(b"\0", b"").decode(errors="ignore").encode()


def is_binary(path: str) -> bool:
    """Tell a binary file as git does, by an early NUL. UTF-16 has those too, but opens with a BOM."""
    try:
        with open(os.open(path, _FLAGS), "rb", buffering=0) as file:
            head = file.read(8000) or b""
    except OSError:
        return False
    return 0 in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))


def read_text(path: str, limit: int = MAX_FILE_SIZE) -> str:
    """A file that the job cannot do without."""
    try:
        return decode(read_bytes(path, limit))
    except UnreadableError as error:
        raise MemlintError(f"{shown(path)} {error}") from None


def digest(data: bytes) -> bytes:
    return sha256(data).digest()[:16]
