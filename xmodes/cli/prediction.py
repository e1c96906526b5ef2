"""xmodes predict: read new data as the run that made the model read its own."""

from importlib import import_module
from pathlib import Path
from typing import Any

from xmodes.errors import InputError, suggestion
from xmodes.evaluation.study import Study, content_hash
from xmodes.tracking.folder import Run
from xmodes.tracking.models import load_model

TASKS = {"classify": "xmodes.gaze.task", "regress": "xmodes.regression.task"}

# These choose what a model learns, so that giving them anew could change nothing.
_LEARNED = ("positive", "groups", "target")
# These decide which fixations count, and where they lie.
_SHAPING = ("columns", "eye", "query", "region", "screen")


def prepare_prediction(config: dict[str, Any]) -> Study:
    """Score the new data, and return a study that only hands the result over."""
    given = config["data"]
    if config["model"] is None or given["path"] is None:
        raise InputError("Say what to score, as in: xmodes predict model=runs/FOLDER data.path=new.csv")
    model = load_model(config["model"], config["trust"])
    path = Path(config["model"])
    trained = Run(path.parent if path.is_file() else path)
    data = data_options(trained.config["data"], given)
    taken = ", ".join(f"data.{key}={data[key]}" for key in _SHAPING if data.get(key) and key not in given)
    reminder = f"As in training, the data is read with {taken}. Any of these can be set anew, or to null."
    try:
        result = import_module(TASKS[trained.record.task]).predict(model, data)
    except InputError as error:
        raise InputError(f"{error} {reminder}" if taken else error) from None
    result.notes = [reminder] * bool(taken) + result.notes
    result.shown = {"predictions": "Predictions"} | result.shown
    return Study(content_hash(result.tables["predictions"]), "", [], lambda runner: result)


def data_options(trained: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Lay the given options over the training run's, less those that find its subjects' groups."""
    for key, value in given.items():
        if key not in trained:
            raise InputError(f"There is no option data.{key}. {suggestion(key, trained)}")
        if key in _LEARNED and value != trained[key]:
            raise InputError(f"data.{key} is fixed by the model. Leave it out, or train again.")
    data = trained | given
    if "participants" in trained and not given.get("participants"):
        data["participants"] = None
        if isinstance(data["columns"], dict) and "columns" not in given:
            data["columns"] = {role: name for role, name in data["columns"].items() if role != "group"}
    return data
