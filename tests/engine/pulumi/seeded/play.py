"""One scenario: deploy, edit, diagnose, follow the plan, and hold the engine to what the report said."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from lab.cloud import Json
from seeds import Failed, Result, Scenario

from .checks import Deploy, Preview, check_deploy, check_objects, check_preview, check_verdict
from .history import History
from .stack import UP, Stack
from .user import User

PREVIEW = ("preview", "--json", "--show-sames", "--show-replacement-steps")
MAX_PLANS = 4
# Gives the report on the files in a folder.
Diagnose = Callable[[Path], Json]


def diagnose_with(cli: Path) -> Diagnose:
    def diagnose(folder: Path) -> Json:
        command: list[str | Path] = [cli, "diagnose", folder, "--format", "json", "--language", "python"]
        report: Json = json.loads(subprocess.check_output(command))
        return report

    return diagnose


def play(diagnose: Diagnose, scenario: Scenario, folder: Path) -> Result:
    history = History(scenario)
    with Stack.served(folder) as stack:
        game = Game(stack, history, diagnose)
        game.play()
    tags = {f"edit:{edit['edit']}" for edit in scenario["edits"]} | game.tags
    return Result(next(iter(game.user.left_to_them), None), frozenset(tags))


class Game:
    def __init__(self, stack: Stack, history: History, diagnose: Diagnose) -> None:
        self.stack, self.history, self.diagnose = stack, history, diagnose
        self.user = User(stack, history.committed, history.edited)
        self.tags: set[str] = set()
        # Handles whose replace a plan has announced as certain.
        self.replaced: set[str] = set()

    def play(self) -> None:
        stack = self.stack
        before = self.set_up()
        preview = self.preview()
        report = self.report(preview, 1)
        self.tags.add(f"verdict:{report['verdict']['outcome']}")
        is_in_doubt = bool(stack.pending())
        with stack.trial():
            check_verdict(report, preview, self.deploy(), is_in_doubt)
        plans = 1
        while unsettled := self.follow(report):
            plans += 1
            if plans > MAX_PLANS:
                raise Failed("plans", f"after {MAX_PLANS} of them, the preview is still not one to deploy")
            report = self.report(unsettled, plans)
        self.tags.add(f"plans:{plans}")
        check_deploy(self.deploy(), stack.pending())
        handles = self.user.program.handles()
        after = {handles[urn]: mark for urn, mark in stack.owners().items()}
        check_objects(before, after, self.replaced, set(stack.cloud_objects()))

    def set_up(self) -> dict[str, str]:
        """Returns the mark of the object that each handle has when the edits are made."""
        stack, history = self.stack, self.history
        stack.write(history.deployed)
        stack.check(*UP)
        unrecorded = {}
        if call := history.interruption:
            stack.write(history.committed)
            stack.interrupt(call | {"urn": history.committed.urn(call["of"])})
            if call["of"] not in history.deployed.resources:
                unrecorded = dict(zip([call["of"]], stack.unrecorded(), strict=False))
        handles = history.committed.handles()
        return {handles[urn]: mark for urn, mark in stack.owners().items() if mark} | unrecorded

    def preview(self) -> Preview:
        self.stack.write(self.user.program)
        done = self.stack.run(*PREVIEW)
        return Preview(done.returncode == 0, done.stdout)

    def report(self, preview: Preview, number: int) -> Json:
        folder = self.stack.root / f"dropped-{number}"
        folder.mkdir()
        (folder / "preview.json").write_text(preview.text)
        self.stack.check("stack", "export", "--file", str(folder / "export.json"))
        return self.diagnose(folder)

    def deploy(self) -> Deploy:
        stack = self.stack
        stack.write(self.user.program)
        objects, lacking = stack.cloud_objects(), {urn for urn, mark in stack.owners().items() if not mark}
        done = stack.run(*UP, merged=True)
        deleted = {objects[mark]["kind"] for mark in objects.keys() - stack.cloud_objects().keys()}
        # A failure can stop a replace between its delete and its create. The state then knows that the object is gone.
        lacking |= {entry["urn"] for entry in stack.resources() if entry.get("pendingReplacement")}
        bereft = {urn for urn, mark in stack.owners().items() if not mark} - lacking
        return Deploy(done.returncode == 0, done.stdout, frozenset(deleted), frozenset(bereft))

    def follow(self, report: Json) -> Preview | None:
        """Returns the preview at which the plan says not to deploy, if it comes to one."""
        self.user.read(report)
        plan = report["units"][0].get("plan", [])
        if plan and "expect" not in plan[-1]:
            raise Failed("step", f"the plan ends in “{plan[-1]['title']}”, and does not say what to expect")
        for item in plan:
            self.tags.add(f"fix:{item['kind']}")
            if "expect" not in item:
                self.user.follow(item)
                continue
            preview = self.preview()
            check_preview(item["expect"], preview)
            announced = set(item["expect"].get("removes", []))
            handles = self.user.program.handles()
            self.replaced |= {handles[urn] for urn in announced & handles.keys()}
            if not preview.succeeded or any(not self.user.means(urn) for urn in preview.doomed() - announced):
                return preview
        return None
