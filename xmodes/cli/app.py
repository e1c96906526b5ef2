"""The Hydra application behind classify, regress and predict."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from xmodes import registry
from xmodes.cli import settings
from xmodes.cli.board import Board, News
from xmodes.cli.console import errors, print_run
from xmodes.cli.job import Job, config_hash
from xmodes.cli.methods import print_plugin_problems
from xmodes.cli.monitor import Monitor
from xmodes.cli.overrides import hydra_arguments
from xmodes.tracking.background import BackgroundLog
from xmodes.tracking.folder import FolderTakenError, Record, Run
from xmodes.tracking.leaderboard import summarise_sweep
from xmodes.tracking.results import save_result


class App:
    """One command, which is a single run or a sweep."""

    current: ClassVar["App"]  # Hydra builds its callback itself, which finds the command here

    def __init__(self, command: str, arguments: list[str], log: BackgroundLog | None) -> None:
        App.current = self
        self._command, self._arguments, self._log = command, arguments, log
        self._cleanup = ExitStack()
        self._run: Run | None = None
        self._sweep: Record | None = None

    def run(self) -> int:
        """Do the work, print its results and return the exit status."""
        _offer_methods()
        print_plugin_problems()
        try:
            with self._cleanup:
                self._call_hydra()
        except KeyboardInterrupt:
            if self._run and self._run.exists:
                folder = shlex.quote(f"hydra.{'sweep' if self._sweep else 'run'}.dir={self._run.path}")
                errors.print(f"Stopped. Finished folds are kept: to go on, run it again with {folder}")
            raise
        if self._run and self._run.record.title:
            print_run(self._run)
        return int(bool(self._sweep and self._sweep.error))

    def run_alone(self, composed: DictConfig) -> None:
        """Do a run that is no part of a sweep."""
        run = self._run = Run(HydraConfig.get().run.dir)
        latest: list[News] = []

        def post(news: News) -> None:
            latest[:] = [news]

        try:
            config = settings.resolve(composed)
            job = Job(config, run.path, *settings.run_names(config), settings.threads(config))
            with Monitor(latest.copy, 1, self._log, config["tracking"]["upload"]):
                job.run(post)
        finally:
            with suppress(OSError):
                run.path.rmdir()  # Hydra made it; bad input leaves it empty

    def begin_sweep(self, config: DictConfig) -> None:
        """Claim the sweep's folder and watch its jobs. `_cleanup` ends it, however Hydra returns."""
        plan = settings.plan_sweep(config)
        plain = plan.config
        record = Record(self._command, plan.name, plain["tracking"]["experiment"], plan.public_name)
        record.hashes = {"config": config_hash(plain)}
        record.swept, record.n_runs = plan.swept, plan.size
        run = Run(config.hydra.sweep.dir)
        monitor = Monitor(Board(run.path).read, plan.size, self._log, plain["tracking"]["upload"])

        self._cleanup.callback(monitor.log, run.path)
        self._sweep = self._cleanup.enter_context(run.claim(record, plain))
        self._run = run
        Board(run.path).clear()
        monitor.log(run.path)
        self._cleanup.push(self._end_sweep)
        self._cleanup.enter_context(monitor)
        self._cleanup.push(self._await_jobs)

    def _await_jobs(self, kind: object, error: BaseException | None, trace: object) -> None:
        """submitit gives up at the first job that dies outright, while the others are still at work."""
        if self._run and isinstance(error, Exception):
            Board(self._run.path).wait()

    def _end_sweep(self, kind: object, error: BaseException | None, trace: object) -> bool:
        assert self._run and self._sweep
        board = Board(self._run.path)
        if error is not None and not (isinstance(error, Exception) and board.read()):
            board.stop()
            return False
        jobs = board.read()
        if refusal := next((job.error for job in jobs if job.state == "refused"), None):
            raise FolderTakenError(refusal)
        failures = settings.failures(jobs, self._sweep.n_runs, error)
        self._sweep.error = " ".join(failures)
        if finished := [Run(job.folder) for job in jobs if job.state == "finished"]:
            result = summarise_sweep(finished, self._sweep, self._run.path)
            result.notes += failures
            save_result(result, self._run, self._sweep)
        elif error:
            errors.print(f"Error: {self._sweep.error}")
        return True

    def _call_hydra(self) -> None:
        sys.argv = [f"xmodes {self._command}", *hydra_arguments(self._command, self._arguments)]
        # Errors are to come here whole, and a worker must not import a checkout in its working folder.
        os.environ.update(HYDRA_FULL_ERROR="1", PYTHONSAFEPATH="1")
        try:
            hydra.main("pkg://xmodes.conf", self._command, version_base="1.3")(_task)()
        except _PastHydra as carrier:
            (ours,) = carrier.args
            if isinstance(ours, OmegaConfBaseException | OSError):
                raise settings.explain(ours) from None
            raise ours from ours.__cause__
        except Exception as error:  # Hydra's or the launcher's
            raise settings.explain(error) from None


class _PastHydra(BaseException):
    """Carries an error past Hydra, which would add a line to it or make a mere warning of it."""


@contextmanager
def _past_hydra() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _PastHydra(error) from None


class SweepCallback(Callback):
    """Named in conf/common.yaml."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        with _past_hydra():
            App.current.begin_sweep(config)


def _task(composed: DictConfig) -> None:
    """What Hydra calls for each job, in this process or in a worker."""
    context = HydraConfig.get()
    if context.mode != RunMode.MULTIRUN:
        with _past_hydra():
            App.current.run_alone(composed)
        return
    config = settings.resolve(composed)
    sweep = Run(Path(context.runtime.cwd, context.sweep.dir))
    record = sweep.record
    folder = Path(context.sweep.dir, str(context.sweep.subdir))
    names = settings.run_names(config, record.swept)
    job = Job(config, folder, *names, settings.threads(config, record.n_runs), record.id)
    board = Board(sweep.path)
    with board.presence(context.job.num):
        job.run_in_sweep(board, context.job.num)


def _offer_methods() -> None:
    """Make each method an option of its config group. Launchers pass these on to their workers."""
    for name, method in registry.classes().items():
        ConfigStore.instance().store(name, registry.options(name), group=method.kind, provider="xmodes")
