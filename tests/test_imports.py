"""The layers of docs/architecture.md."""

import ast
from graphlib import TopologicalSorter


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_one_way(root):
    library, needs = root / "components/asqp", {}
    for path in library.rglob("*.py"):
        part, names = path.relative_to(library).parts[0].removesuffix(".py"), list(imports(path))
        own = {name[1] for name in names if name[0] == "asqp" and name[1:]}
        needs.setdefault(part, set()).update(own - {part})
        heavy = {name[0] for name in names} & {"torch", "transformers", "sklearn", "pandas"}
        if path.stem in ("analyzer", "frames"):  # For types, and when a DataFrame is asked for.
            heavy -= {"pandas"}
        assert part in ("training", "corpora") or not heavy, path
    TopologicalSorter(needs).prepare()  # Raises on a cycle.
    assert [part for part in needs if "training" in needs[part]] == ["cli"]
