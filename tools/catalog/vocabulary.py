"""Writes data/generated/vocabulary.txt, by which a hand-over tells a provider's names from the user's keys.

The first line lists the words that property and type names are made of. Each further line has a package, then its
properties whose keys the user chooses, in lower case and without underscores.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator

import fetch
import generate

GETTER = re.compile(r'@pulumi\.getter(?:\(name="(\w+)"\))?\n(?: *@.*\n)* *def (\w+)\(self\) -> (.*):')
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
PACKAGES = ["aws", "azure", "azure-native", "azuread", "cloudflare", "gcp", "kubernetes", "random"]
# A name that is a map in fewer of its uses, as `properties` is in azure-native, counts as an object.
MAP_SHARE = 0.15


def words(name: str) -> set[str]:
    return {word.lower() for word in WORD.findall(name)}


def properties(release: fetch.Release) -> Iterator[tuple[str, str, bool]]:
    """Each use of a property: its name in state, its name in Python, and whether it is a map."""
    with zipfile.ZipFile(fetch.archive(release)) as wheel:
        for file in wheel.namelist():
            if file.endswith(".py") and not file.endswith("/outputs.py") and "/get_" not in file:
                for name, python, kind in GETTER.findall(wheel.read(file).decode(errors="replace")):
                    yield name or python, python, "Mapping[" in kind or "Any" in WORD.findall(kind)


def main() -> None:
    releases = fetch.sampled(generate.HERE / "releases.toml")
    known: set[str] = set()
    lines = []
    for package in PACKAGES:
        newest = [release for release in releases[package] if release.client == "pip"][-1]
        uses: Counter[str] = Counter()
        maps: Counter[str] = Counter()
        for (name, python, is_map), count in Counter(properties(newest)).items():
            known |= words(name) | words(python)
            folded = name.lower().replace("_", "")
            uses[folded] += count
            maps[folded] += count * is_map
        for token in generate.load(generate.facts_of(newest)):
            known |= words(token)
        lines.append(" ".join([package, *sorted(name for name in maps if maps[name] >= MAP_SHARE * uses[name])]))
    text = "\n".join([" ".join(sorted(known)), *lines]) + "\n"
    (generate.OUTPUT / "vocabulary.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
