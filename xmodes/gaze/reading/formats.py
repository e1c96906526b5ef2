"""What each tracker calls its columns. A new tracker is one more entry in FORMATS."""

from dataclasses import dataclass

Names = dict[str, tuple[str, ...]]

ROLES = ("subject", "group", "stimulus", "session", "block", "trial", "x", "y", "duration", "eye", "order")


@dataclass(frozen=True, eq=False)
class Format:
    """A kind of table.

    Parameters
    ----------
    name
        As `xmodes inspect` shows it.
    columns
        For each role, the names that its column may have, best first. Letter case, punctuation and
        a unit at the end do not matter. Beside ROLES there are `event` (the kind of row), `fixation`
        (what the rows of one fixation share) and `on_stimulus` (true or false).
    needs
        The roles that a header must have to be of this format.
    events
        The values of `event` that mark a fixation, in lower case.
    repeats
        For a fixation that stands on many rows, which of them to take: "first" or "last".
    no_stimulus
        What the format writes for no stimulus.
    milliseconds
        The unit of durations, unless the header names one.
    fractions
        Whether positions are fractions of the screen.
    origin
        "top left", or for fractions also "bottom left".
    recorded
        Whether rows follow the recording, so that a return to a stimulus is a new trial.
    ragged
        Whether rows of other events have other lengths.
    """

    name: str
    columns: Names
    needs: tuple[str, ...] = ("x", "y")
    events: tuple[str, ...] = ("fixation",)
    repeats: str | None = None
    no_stimulus: str | None = None
    milliseconds: float = 1
    fractions: bool = False
    origin: str = "top left"
    recorded: bool = False
    ragged: bool = False


def _each(*stems: str, endings: tuple[str, ...] = ("", "id", "name", "label")) -> tuple[str, ...]:
    return tuple(stem + ending for stem in stems for ending in endings)


def _position(*templates: str) -> Names:
    return {axis: tuple(template.format(axis) for template in templates) for axis in "xy"}


_COUNTED = ("", "id", "name", "index", "number", "no", "nr", "num")

# Columns that people also add to an export, or rename in it.
STUDY_COLUMNS: Names = {
    "subject": _each(
        "subject", "participant", "subj", "sub", "observer", "patient", endings=(*_COUNTED, "code")
    ),
    "group": (*_each("group"), "diagnosis", "dx"),
    "stimulus": _each(
        "stimulus", "stimuli", "stim", "image", "img", "picture", "media", endings=(*_COUNTED, "file")
    ),
    "duration": ("duration", "fixation duration", "fix duration", "fix dur", "dur", "duration ms"),
    "session": _each("session", "recording", "visit", endings=_COUNTED),
    "block": _each("block", "run", endings=_COUNTED),
    "trial": _each("trial", endings=_COUNTED),
}

PLAIN = Format(
    "table of fixations",
    {
        **_position(
            "{}", "fixation {}", "fix {}", "{} position", "{} pos", "position {}", "pos {}", "{} coord"
        ),
        "order": (*_each("fixation", "fix", endings=_COUNTED[3:]), "onset", "start time", "start"),
        "eye": ("eye",),
        "event": ("event type", "eye movement type", "event"),
        "id": ("id",),
    },
)

ASC = Format(
    "EyeLink ASC",
    {role: (f"EFIX {role}",) for role in ("x", "y", "duration", "eye", "trial")} | {"image": ("IMGLOAD",)},
)

_PRO_LAB: Names = {
    "subject": ("Participant name",),
    "stimulus": ("Presented Stimulus name", "Presented Media name"),
    "session": ("Recording name",),
    "duration": ("Gaze event duration", "Eye movement event duration"),
    "event": ("Eye movement type",),
    "fixation": ("Eye movement type index",),
}
_PUPIL_CLOUD: Names = {
    "subject": ("recording id",),
    "session": ("section id",),
    "duration": ("duration",),
    "on_stimulus": ("fixation detected on surface", "fixation detected in reference image"),
}

FORMATS = (
    Format(
        "Tobii Studio 3",
        {
            **_position("FixationPoint{} (MCSpx)"),
            "subject": ("ParticipantName",),
            "stimulus": ("MediaName",),
            "session": ("RecordingName",),
            "duration": ("GazeEventDuration",),
            "event": ("GazeEventType",),
            "fixation": ("FixationIndex",),
        },
        repeats="first",
        no_stimulus="No media",
        recorded=True,
    ),
    Format("Tobii Pro Lab", _PRO_LAB | _position("Fixation point {}"), repeats="first", recorded=True),
    Format(
        "Tobii Pro Lab",
        _PRO_LAB | _position("Fixation point {} (MCSnorm)"),
        repeats="first",
        fractions=True,
        recorded=True,
    ),
    Format(
        "Tobii Studio 2",
        {
            **_position("MappedFixationPoint{}"),
            "stimulus": ("StimuliName",),
            "duration": ("FixationDuration",),
            "fixation": ("FixationIndex",),
        },
        repeats="first",
        no_stimulus="No media",
        recorded=True,
    ),
    Format(
        "EyeLink Data Viewer",
        {
            **_position("CURRENT_FIX_{}"),
            "subject": ("RECORDING_SESSION_LABEL", "DATA_FILE"),
            "session": ("RECORDING_SESSION_LABEL",),
            "trial": ("TRIAL_INDEX", "TRIAL_LABEL"),
            "duration": ("CURRENT_FIX_DURATION",),
            "eye": ("EYE_USED",),
            "order": ("CURRENT_FIX_INDEX", "CURRENT_FIX_START"),
        },
    ),
    Format(
        "SMI BeGaze events",
        {
            **_position("Location {}"),
            "trial": ("Trial",),
            "duration": ("Duration",),
            "event": ("Event Type",),
            "eye": ("Event Type",),
        },
        needs=("x", "y", "event"),
        events=("fixation l", "fixation r", "fixation b", "fixation"),
        milliseconds=1e-3,
        ragged=True,
    ),
    Format(
        "SMI BeGaze event statistics",
        {
            **_position("Fixation Position {}"),
            "trial": ("Trial",),
            "duration": ("Event Duration",),
            "event": ("Category",),
            "eye": ("Eye L/R",),
        },
    ),
    Format(
        "Gazepoint",
        {
            **_position("FPOG{}"),
            "stimulus": ("MEDIA_NAME", "MEDIA_ID"),
            "trial": ("MEDIA_ID",),
            "duration": ("FPOGD",),
            "event": ("FPOGV",),
            "fixation": ("FPOGID",),
        },
        events=("1", "1.0"),
        repeats="last",
        milliseconds=1e3,
        fractions=True,
        recorded=True,
    ),
    Format("Pupil Cloud", _PUPIL_CLOUD | _position("fixation {} [normalized]"), fractions=True),
    Format(
        "Pupil Cloud", _PUPIL_CLOUD | _position("fixation {} [px]"), needs=("x", "y", "subject", "session")
    ),
    Format(
        "Pupil Core",
        {
            **_position("norm_pos_{}"),
            "duration": ("duration",),
            "fixation": ("fixation_id", "id"),
            "on_stimulus": ("on_surf", "on_srf"),
        },
        needs=("x", "y", "duration"),
        repeats="first",
        fractions=True,
        origin="bottom left",
    ),
)
