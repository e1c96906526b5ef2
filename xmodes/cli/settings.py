"""What the command line works out from Hydra's config: names, threads, a sweep's size, and plain errors."""

import math
import os
from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, cast

from hydra.core.config_loader import ConfigLoader
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import MissingConfigException
from hydra.types import RunMode
from joblib import cpu_count, effective_n_jobs
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigAttributeError, OmegaConfBaseException

from xmodes import registry
from xmodes.cli.board import News
from xmodes.cli.overrides import PATHS
from xmodes.errors import InputError, listed, suggestion
from xmodes.options import check_switch
from xmodes.tracking.folder import describe_failure, is_private

_UNTELLING = ("n_jobs", "figures", "data.positive", "data.background")


@dataclass
class SweepPlan:
    """A sweep's names, the keys that it varies, its number of jobs, and its config with their values."""

    name: str
    public_name: str
    swept: list[str]
    size: int
    config: dict[str, Any]


def resolve(config: DictConfig) -> dict[str, Any]:
    """Return a job's config as plain values."""
    _check(config)
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))


def _check(config: DictConfig) -> None:
    count = config.n_jobs
    if count is not None and (type(count) is not int or count == 0):
        raise InputError(f"n_jobs must be a number of threads, or null for all cores, not {count!r}.")
    check_switch("figures", config.figures)
    check_switch("tracking.upload", config.tracking.upload)


def plan_sweep(config: DictConfig) -> SweepPlan:
    """Expand a sweep's overrides as Hydra is about to."""
    _check(config)
    preset = [f"{key}={value}" for key, value in (config.hydra.sweeper.get("params") or {}).items()]
    loader = GlobalHydra.instance().config_loader()
    overrides = _parse([*preset, *config.hydra.overrides.task], loader)
    choices = {}
    for key, override in overrides.items():
        if override.is_discrete_sweep():
            choices[key] = list(override.sweep_string_iterator())
            if not choices[key]:
                known = loader.get_group_options(key)
                raise InputError(f"{override.input_line} matches nothing. Choose from {listed(known, 20)}.")
    fixed = [one for key, one in overrides.items() if not one.is_sweep_override() and _is_telling(key)]
    names = _names(f"sweep of {' and '.join(choices) or config.task}:", fixed)
    shared = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    plain = cast(dict[str, Any], OmegaConf.to_container(shared))
    plain["tracking"] = OmegaConf.to_container(config.tracking, resolve=True)
    for key in choices:  # their defaults would mislead
        *parents, last = key.split(".")
        holder = reduce(lambda node, part: node.get(part) or {}, parents, plain)
        holder.pop(last, None)
    return SweepPlan(*names, [*choices], math.prod(map(len, choices.values())), plain | {"sweep": choices})


def run_names(config: dict[str, Any], swept: list[str] | None = None) -> tuple[str, str]:
    """Name a job for what its sweep varies, and a single run for its method and what was set.

    The second name is for a remote server.
    """
    context = HydraConfig.get()
    overrides = _parse(list(context.overrides.task))
    if swept:
        name, public = _names("", [overrides[key] for key in swept])
        return name, public if public == name else f"{public} job {context.job.num}".strip()
    kind = next((kind for kind in registry.KINDS if kind in config), None)
    telling = [one for key, one in overrides.items() if key != kind and _is_telling(key)]
    return _names(config[kind]["name"] if kind else config["task"], telling)


def _names(start: str, overrides: list[Override]) -> tuple[str, str]:
    """Return a name with a label for each override, and one without the private ones."""
    public = [one for one in overrides if not is_private(one.key_or_group)]
    name, public_name = (" ".join([start, *map(_label, some)]).strip(": ") for some in (overrides, public))
    return name, public_name


def _parse(overrides: list[str], loader: ConfigLoader | None = None) -> dict[str, Override]:
    return {one.key_or_group: one for one in OverridesParser.create(loader).parse_overrides(overrides)}


def _is_telling(key: str) -> bool:
    return key not in _UNTELLING and not key.startswith("tracking.")


def _label(override: Override) -> str:
    key, value = override.key_or_group, override.value()
    if key in registry.KINDS:
        return str(value)
    if key in PATHS and value:
        return "/".join(Path(str(value)).parts[-1:])
    return f"{key.rpartition('.')[2]}={value}"


def threads(config: dict[str, Any], n_runs: int = 1) -> int | None:
    """Share the cores between the jobs that a launcher runs at once, unless `n_jobs` says otherwise."""
    if config["n_jobs"]:
        return effective_n_jobs(config["n_jobs"])
    launcher = HydraConfig.get().launcher
    kind = launcher["_target_"].rpartition(".")[2] if HydraConfig.get().mode == RunMode.MULTIRUN else ""
    if kind == "SlurmLauncher":
        return int(os.environ.get("SLURM_CPUS_PER_TASK", 1))
    if kind == "JoblibLauncher":
        n_runs = min(n_runs, launcher.n_jobs if launcher.n_jobs > 0 else cpu_count() + 1 + launcher.n_jobs)
    elif kind != "LocalLauncher":
        return None
    return max(1, cpu_count() // max(1, n_runs))


def failures(jobs: list[News], n_runs: int, launcher_error: BaseException | None) -> list[str]:
    """Say which jobs failed and why, a sentence for each cause."""
    by_cause = defaultdict(list)
    for job in jobs:
        if job.state == "failed":
            by_cause[job.error].append(job.name)
    sentences = [f"{listed(names, 20)} failed: {cause}" for cause, names in by_cause.items()]
    if lost := n_runs - sum(job.state != "running" for job in jobs):
        cause = describe_failure(launcher_error)[:400] if launcher_error else "no cause was given."
        sentences.append(f"{lost} of {n_runs} jobs did not end: {cause}")
    return sentences


def explain(error: Exception) -> InputError:
    """Put the complaint of Hydra or of a launcher in one line, with a suggestion where there is one."""
    cause = error.__cause__
    first_line = str(error).partition("\n")[0]
    if isinstance(error, MissingConfigException) and error.options is not None:
        group, _, typed = str(error.missing_cfg_file).rpartition("/")
        if group in registry.KINDS:
            return InputError(registry.absence(typed, group))
        extra = " Install xmodes with its slurm extra." if typed.startswith("submitit") else ""
        return InputError(f"There is no {group} {typed!r}. {suggestion(typed, error.options)}{extra}")
    if isinstance(cause, ConfigAttributeError) and cause.parent_node is not None:
        node = cause.parent_node
        owner = f" for {node['name']}" if "name" in node else ""
        siblings = suggestion(cause.key, [key for key in node if key not in ("hydra", "name", "task")])
        return InputError(f"There is no option {cause.full_key}{owner}. {siblings}")
    if first_line.startswith(("Ambiguous value", "Sweep parameters")):
        return InputError(f"{first_line}. Add -m to try each value in turn, or write a list as [a,b].")
    detail = str(cause).partition("\n")[0] if isinstance(cause, OmegaConfBaseException) else ""
    return InputError(f"{first_line} {detail}".strip() or describe_failure(error))
