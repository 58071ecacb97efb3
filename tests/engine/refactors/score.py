"""Holds the pairs of a report to the true ones, and then answers its choices as a user who knows them."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from seeds import Failed

Json = dict[str, Any]
Pairs = dict[str, str]
# Gives the report when the user names these pairs.
Diagnose = Callable[[Pairs], Json]

WRONG = "no pair is wrong"
OFFERED = "each pair that is not found is offered as a choice"
FOLLOWED = "a pair that the user names is taken"
LEAST_SHARE = 0.95


def pairs_in(report: Json) -> set[tuple[str, str]]:
    return {(old, new) for finding in report["findings"] for old, new in finding.get("pairs", [])}


def is_last_of(choice: Json, pair: tuple[str, str], found: set[tuple[str, str]]) -> bool:
    """Whether the other pairs leave just these two of the choice."""
    taken = {address for other in found - {pair} for address in other}
    return ({*choice["old"]} - taken, {*choice["new"]} - taken) == ({pair[0]}, {pair[1]})


def score(diagnose: Diagnose, truth: Pairs, blank: set[str], tally: Counter[str]) -> None:
    """Adds to the tally, even when a check then fails. `blank` has the old addresses that no file can settle."""
    answers: Pairs = {}
    # One item left a set and another joined it, and the answers leave just those two.
    swapped: set[tuple[str, str]] = set()
    asked: list[Json] = []
    report = diagnose(answers)
    right = {old for old, _ in pairs_in(report) & truth.items()}
    tally.update(true=len(truth), found=len(right), shown=len(truth.keys() - blank), shown_found=len(right - blank))
    while True:
        found = pairs_in(report)
        strangers = {(old, new) for old, new in found if old not in truth and new not in truth.values()}
        swapped = {pair for pair in strangers if any(is_last_of(choice, pair, found) for choice in asked)}
        found -= swapped
        if wrong := found - truth.items():
            tally.update(wrong=len(wrong))
            raise Failed(WRONG, f"{sorted(wrong)}, after the answers {answers}")
        if ignored := answers.items() - found:
            raise Failed(FOLLOWED, str(sorted(ignored)))
        if not (missed := truth.items() - found):
            tally.update(swapped=len(swapped))
            return
        choices = [finding["choice"] for finding in report["findings"] if "choice" in finding]
        asked += choices
        offered = [old for choice in choices for old in choice["old"] if truth.get(old) in choice["new"]]
        if not offered:
            raise Failed(OFFERED, f"{sorted(missed)}, after the answers {answers}")
        answers[offered[0]] = truth[offered[0]]
        tally.update(answers=1)
        report = diagnose(answers)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def summary(tally: Counter[str]) -> str:
    of_all, of_shown = share(tally["found"], tally["true"]), share(tally["shown_found"], tally["shown"])
    return (
        f"found {of_all} of all true pairs, and {of_shown} of those that are not blank; "
        f"{tally['wrong']} wrong; {tally['answers']} answers for the rest, "
        f"after which {tally['swapped']} that left were paired with one that joined"
    )


def finds_enough(tally: Counter[str]) -> bool:
    return tally["shown_found"] >= LEAST_SHARE * tally["shown"]
