from datetime import date

from tests.repository import git, init_repository
from tests.vaults import write_files
from vaulttui.vault.git import first_commit_dates, recent_commits, renames


def commit(folder, day):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "save", f"--date={day}T12:00")


def test_a_first_commit_follows_a_rename_but_not_a_likeness(make_vault):
    text = "the same opening\n" * 20
    repository = init_repository(make_vault({"docs/old.md": text}))
    root = repository / "docs"
    commit(root, "2020-01-01")
    (root / "old.md").rename(root / "new.md")
    commit(root, "2021-01-01")
    write_files(root, {"alike.md": text + "more\n"})
    commit(root, "2022-01-01")
    write_files(repository, {"code.py": ""})
    commit(root, "2023-01-01")
    assert first_commit_dates(root) == {"new.md": date(2020, 1, 1), "alike.md": date(2022, 1, 1)}
    assert (renames(root), recent_commits(root, 7)) == ({"old.md": "new.md"}, 3)


def test_a_repository_with_no_commit_knows_nothing(make_vault):
    root = init_repository(make_vault({"a.md": ""}))
    assert (recent_commits(root, 7), first_commit_dates(root), renames(root)) == (0, {}, {})
