import subprocess

import pytest
from scenes import SLIDING

from dapple.__main__ import PROGRAM


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds sliding.toml."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sliding.toml").write_text(SLIDING)
    return tmp_path


@pytest.fixture
def render(folder):
    """Runs `dapple render sliding.toml`, and checks its exit status."""

    def run(options, *more, status=0, **how):
        command = [PROGRAM, "render", "sliding.toml", "--device", "cpu", *options.split(), *more]
        result = subprocess.run(command, capture_output=True, text=True, **how)
        assert result.returncode == status, result.stderr
        return result

    return run
