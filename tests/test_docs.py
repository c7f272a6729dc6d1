"""Run the manual's Python examples, and its `asqp` commands on the sample corpus."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/analyzer.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(code, {}, page, page, 0)
    )
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", ["README.md", "docs/command.md", "docs/inicio-rapido.md"])
def test_commands(page, asqp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").symlink_to(ROOT / "corpus")
    text = (ROOT / page).read_text("utf-8")
    commands = re.findall(
        r"(?:^|&& )asqp (.*(?:corpus/sample|--text |results\.jsonl).*)", text, re.MULTILINE
    )
    assert commands
    for command in commands:
        assert asqp(*shlex.split(command, comments=True)) == 0, command
