"""Find the files that a path, a folder, a glob or a pattern stands for."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xmodes.errors import InputError
from xmodes.tables import fold
from xmodes.tables.files import PARQUET, WORKBOOKS

MOST_FILES = 200_000

_SUFFIXES = (".csv", ".tsv", ".txt", ".asc", *WORKBOOKS, *PARQUET)
_TOKEN = re.compile(r"(\*\*/|\*+|\?|\[[^]/]+]|\{[^{}/]+})")
# Gazepoint writes each recording twice, under these endings.
_EXPORT_ENDING = re.compile(r"(?<=.)_(all_gaze|fixations)$")


@dataclass
class File:
    """A file, with what its path says: the `fields` of a pattern, and a `name` for want of a subject."""

    path: Path
    fields: dict[str, str] = field(default_factory=dict)
    name: str = ""


def find_files(path: Path, notes: list[str], but: Path | None = None) -> list[File]:
    """Return the files in natural order. A path that exists is never taken for a pattern."""
    if path.is_dir():
        names = (name for name in _walk(path) if name.lower().endswith(_SUFFIXES))
        found: dict[str, dict[str, str]] = {name: {} for name in names}
        root = path
        if not found:
            raise InputError(f"{path} holds no CSV, TSV, xlsx, Parquet or ASC files. Check the path.")
    elif path.exists() or not _TOKEN.search(str(path)):
        root, found = path.parent, {path.name: {}}
    else:
        root = next(parent for parent in path.parents if parent.is_dir())
        found = _matching(root, _composed(path.relative_to(root).as_posix()), notes)
        if not found:
            raise InputError(f"No file matches {path}. Check the path and the pattern.")
    if but is not None and len(found) > 1:
        found.pop(Path(os.path.relpath(but.resolve(), root.resolve())).as_posix(), None)
    return [File(root / name, found[name]) for name in sorted(found, key=_natural)]


def name_files(files: list[File]) -> None:
    """Name each file by its stem or, where stems repeat, by the parts of its path that vary.

    Files get no name where several stems repeat, as in P1/cat.csv, P1/dog.csv, P2/cat.csv, P2/dog.csv:
    taking each for a subject would put one person on both sides of a fold.
    """
    stems = [file.path.stem for file in files]
    within_groups = Counter((file.fields.get("group"), stem) for file, stem in zip(files, stems, strict=True))
    if sum(count > 1 for count in within_groups.values()) > 1:
        return
    names = [_EXPORT_ENDING.sub("", stem) for stem in stems]
    if len(set(stems)) < len(stems):
        parts = [[*file.path.parent.parts, name] for file, name in zip(files, names, strict=True)]
        common = set(parts[0]).intersection(*parts)
        names = ["/".join(part for part in own if part not in common) or own[-1] for own in parts]
    for file, name in zip(files, names, strict=True):
        file.name = _composed(name)


def _walk(root: Path, levels: list[re.Pattern[str] | None] | None = None) -> Iterator[str]:
    """Yield the relative paths of files, going only into folders that fit `levels`, if given."""
    count, seen = 0, set()
    for folder, folders, files in os.walk(root, followlinks=True):
        real, parts = Path(folder).resolve(), Path(folder).relative_to(root).parts
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        if levels is not None and None not in levels[: len(parts) + 1]:
            level = levels[len(parts)] if len(parts) < len(levels) else None
            folders[:] = [name for name in folders if level and level.fullmatch(_composed(name))]
        count += len(files)
        if count > MOST_FILES:
            raise InputError(
                f"{root} holds over {MOST_FILES:,} files, more than xmodes reads. Narrow the path."
            )
        prefix = "".join(f"{part}/" for part in parts)
        # Excel keeps a lock file beside each open workbook.
        yield from (prefix + name for name in files if not name.startswith((".", "~$")))


def _matching(root: Path, pattern: str, notes: list[str]) -> dict[str, dict[str, str]]:
    shortest, longest = _regex(pattern), _regex(pattern, field_text="[^/]+")
    levels = [None if part == "**" else _regex(part) for part in pattern.split("/")[:-1]]
    found, twofold = {}, None
    for name in _walk(root, [*levels, None] if pattern.endswith("**") else levels):
        if match := shortest.fullmatch(_composed(name)):
            found[name] = match.groupdict()
            if not twofold and (other := longest.fullmatch(match[0])) and other.groups() != match.groups():
                twofold = name
    if twofold:
        fields = ", ".join(f"{role} {value!r}" for role, value in found[twofold].items())
        notes.append(f"The pattern fits {twofold} in more than one way. It was read as {fields}.")
    return found


def _regex(pattern: str, field_text: str = "[^/]+?") -> re.Pattern[str]:
    pieces, named = [], set()
    for at, token in enumerate(_TOKEN.split(pattern)):
        inner = fold(token[1:-1])
        if at % 2 == 0:
            pieces.append(re.escape(token))
        elif token[0] in "*?":
            pieces.append({"**/": "(?:.*/)?", "**": ".*", "?": "[^/]"}.get(token, "[^/]*"))
        elif token[0] == "[":
            # Brackets are as often part of a name, as in "pilot [old]", as a choice of characters.
            choice = re.sub("^!(?=.)", "^", re.escape(token[1:-1]).replace(r"\-", "-"))
            pieces.append(f"(?:{re.escape(token)}|[{choice}])")
        elif inner.isidentifier():
            pieces.append(f"(?P={inner})" if inner in named else f"(?P<{inner}>{field_text})")
            named.add(inner)
        else:
            pieces.append(f"(?:{'|'.join(map(re.escape, [token, *token[1:-1].split(',')]))})")
    try:
        return re.compile("".join(pieces))
    except re.error:
        raise InputError(f"{pattern!r} is neither a file nor a pattern. Check its brackets.") from None


def _composed(name: str) -> str:
    """Spell a name from the file system as text from a file is spelled."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _natural(name: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", name))]
