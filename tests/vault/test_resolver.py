import pytest

from vaulttui.common.paths import portable, unlinkable_part, unportable_part
from vaulttui.syntax.parser import parse
from vaulttui.vault.index.resolver import Resolver, name_key

FILES = ["N.md", "a/N.md", "a/M.md", "a/deep/M.md", "bb/M.md", "c/M.md", "v1.2.md", "pic.png", "pic.png.md", "x.md.md"]
FILES += ["Cafe\u0301\xa0bar.md", "R&D.md", "50%25.md", "c/a/M.md", ".trash/Old.md"]


def resolver_of(paths):
    resolver = Resolver()
    for path in paths:
        resolver.add(path)
    return resolver


@pytest.mark.parametrize(
    ("source", "link", "winner", "fitting"),
    [
        ("a/s.md", "[[#H]]", "a/s.md", 1),
        ("s.md", "[[v1.2]]", "v1.2.md", 1),
        ("s.md", "[[pic]]", None, 0),
        ("s.md", "[[PIC.png]]", "pic.png", 1),
        ("s.md", "[[x.md]]", "x.md.md", 1),
        ("s.md", "[[café bar]]", "Cafe\u0301\xa0bar.md", 1),
        ("s.md", "[[Old]]", None, 0),
        ("a/s.md", "[[N]]", "N.md", 1),
        ("a/s.md", "[t](N.md)", "N.md", 1),
        ("a/s.md", "[[./N]]", "a/N.md", 1),
        ("a/deep/s.md", "[[../M]]", "a/M.md", 1),
        ("s.md", "[[../N]]", None, 0),
        ("s.md", "[[/a/M]]", "a/M.md", 1),
        ("s.md", "[[/deep/M]]", None, 0),
        ("s.md", "[[deep/M]]", "a/deep/M.md", 1),
        ("s.md", "[[eep/M]]", None, 0),
        ("s.md", "[[M]]", "a/M.md", 5),
        ("bb/s.md", "[[M]]", "bb/M.md", 5),
        ("b/s.md", "[[M]]", "a/M.md", 5),
        ("bb/s.md", "[t](M.md)", "bb/M.md", 1),
        ("s.md", "[t](R%26D.md)", "R&D.md", 1),
        ("s.md", "[[R%26D]]", None, 0),
        ("s.md", "[t](50%2525)", "50%25.md", 1),
    ],
)
def test_resolving(source, link, winner, fitting):
    (reference,) = parse(source, link.encode()).references
    assert resolver_of(FILES).resolve(reference, source) == (winner, fitting)


def test_a_link_and_its_file_share_a_key():
    assert name_key("a/X.md") == name_key("x.md.md") == name_key("x")


def test_an_overlay_leaves_the_resolver_below_as_it_is():
    below = resolver_of(["a/N.md"])
    overlay = Resolver(over=below)
    overlay.remove("a/N.md")
    overlay.add("b/N.md")
    assert (below.find("N", "s.md"), overlay.find("N", "s.md")) == (("a/N.md", 1), ("b/N.md", 1))


def test_thousands_of_namesakes():
    resolver = resolver_of(f"{number}/index.md" for number in range(10_000))
    assert all(resolver.find("index", f"{n}/s.md") == (f"{n}/index.md", 10_000) for n in range(10_000))


@pytest.mark.parametrize("name", ["a?.md", "a: b.md", "CON.md", "end.", "a#b|c.md", "caf\udce9.md", "???"])
def test_a_portable_name_has_no_fault(name):
    assert unportable_part(name) or unlinkable_part(name)
    assert not unportable_part(portable(name))
    assert not unlinkable_part(portable(name))
