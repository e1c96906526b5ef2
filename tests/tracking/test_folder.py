import json

import pytest

from xmodes.errors import InputError
from xmodes.tracking.folder import FolderTakenError, Record, Run, is_private

HASHES = {"config": "a", "data": "b", "code": "c"}


def claim(run, **changes):
    return run.claim(Record("classify", "kmeans", hashes=HASHES | changes), {"seed": 0})


def contents(run):
    return {path: path.read_bytes() for path in run.path.rglob("[!.]*") if path.is_file()}


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "run")


@pytest.mark.parametrize(
    ("error", "status", "cause"),
    [(ValueError("no\nluck"), "failed", "ValueError: no luck"), (KeyboardInterrupt(), "killed", "")],
)
def test_the_record_says_how_a_run_ended(run, error, status, cause):
    with pytest.raises(type(error)), claim(run):
        assert run.record.status == "running"
        raise error
    assert (run.record.status, run.record.error) == (status, cause)


def test_a_running_record_without_a_process_counts_as_killed(run):
    run.path.mkdir()
    run.write(Record("classify", "kmeans"))
    assert run.record.status == "killed"


def test_a_stopped_run_goes_on_under_its_id_and_then_drops_its_checkpoints(run):
    with pytest.raises(KeyboardInterrupt), claim(run) as first:
        run.checkpoints.mkdir()
        raise KeyboardInterrupt
    with claim(run) as second:
        assert (second.id, second.status) == (first.id, "running")
        assert run.checkpoints.exists()
    assert not run.checkpoints.exists()


def test_a_finished_run_is_not_done_again(run):
    with claim(run):
        pass
    before = contents(run)
    with claim(run) as again:
        assert again.status == "finished"
    assert contents(run) == before


@pytest.mark.parametrize("part", HASHES)
def test_a_changed_run_is_refused_and_nothing_is_touched(run, part):
    with claim(run):
        pass
    before = contents(run)
    with pytest.raises(FolderTakenError, match=f"{part} has changed"), claim(run, **{part: "other"}):
        pass
    assert contents(run) == before


def test_a_run_that_failed_with_nothing_to_keep_gives_way_to_its_fix(run):
    with pytest.raises(ValueError, match="bug"), claim(run):
        raise ValueError("bug")
    with claim(run, code="fixed"):
        pass
    assert run.record.status == "finished"


def test_a_folder_in_use_or_with_other_files_is_refused(run, tmp_path):
    with claim(run), pytest.raises(FolderTakenError, match="at work"), claim(run):
        pass
    with pytest.raises(FolderTakenError, match="other files"), claim(Run(tmp_path)):
        pass


@pytest.mark.parametrize(
    ("content", "message"),
    [(json.dumps({"format": 2, "version": "9.0"}), "Upgrade xmodes"), ("{", "damaged")],
)
def test_a_record_that_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / "run.json").write_text(content)
    with pytest.raises(InputError, match=message):
        _ = Run(tmp_path).record


@pytest.mark.parametrize("key", ["data.path", "data.query", "explain", "learner.file", "sweep.data.query"])
def test_settings_that_may_name_a_subject_are_private(key):
    assert is_private(key)
    assert not is_private("learner.n_words")
