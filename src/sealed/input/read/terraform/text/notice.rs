//! The fixed sentences that the engine prints around a plan.

use crate::sealed::model::Engine;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notice {
    /// Of `init`, which comes before a run.
    Initialising,
    /// The list of changes follows.
    Opening,
    /// The plan stopped at an error, which goes to standard error.
    PlanFailed,
    Deferring,
    RefreshOnly,
    /// What follows a summary of nothing, and shows that the engine printed it.
    Explanation,
    /// The summary of a plan that changes only outputs.
    OnlyOutputs,
    /// No later command can apply this plan.
    NotSaved,
    /// The objects were refreshed for `import`, which plans nothing.
    Imported,
}

/// How each begins, without the name of the engine.
const OPENINGS: [(&str, Notice); 23] = [
    ("Initializing the backend", Notice::Initialising),
    ("Initializing modules", Notice::Initialising),
    ("Initializing provider plugins", Notice::Initialising),
    ("used the selected providers", Notice::Opening),
    ("will perform the following actions", Notice::Opening),
    ("An execution plan has been generated", Notice::Opening),
    ("planned the following actions, but then", Notice::PlanFailed),
    ("Planning failed. ", Notice::PlanFailed),
    ("Note: This is a partial plan", Notice::Deferring),
    ("No current changes. This plan requires", Notice::Deferring),
    ("This is a refresh-only plan", Notice::RefreshOnly),
    ("No changes. Your infrastructure still matches", Notice::RefreshOnly),
    ("has compared your real infrastructure", Notice::Explanation),
    ("Your configuration already matches the changes", Notice::Explanation),
    ("Either you have not created any objects", Notice::Explanation),
    ("This means that Terraform did not detect", Notice::Explanation),
    ("Releasing state lock. ", Notice::Explanation),
    ("Acquiring state lock. ", Notice::Explanation),
    ("Saved the plan to: ", Notice::Explanation),
    ("Outputs:", Notice::Explanation),
    ("You can apply this plan to save these new output values", Notice::OnlyOutputs),
    ("Note: You didn't use the -out option", Notice::NotSaved),
    ("Import successful!", Notice::Imported),
];

impl Notice {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let words = split_engine(line).map_or(line, |(_, rest)| rest);
        OPENINGS.iter().find(|(opening, _)| words.starts_with(opening)).map(|&(_, notice)| notice)
    }

    /// Whether it can be the first line of the engine's output.
    pub(super) fn can_come_first(self) -> bool {
        matches!(self, Self::Initialising | Self::Opening | Self::PlanFailed | Self::Deferring)
    }
}

/// A line such as "OpenTofu will perform the following actions:" or "Terraform v1.9.0".
pub(super) fn split_engine(line: &str) -> Option<(Engine, &str)> {
    match line.split_once(' ')? {
        ("Terraform", rest) => Some((Engine::Terraform, rest)),
        ("OpenTofu", rest) => Some((Engine::OpenTofu, rest)),
        _ => None,
    }
}
