import json

from vaulttui.cli.diff_text import DiffFormatter

PROSE = "The clay dries slowly under a sheet. " * 5


def test_a_terminal_gets_the_changed_words_and_whole_file_names():
    name = "a long folder/" * 9 + "Log.md"
    head = [f"--- a/{name}\n", f"+++ b/{name}\n", "@@ -1 +1 @@\n"]
    no_line_end = "\\ No newline at end of file\n"
    diff = [*head, f"-{PROSE}[[Kiln]]\n", no_line_end, f"+{PROSE}[[Forge]]\n", f"+{PROSE}\n"]
    formatter = DiffFormatter(50)
    assert list(formatter.format(diff)) == [
        *head,
        "-… under a sheet. [[Kiln]]\n",
        no_line_end,
        "+… under a sheet. [[Forge]]\n",
        f"+{PROSE}\n",
    ]
    assert formatter.has_shortened


def test_a_pipe_gets_whole_lines_and_json_the_bytes(run, make_vault):
    root = make_vault({"Kiln.md": "x", "Log.md": f"1\xa0kg\n{PROSE}9\xa0kg [[Kiln]]\n"})
    printed = run(root, "move", "Kiln", "New\xa0kiln", "--preview").stdout
    assert f" 1 kg\n-{PROSE}9 kg [[Kiln]]\n+{PROSE}9 kg [[New‹U+00A0›kiln]]\n" in printed
    diff = json.loads(run(root, "move", "Kiln", "Forge", "--preview", "--json").stdout)["diff"]
    assert f"+{PROSE}9\xa0kg [[Forge]]\n" in diff


def test_a_link_that_was_broken_already_is_not_listed_among_those_that_break(run, make_vault):
    root = make_vault({"Kiln.md": "x", "old/a.md": "[[Kiln#Gone]]\n[[Kiln]]\n"})
    printed = run(root, "move", "Kiln", "Forge", "--exclude", "old/*", "--preview").stdout
    assert "1 edit, so these links will break or lead elsewhere\n  old/a.md:2:1" in printed
    assert "Left out: 1 edit\n  old/a.md:1:1" in printed
