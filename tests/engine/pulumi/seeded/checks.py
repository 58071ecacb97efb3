"""What must hold. Each check compares the report with what the engine did, and raises `Failed`."""

import json
from dataclasses import dataclass

from lab.cloud import Json
from lab.scenario import actions
from seeds import Failed

# Objects whose loss is a loss of data, and those for which that depends on their use.
HOLDS_DATA = {"aws:s3/bucket:Bucket", "aws:dynamodb/table:Table"}
MAY_HOLD_DATA = {"aws:sqs/queue:Queue", "aws:cloudwatch/logGroup:LogGroup"}
PREDICTS_FAILURE = {"protected-delete", "name-collision", "renamed", "reparented", "already-exists"}


@dataclass(frozen=True)
class Deploy:
    """What one `pulumi up` did."""

    succeeded: bool
    log: str
    # The types of the objects that it deleted.
    deleted: frozenset[str]
    # Entries that it left standing for an object that it deleted.
    bereft: frozenset[str]


@dataclass(frozen=True)
class Preview:
    succeeded: bool
    text: str

    def removed(self) -> set[str]:
        """The URNs that it replaces or deletes, or of which it deletes an old copy."""
        steps = json.loads(self.text).get("steps", [])
        # The delete within a replace goes under the URN that the resource had before its alias.
        aliased = {step["oldState"]["urn"] for step in steps if step["op"] == "replace"} - self.doomed()
        return {urn for urn, op in actions(self.text).items() if op in ("replace", "delete")} - aliased

    def doomed(self) -> set[str]:
        """Those of them that lose the object that they stand for."""
        steps = json.loads(self.text).get("steps", [])
        return {step["urn"] for step in steps if step["op"] in ("replace", "delete")}


def check_verdict(report: Json, preview: Preview, unfixed: Deploy, is_in_doubt: bool) -> None:
    """The verdict said what a deploy with no fix does.

    `is_in_doubt` is for an operation that was interrupted. No file shows whether that took effect, so the
    verdict may be that of either case, but not an all-clear for a deploy that fails.
    """
    at_stake = set(unfixed.deleted)
    stop_foreseen = any(f["rule"] in PREDICTS_FAILURE and f["severity"] == "error" for f in report["findings"])
    if not unfixed.succeeded and stop_foreseen:
        # `destroys` outranks `fails`, and the failure may come before a delete that it has nothing to do with.
        at_stake |= {urn.split("::")[2].split("$")[-1] for urn in preview.removed()}
        at_stake |= {finding["rule"] for finding in report["findings"]} & {"shared-physical-id"}
    destroyed = bool(unfixed.bereft or unfixed.deleted & HOLDS_DATA)
    harmless = unfixed.succeeded and not destroyed
    outcome = report["verdict"]["outcome"]
    holds = {
        "destroys": destroyed or is_in_doubt or bool(at_stake & {*HOLDS_DATA, *MAY_HOLD_DATA, "shared-physical-id"}),
        "fails": not unfixed.succeeded and not destroyed,
        "replaces": (harmless or (is_in_doubt and not destroyed)) and bool(unfixed.deleted or preview.removed()),
        "unknown": is_in_doubt and not destroyed,
        "in-place": harmless and not unfixed.deleted,
        "no-changes": harmless and not unfixed.deleted and not actions(preview.text),
    }
    if not holds[outcome]:
        did = f"deleted {sorted(unfixed.deleted)} and left {sorted(unfixed.bereft)} with no object"
        raise Failed("verdict", f"it is `{outcome}`, but with no fix the deploy {did}:\n{unfixed.log[-1200:]}")


def check_preview(expect: Json, preview: Preview) -> None:
    """The preview is what the plan said to expect. With `partial`, the plan has said that more may show."""
    is_partial = expect.get("partial", False)
    if not preview.succeeded:
        errors = [d["message"] for d in json.loads(preview.text).get("diagnostics", []) if d["severity"] == "error"]
        if not is_partial:
            raise Failed("preview", f"it fails: {errors}")
        return
    shown, promised = preview.removed(), set(expect.get("removes", []))
    if missing := promised - shown:
        raise Failed("preview", f"it was to replace or delete {sorted(missing)}")
    if not is_partial and (unannounced := shown - promised - set(expect.get("mayRemove", []))):
        raise Failed("preview", f"it also replaces or deletes {sorted(unannounced)}")


def check_deploy(deploy: Deploy, pending: list[Json]) -> None:
    if not deploy.succeeded:
        raise Failed("deploy", deploy.log[-1500:])
    if pending:
        raise Failed("deploy", f"operations are still pending: {[each['resource']['urn'] for each in pending]}")


def check_objects(before: dict[str, str], after: dict[str, str | None], replaced: set[str], cloud: set[str]) -> None:
    """Each declaration has the object that it had, or a new one if its replace was announced, and none is left over.

    `before` and `after` give the mark of each handle's object.
    """
    if missing := sorted(handle for handle, mark in after.items() if mark is None):
        raise Failed("objects", f"these have no object: {missing}")
    for handle, mark in after.items():
        former_owner = next((other for other, old in before.items() if old == mark), None)
        if former_owner not in (handle, None):
            raise Failed("objects", f"{handle} has the object of {former_owner}")
        if former_owner is None and handle in before and handle not in replaced:
            raise Failed("objects", f"{handle} has lost its object, and has a new one")
    if orphans := cloud - set(after.values()):
        raise Failed("objects", f"{len(orphans)} in the cloud belong to no resource")
