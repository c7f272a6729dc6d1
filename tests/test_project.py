"""project.yml's commands reach their programs alike on Windows and elsewhere."""

import shlex

import pytest
from weasel.util import load_project_config

from asqp.training.commands import unquote

PATHS = ("local_assets", "encoder", "config", "corpus", "ratings", "ratings_settings", "student")
PATHS += ("teacher", "chunks_from", "plain_python", "restmex_train", "restmex_test")


@pytest.mark.parametrize("path", ["my files/x", "C:/My Files/x", None])
def test_commands_split_alike(root, path):
    overrides = {f"vars.{name}": path for name in PATHS} if path else {}
    project = load_project_config(root, overrides=overrides)
    lines = [line for command in project["commands"] for line in command["script"]]
    assert len(lines) > 30
    for line in lines:
        expected, on_windows = shlex.split(line), shlex.split(line, posix=False)
        if expected[1].startswith("scripts/"):
            assert (root / expected[1]).exists()
            on_windows = list(map(unquote, on_windows))
        assert on_windows == expected, line
        assert not path or sum(path in word for word in expected) == line.count(path), line
