"""The hook, run by pre-commit itself."""

import os
import pathlib
import shutil
import subprocess
import sys

ROOT = pathlib.Path(__file__).parents[2]


def commit_all(folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=folder, check=True)


def test_the_hook_formats_ir_and_leaves_what_is_excluded(tmp_path):
    hooks, project = tmp_path / "hooks", tmp_path / "project"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit_all(hooks)

    project.mkdir()
    untidy = {"a.mlir": "module {\n      }\n", "kept.mlir": "module {\n      }\n", "mysql.opt": "--a=b,c\n"}
    # `system` takes the irglot under test, in place of building another.
    config = f"repos: [{{repo: '{hooks}', rev: HEAD, hooks: [{{id: irglot-fmt, language: system}}]}}]"
    settings = {".pre-commit-config.yaml": config, "irglot.toml": "exclude = ['kept.mlir']"}
    for name, text in {**untidy, **settings}.items():
        (project / name).write_text(text)
    commit_all(project)

    command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
    environment = {**os.environ, "PRE_COMMIT_HOME": str(tmp_path / "cache")}
    assert [subprocess.run(command, cwd=project, env=environment).returncode for _ in range(2)] == [1, 0]
    assert {name: (project / name).read_text() for name in untidy} == {**untidy, "a.mlir": "module {\n}\n"}
