"""One run, from its config to its finished folder. This is all that a worker does; it needs no MLflow."""

import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from xmodes.cli.board import Board, News
from xmodes.cli.prediction import TASKS, prepare_prediction
from xmodes.core.threads import limit_threads
from xmodes.errors import InputError
from xmodes.evaluation.runner import Runner
from xmodes.evaluation.study import Result, Study, content_hash
from xmodes.tracking.code_hash import code_hash
from xmodes.tracking.folder import FolderTakenError, Record, Run, describe_failure
from xmodes.tracking.results import save_result


class Stopped(BaseException):
    """The sweep was stopped. Like Ctrl-C, this is no failure of the job."""


def config_hash(config: dict[str, Any], *more: Any) -> str:
    """Hash the settings that bear on the numbers."""
    return content_hash(
        {key: value for key, value in config.items() if key not in ("n_jobs", "tracking")}, *more
    )


@dataclass
class Job:
    """A run to be done.

    Attributes
    ----------
    public_name : its name on a remote server.
    threads : its share of the machine; None for all cores.
    parent : the id of its sweep.
    """

    config: dict[str, Any]
    folder: Path
    name: str
    public_name: str
    threads: int | None = None
    parent: str | None = None

    def run(self, post: Callable[[News], None]) -> None:
        """Check the input, then do whatever the folder still lacks, telling `post` how far it is."""
        news = News(str(self.folder), self.name)
        post(news)
        with threadpool_limits(self.threads), limit_threads(self.threads):
            study = _prepare(self.config)
            code = content_hash(code_hash(study.methods), study.method_files_hash)
            record = self._record(data=study.data_hash, folds=study.folds_hash, code=code)
            run = Run(self.folder)
            with run.claim(record, self.config) as record:
                if record.status == "running":
                    result = self._compute(
                        study,
                        lambda stage, done, total: post(replace(news, stage=stage, done=done, total=total)),
                    )
                    post(replace(news, stage="drawing"))
                    result.pictures = result.pictures if self.config["figures"] else {}
                    save_result(result, run, record)
        post(replace(news, state="finished"))

    def run_in_sweep(self, board: Board, number: int) -> None:
        """Run, and put a failure on the board in place of raising it, so that the other jobs go on."""

        def post(news: News) -> None:
            if board.stopped and news.state == "running":
                raise Stopped
            board.post(number, news)

        try:
            self.run(post)
        except Stopped:
            pass
        except (Exception, SystemExit) as error:
            run, cause = Run(self.folder), describe_failure(error)
            if isinstance(error, FolderTakenError) or (run.exists and run.record.status == "finished"):
                board.stop()  # the sweep must stay as it was
                post(News(str(self.folder), self.name, "refused", error=cause))
                return
            trace = "" if isinstance(error, InputError) else traceback.format_exc()
            if not run.exists:  # it failed before any work; MLflow should still show it
                with (
                    suppress(FolderTakenError),
                    run.claim(self._record(), self.config) as record,
                ):
                    record.error = cause
            post(News(str(self.folder), self.name, "failed", error=cause, traceback=trace))

    def _record(self, **hashes: str) -> Record:
        task, experiment = self.config["task"], self.config["tracking"]["experiment"]
        hashes = {"config": config_hash(self.config), **hashes}
        return Record(task, self.name, experiment, self.public_name, hashes=hashes, parent=self.parent)

    def _compute(self, study: Study, on_progress: Callable[[str, int, int], None]) -> Result:
        """Work in another thread, so that this one hears Ctrl-C in the middle of a long fit."""

        def work() -> Result:
            with limit_threads(self.threads):
                return study.run(Runner(self.threads, Run(self.folder).checkpoints, on_progress))

        pool = ThreadPoolExecutor(1)
        try:
            future = pool.submit(work)
            return future.result()
        finally:
            pool.shutdown(wait=future.done())


def _prepare(config: dict[str, Any]) -> Study:
    if config["task"] in TASKS:
        return import_module(TASKS[config["task"]]).prepare(config)
    return prepare_prediction(config)
