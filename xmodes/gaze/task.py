"""The gaze task: check a config and make a study of it, or predict with a saved model."""

from collections.abc import Mapping
from typing import Any

from xmodes import registry
from xmodes.errors import InputError
from xmodes.evaluation.runner import Runner
from xmodes.evaluation.study import Result, Study, content_hash
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.experiment import DISCLAIMER, Experiment
from xmodes.gaze.model import GazeModel
from xmodes.gaze.protocol import Protocol, Splitting
from xmodes.gaze.scanpaths import Scanpaths
from xmodes.gaze.search import Search
from xmodes.options import build, check_switch, check_whole, read_config
from xmodes.tables.files import expanded


def classify(
    path: Any = None,
    *,
    learner: Any = None,
    classifier: Any = None,
    experiment: str | None = None,
    cv: str | Mapping[str, Any] | None = None,
    search: Mapping[str, Any] | None = None,
    average: list[str] | None = None,
    balanced: bool | None = None,
    permutations: int = 0,
    seed: int = 0,
    n_jobs: int | None = None,
    **data_options: Any,
) -> Result:
    """Cross-validate a dictionary as `xmodes classify` does, and write nothing to disk.

    Parameters
    ----------
    path : whatever `read_fixations` takes, or a DataFrame of fixations; None for the simulated cohort.
    learner, classifier : a registered name, or a name with settings, as {"name": "kmeans", "n_words": 20}.
    experiment : "paper" or "scanpath".
    cv : "kfold", "loso" or "nested", or the `cv.` options, as {"n_folds": 5}.
    search : lists that replace the default ones, as {"C": [1, 10]}.
    average, balanced : as on the command line; None keeps the default, or the experiment's.
    **data_options : the other `data.` options, such as `positive` and `query`.

    Returns
    -------
    The `metrics`, the `tables`, the `pictures` (each with `draw()`) and the `model` fitted to all the data.
    """
    config = read_config("classify", experiment)
    for group, given in {"learner": learner, "classifier": classifier, "cv": cv}.items():
        if given is not None:
            config[group] |= {"name": given} if isinstance(given, str) else given
    config["search"] |= search or {}
    config |= {
        key: value for key, value in {"average": average, "balanced": balanced}.items() if value is not None
    }
    config |= {"data": {"path": path, **data_options}, "permutations": permutations, "seed": seed}
    return prepare(config).run(Runner(n_jobs))


def prepare(config: dict[str, Any]) -> Study:
    """Read and check the data and the options."""
    if "name" in config["data"] or "regressor" in config:
        raise InputError(
            "That data or experiment is for `xmodes regress`. For classify, give data.path=FILE."
        )
    seed = config["seed"]
    check_whole("seed", seed, 0)
    check_whole("permutations", config["permutations"], 0)
    check_switch("balanced", config["balanced"])
    splitting = build(Splitting, config["cv"], "cv")
    learner, set_for_learner = _method(config["learner"], "learner", seed)
    classifier, set_for_classifier = _method(config["classifier"], "classifier", seed)
    fixed = set_for_learner | set_for_classifier
    search = Search.of(learner, classifier, fixed, config["search"], config["average"])

    cohort = build(GazeData, config["data"], "data").cohort()
    scanpaths, names = cohort.scanpaths, [config["learner"]["name"], config["classifier"]["name"]]
    protocol = Protocol(scanpaths, cohort.positive, search, splitting, config["balanced"], seed)
    content = (
        scanpaths.points,
        scanpaths.duration,
        scanpaths.follows,
        scanpaths.trial,
        scanpaths.trial_stimulus,
    )
    settings = [learner.get_params(), *search.dictionaries]
    files = [expanded(value) for one in settings for value in one.values() if isinstance(value, str)]
    return Study(
        data_hash=content_hash(scanpaths.names, cohort.groups, scanpaths.subject, *content),
        folds_hash=content_hash(scanpaths.names, cohort.positive, seed, *(f.test for f in protocol.folds())),
        methods=names,
        run=Experiment(names[0], cohort, protocol, config["permutations"]).run,
        method_files_hash=content_hash(*(file.read_bytes() for file in files if file.is_file())),
    )


def predict(model: GazeModel, data: dict[str, Any]) -> Result:
    """Score new subjects, who need no group."""
    source = build(GazeData, data, "data")
    fixations, notes = source.read()
    table = model.score(Scanpaths.of(fixations))
    return Result(
        f"Scores for {source.title}",
        metrics={"n_subjects": len(table)},
        labels={"n_subjects": "Subjects"},
        tables={"predictions": table},
        shown={"predictions": f"A score above 0 stands for {model.positive}"},
        notes=[*notes, DISCLAIMER],
    )


def _method(options: Mapping[str, Any], kind: str, seed: int) -> tuple[Any, set[str]]:
    """Build a method from its config. Return the parameters that the user set, too."""
    name = options["name"]
    registry.lookup(name, kind)
    defaults = registry.options(name)
    changed = {key: value for key, value in options.items() if key not in defaults or value != defaults[key]}
    method = registry.make(name, **changed)
    if "random_state" in method.get_params():
        method.set_params(random_state=seed)
    return method, set(changed)
