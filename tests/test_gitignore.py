"""vaplint passes over the files that git ignores, and over no others."""

import subprocess
from pathlib import Path
from random import Random

import pytest

from tests.support import binding, checked, git, kustomize, need, policy, verdicts, write
from vaplint.sources.files import Files
from vaplint.sources.walk import Walker

FOLDERS = [".", "a", "b", "a/a", "a/b", "b/a", "a/b/a", "a/b/c"]
OF_ANY_NAME = ["*", "**", "/*", "*/", "**/", "/*/", "**/*", "*.*", "*.yaml", "# a", ""]
OF_ONE_NAME = ["a", "a/", "/a", "/a/", "b ", "a/*", "a/**", "a/**/", "a/b", "**/a/", "a/*/", "**/b/**", "/x.yaml"]


def test_the_same_files_are_listed_as_by_git():
    git("init")
    for folder in FOLDERS:
        write(f"{folder}/x.yaml", "")
        write(f"{folder}/y.json", "")
    random, top = Random(1), Path.cwd()
    command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    for _ in range(300):
        texts = {}
        for path, most in ((".gitignore", 4), ("a/.gitignore", 2)):
            patterns = random.choices(OF_ANY_NAME + OF_ONE_NAME, k=random.randint(0, most))
            texts[path] = "".join(f"{random.choice(['', '!'])}{pattern}\n" for pattern in patterns)
            write(path, texts[path])
        by_git = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        listed = [Path(path).relative_to(top).as_posix() for path in Walker(Files(), None).walk(str(top)).manifests]
        assert listed == sorted(path for path in by_git if not path.endswith(".gitignore")), texts


@pytest.mark.parametrize("named", [".", "clusters", "clusters/prod"])
def test_a_new_file_is_judged_where_all_but_some_folders_are_ignored(named):
    git("init")
    write(".gitignore", "*\n!/clusters\n")
    write("clusters/.gitignore", "!*/\n!*.yaml\n")
    write("clusters/prod/guard.yaml", policy(), binding())
    assert [own[:3] for own in verdicts(checked(named))] == [("error", "guard", "clusters/prod/guard.yaml")]


def test_a_named_folder_inside_an_ignored_one_is_read_whole():
    git("init")
    write(".gitignore", "out/\n*.generated.yaml\n")
    write("out/all/guard.generated.yaml", policy(), binding())
    assert verdicts(checked("out/all")) == [("error", "guard", "out/all/guard.generated.yaml")]


def test_a_missing_file_in_an_ignored_folder_is_not_broken_input():
    need("kustomize")
    git("init")
    write(".gitignore", "generated/\n")
    write("app/guard.yaml", policy(), binding())
    kustomize("app", "guard.yaml", "generated/keys/secret.yaml")
    assert [(own.reason, own.broken) for own in checked().unread] == [
        ("generated/keys/secret.yaml is not in this checkout", False)
    ]
