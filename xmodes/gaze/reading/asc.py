"""EyeLink ASC files, as a table with a row for each EFIX line."""

import re
from dataclasses import dataclass, field

from xmodes.errors import InputError
from xmodes.gaze.reading.formats import ASC
from xmodes.tables.delimited import TextSheet
from xmodes.tables.header import Row
from xmodes.tables.sheets import Sheet

_EFIX_FIELDS = 8
_MESSAGE = re.compile(r"MSG\s+\S+\s+(?:-?\d+\s+)?(TRIALID|!V\s+TRIAL_VAR|!V\s+IMGLOAD)(?:\s+(.*)|$)")
# IMGLOAD gives a placement, then a path, which may hold spaces, then numbers.
_IMAGE = re.compile(r"([^/\\]+?)(?:\s+-?[\d.]+){0,4}$")


@dataclass
class _Trial:
    variables: dict[str, str] = field(default_factory=dict)
    images: list[str] = field(default_factory=list)
    # The line's number, its fields, and how many images had been shown.
    fixations: list[tuple[int, list[str], int]] = field(default_factory=list)


def is_asc(sheet: TextSheet) -> bool:
    return sheet.lines[0].startswith(("** CONVERTED FROM", "** DATE:")) or any(
        re.match(r"(MSG|START|EFIX [LR])[ \t]+\d+[ \t]", line) for line in sheet.lines[:20]
    )


def asc_sheet(text: TextSheet) -> Sheet:
    """Return the fixations with their trial's variables and, in column IMGLOAD, the image last shown."""
    trials = _trials(text)
    variables = list(dict.fromkeys(name for trial in trials for name in trial.variables))
    rows: list[Row] = [[*(names[0] for names in ASC.columns.values()), *variables]]
    numbers = [0]
    for count, trial in enumerate(trials):
        values = [trial.variables.get(name, "") for name in variables]
        for number, (_, eye, _, _, duration, x, y, *_), shown in trial.fixations:
            # Many experiments name the image only once the trial is over.
            image = trial.images[max(shown - 1, 0)] if trial.images else ""
            rows.append([x, y, duration, eye, str(count), image, *values])
            numbers.append(number)
    return Sheet(text.path, rows, numbers)


def _trials(text: TextSheet) -> list[_Trial]:
    """Cut the file at each TRIALID message or, until there is one, at each START."""
    trials, marked, unfinished = [_Trial()], False, 0
    with text.open() as lines:
        for number, line in enumerate(lines, 1):
            # Nearly all lines are samples, which start with a digit.
            if line < "A":
                continue
            if line.startswith("EFIX"):
                fields = line.split()
                if len(fields) < _EFIX_FIELDS:
                    raise InputError(
                        f"{text.path}, row {number}: this fixation is cut off. Convert the EDF again."
                    )
                trials[-1].fixations.append((number, fields, len(trials[-1].images)))
            elif line.startswith(("START\t", "START ")):
                unfinished = number
                if not marked and trials[-1].fixations:
                    trials.append(_Trial())
            elif line.startswith(("END\t", "END ")):
                unfinished = 0
            elif message := _MESSAGE.match(line.rstrip()):
                name, *value = (message[2] or "").split(maxsplit=1) or [""]
                if message[1] == "TRIALID":
                    marked = True
                    trials.append(_Trial())
                elif message[1].endswith("TRIAL_VAR"):
                    trials[-1].variables[name] = "".join(value)
                elif image := _IMAGE.search("".join(value)):
                    trials[-1].images.append(image[1])
    if unfinished:
        raise InputError(
            f"{text.path}, row {unfinished}: this recording has no END, so the file is cut off. "
            "Convert the EDF again, or delete the lines from this one on."
        )
    return trials
