"""Records one log that previews three stacks, and each stack's own part of it: `run units FOLDER`."""

import sys
import tempfile
from pathlib import Path

import yaml

from lab.cloud import merge
from lab.engine import HOME, Lab
from lab.scenario import UP, Scenario

PROGRAM = """
project: shop
jobs: {type: aws:sqs/queue:Queue, in: {visibilityTimeoutSeconds: 30}}
carts: {type: aws:dynamodb/table:Table, in: {hashKey: id}}
"""
CHANGES = {
    "dev": "{}",
    "prod": "carts: {in: {hashKey: cartId}}",
    "staging": "jobs: {in: {visibilityTimeoutSeconds: 60}}",
}


def main() -> None:
    out = Path(sys.argv[1])
    (out / "alone").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="pulumi-lab-") as root:
        lab = Lab(Path(root), yaml.safe_load((HOME / "catalog.yaml").read_text()))
        program = yaml.safe_load(PROGRAM)
        scenario = Scenario(lab, {"v1": program})
        log = ""
        for stack, change in CHANGES.items():
            lab.stack = stack
            lab.use(program)
            lab.check(*UP)
            lab.use(merge(program, yaml.safe_load(change)))
            printed = scenario.neutral(lab.check("preview"))
            (out / "alone" / f"{stack}.txt").write_text(printed)
            log += printed
        (out / "run.log").write_text(log)


if __name__ == "__main__":
    main()
