"""The regression task: check a config and make a study of it, or predict with a saved model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from xmodes import registry, tables
from xmodes.core.threads import limit_threads
from xmodes.errors import InputError, listed, suggestion
from xmodes.evaluation.runner import Runner
from xmodes.evaluation.study import Result, Study, content_hash
from xmodes.options import build, check_whole
from xmodes.regression.corruption import Damage
from xmodes.regression.experiment import Experiment
from xmodes.regression.explanations import Explanation, chosen_names
from xmodes.regression.folds import Splitting
from xmodes.regression.model import Model
from xmodes.regression.sources import SOURCES, Source
from xmodes.regression.target import read_target

CLASSIFY_GROUPS = ("learner", "classifier", "search", "average", "balanced", "permutations")


def regress(
    data: str = "scene",
    *,
    regressor: Any = "air",
    cv: Mapping[str, Any] | None = None,
    corruption: str = "none",
    fraction: float = Damage.fraction,
    explain: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
    **data_options: Any,
) -> Result:
    """Cross-validate a regressor as `xmodes regress` does, and write nothing to disk.

    Parameters
    ----------
    data : "scene", "table", "webcam", "faces" or "volumes".
    regressor : a registered name, or any scikit-learn regressor.
    cv : the `cv.` options, such as {"group": "id"} or {"name": "future", "time": "date"}.
    corruption, fraction : the damage done to test samples, and to what share of each.
    explain : the names of the samples to draw.
    **data_options : the `data.` options, such as `path` (which may be a DataFrame) and `target`.

    Returns
    -------
    The `metrics`, the `tables`, the `pictures` (each with `draw()`) and the `model` fitted to all the data.

    Examples
    --------
    >>> result = regress(n_samples=60, cv={"n_folds": 3})
    >>> result.metrics["rmse"] < result.metrics["baseline/rmse"]
    True
    """
    config = {
        "data": {"name": data, **data_options},
        "regressor": {"name": regressor} if isinstance(regressor, str) else regressor,
        "cv": cv or {},
        "corruption": {"name": corruption, "fraction": fraction},
        "explain": explain,
        "seed": seed,
        "n_jobs": n_jobs,
    }
    return prepare(config).run(Runner(n_jobs))


def prepare(config: dict[str, Any]) -> Study:
    """Read and check the data and the options, and plan the folds."""
    if foreign := [key for key in CLASSIFY_GROUPS if key in config]:
        raise InputError(
            f"The options {listed(foreign)} are for `xmodes classify`. Remove them from regress."
        )
    seed = config["seed"]
    check_whole("seed", seed, 0)
    source = _source(config["data"])
    source.check_training_options()
    splitting = build(Splitting, config["cv"], "cv")
    damage = build(Damage, config["corruption"], "corruption")
    method, regressor = _regressor(config["regressor"], seed)

    table, where = source.read(), source.where
    name = tables.column(table, str(source.target), where)
    reserved = [tables.column(table, column, where) for column in splitting.columns()]
    if name in reserved:
        raise InputError(f"The target {name!r} cannot define the folds too. Give cv another column.")
    target, truth = read_target(table, name, source.positive, where)
    labelled = ~np.isnan(truth)
    table, truth = table[labelled], truth[labelled]
    dates = source.dates(table)
    with limit_threads(config["n_jobs"]):
        samples = source.open(table, truth, [name, *reserved], regressor.get_params().get("group_size", 1))

    strata = target.is_high(truth) if target.levels else np.zeros(len(truth), dtype=bool)
    clock, ids = source.clock(table), source.id_columns()
    plan = splitting.plan(table, where, samples.summary, clock, strata, seed, ids)
    tested = np.concatenate([fold.test for fold in plan.folds.values()])
    explain = chosen_names(config["explain"], samples.names[tested])

    notes = [*source.notes(samples), *source.suspicions(samples, truth)]
    if left_out := int((~labelled).sum()):
        notes.append(f"{left_out} of {len(labelled)} rows have no {name!r} and are left out.")
    if target.levels:
        low, high = target.levels
        coded = f" {target.words[0]!r} is 0 and {target.words[1]!r} is 1." if target.words else ""
        notes.append(f"{name!r} has two values, so predictions are cut at {(low + high) / 2:g}.{coded}")

    experiment = Experiment(
        method, regressor, source, samples, target, truth, dates, plan, damage, seed, explain, notes, left_out
    )
    folds = [rows for fold in plan.folds.values() for rows in (fold.train, fold.test)]
    return Study(
        data_hash=content_hash(source.name, source.fingerprint(samples), truth, dates),
        folds_hash=content_hash(samples.names, truth, plan.units, seed, *folds),
        methods=[method] if isinstance(config["regressor"], Mapping) else [],
        run=experiment.run,
    )


def predict(model: Model, data: dict[str, Any]) -> Result:
    """Predict and explain new samples, which need no target."""
    source = _source(data)
    if source.name != model.source:
        raise InputError(f"This model was made with data={model.source}, and cannot read data={source.name}.")
    for option, trained in model.descriptor.get_params().items():
        if isinstance(trained, int | float) and data.get(option, trained) != trained:
            raise InputError(f"This model was made with data.{option}={trained}. Train again to change it.")
    samples = source.open_new(source.read(), model.descriptor)
    features = model.features(samples)
    estimates = model.estimate(features)
    table = pd.concat([pd.DataFrame({"sample": samples.names}), model.tabulate(estimates)], axis=1)
    result = Result(
        f"{model.target.name} predicted for {source.title}",
        metrics={"n_samples": len(table)},
        labels={"n_samples": "Samples"},
        tables={"predictions": table},
        notes=source.notes(samples),
    )
    confidence = model.confidence(features, samples.n_covariates) if model.explains else None
    Explanation(model, source, samples, estimates, confidence).add_to(result)
    return result


def _source(data: Mapping[str, Any]) -> Source:
    name = data.get("name", "gaze")
    if name not in SOURCES:
        raise InputError(f"data={name} is not for regress. {suggestion(name, SOURCES)}")
    return build(SOURCES[name], {key: value for key, value in data.items() if key != "name"}, "data")


def _regressor(options: Any, seed: int) -> tuple[str, Any]:
    """Build the regressor from its config, or copy one that is given whole."""
    if isinstance(options, Mapping):
        name, parameters = options["name"], {key: value for key, value in options.items() if key != "name"}
        registry.lookup(name, "regressor")  # refuses a method of another kind
        regressor = registry.make(name, **parameters)
    else:
        name, regressor = type(options).__name__, clone(options)
    if "random_state" in regressor.get_params():
        regressor.set_params(random_state=seed)
    return name, regressor
