"""A recording's file: one line that gives the version, then its JSON, compressed."""

import gzip
import json
import re
import zlib
from pathlib import Path

from inspector.model.errors import UserError
from inspector.stores.recordings.records import Json

SUFFIX = ".graphrec"
FORMAT_VERSION = 1
MOST_BYTES = 256 * 2**20
_SIGNATURE = b"Graph Inspector recording "
_FIRST_LINE = re.compile(re.escape(_SIGNATURE) + rb"([1-9]\d*)\n")
_LONGEST_FIRST_LINE = 64


def is_recording(target: str) -> bool:
    """By its name alone, so that a damaged one is reported as such."""
    return target.lower().endswith(SUFFIX)


def pack(content: Json) -> bytes:
    text = json.dumps(content, separators=(",", ":")).encode()
    if len(text) > MOST_BYTES:
        raise UserError(f"The thread is too large for a recording, which holds {MOST_BYTES >> 20} MB.")
    return b"%s%d\n%s" % (_SIGNATURE, FORMAT_VERSION, gzip.compress(text, compresslevel=6, mtime=0))


def unpack(path: Path) -> Json:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        with path.open("rb") as file:
            _check_version(path, file.readline(_LONGEST_FIRST_LINE))
            text = gzip.GzipFile(fileobj=file).read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise UserError(f"{path} unpacks to more than {MOST_BYTES >> 20} MB, which no recording does.")
        return json.loads(text)
    except EOFError:
        raise UserError(f"The recording {path} is cut short. Copy or download it again.") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, RecursionError):
        raise damaged(path) from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def damaged(path: Path) -> UserError:
    return UserError(f"The recording {path} is damaged. Ask for another copy, or save it again.")


def _check_version(path: Path, line: bytes) -> None:
    found = _FIRST_LINE.fullmatch(line)
    if found is None:
        if line.startswith(_SIGNATURE):
            raise damaged(path)
        raise UserError(f"{path} is not a Graph Inspector recording.")
    if int(found[1]) > FORMAT_VERSION:
        raise UserError(
            f"{path} was saved by a newer Graph Inspector: its format is version {int(found[1])},"
            f" and this one reads up to {FORMAT_VERSION}. Upgrade to open it."
        )
