import pytest


@pytest.fixture
def write(tmp_path):
    """Write lines to a file. A bar stands for a tab."""

    def write(name, *lines, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), encoding)
        return path

    return write
