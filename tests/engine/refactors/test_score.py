"""Each check fails on a report that deserves it."""

import unittest
from collections import Counter

from seeds import Failed

from .score import FOLLOWED, OFFERED, WRONG, Json, Pairs, finds_enough, score

TRUTH = {"a": "x", "b": "y"}
CHOICE = {"choice": {"old": ["b"], "new": ["y", "z"]}}


def report(pairs: Pairs, *more: Json) -> Json:
    return {"findings": [{"pairs": list(pairs.items())}, *more]}


class Checks(unittest.TestCase):
    def test_each_fails(self) -> None:
        spoiled = {WRONG: report({"a": "y"}), OFFERED: report({"a": "x"}), FOLLOWED: report({"a": "x"}, CHOICE)}
        for check, fixed in spoiled.items():
            with self.assertRaises(Failed) as failure:
                score(lambda _, fixed=fixed: fixed, TRUTH, set(), Counter())
            self.assertEqual(failure.exception.check, check)

    def test_an_answered_pair_was_not_found(self) -> None:
        for blank, is_enough in ((set(), False), ({"b"}, True)):
            tally: Counter[str] = Counter()
            score(lambda answers: report({"a": "x"} | answers, CHOICE), TRUTH, blank, tally)
            self.assertEqual((tally["found"], tally["answers"], finds_enough(tally)), (1, 1, is_enough))

    def test_a_swap_is_wrong_unless_the_answers_leave_just_those_two(self) -> None:
        with self.assertRaises(Failed):
            score(lambda _: report(TRUTH | {"c": "z"}), TRUTH, set(), Counter())

        def swap_after(choice: Json) -> Counter[str]:
            tally: Counter[str] = Counter()
            score(lambda answers: report(TRUTH | {"c": "z"} if answers else {"a": "x"}, choice), TRUTH, set(), tally)
            return tally

        self.assertEqual(swap_after({"choice": {"old": ["b", "c"], "new": ["y", "z"]}})["swapped"], 1)
        for old in (["b"], ["b", "c", "d"]):
            with self.assertRaises(Failed):
                swap_after({"choice": {"old": old, "new": ["y", "z"]}})
