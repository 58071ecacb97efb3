use super::hazard::{ask_for_files, errors_of};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{credentials, may_use_stored, storing_providers};
use crate::catalog::ErrorKind;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Failure, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let failures = errors_of(facts, &[ErrorKind::Credentials]).map(|(failure, _)| failure);
    let mut failures = failures.filter(|failure| may_use_stored(facts, failure));
    failures.find_map(|failure| report(facts, failure)).into_iter().collect()
}

fn report(facts: &Facts<'_>, failure: &Failure) -> Option<Finding> {
    let stored = storing_providers(facts, failure);
    let is_known_refresh = facts.stack.refresh.is_some() || failure.message.to_ascii_lowercase().contains("refresh");
    let (confidence, reason) = match stored.is_empty() {
        false => (Confidence::Likely, "the cloud rejected a credential, and the provider's entry stores one"),
        true if facts.stack.state.is_none() && (is_known_refresh || facts.stack.run.is_none()) => {
            (Confidence::Possible, "only the export can show whether the state stores a credential")
        }
        true => return None,
    };
    let paths: Vec<_> = stored.iter().take(1).flat_map(|provider| credentials(provider)).collect();
    let update = Fix::new(FixKind::UpdateWithoutRefresh, Risk::Care, "Store the current credentials with one update")
        .steps([Command::Preview, Command::Update])
        .caution("This also deploys whatever else has changed in the program.")
        .expect("Refresh and destroy work again.");
    let rerun =
        Fix::new(FixKind::RefreshRunProgram, Risk::Care, "Refresh with the credentials that the program has now")
            .step(Command::RefreshRunProgram)
            .caution("For a destroy, use `pulumi destroy --run-program`.");
    let finding = Finding::new(Severity::Error, "the cloud rejected the provider's credentials")
        .because(if stored.is_empty() { "the ones stored in the state may have expired" } else { "the ones stored in the state have probably expired" })
        .confidence(confidence, reason)
        .outcome(Outcome::Fails)
        .about_failure(failure)
        .about(stored.iter().filter(|provider| Some(&provider.address) != failure.resource.as_ref()).map(|provider| provider.quote()))
        .paths(&paths)
        .why("Refresh and destroy do not run the program. They start each provider with the settings from the last update.")
        .why(stored.first().map(|provider| say!("The entry of {} stores {}.", provider.quote(), list(&paths))))
        .why("Credentials from environment variables are not stored, and so never go stale in this way.")
        .fixes([rerun, update]);
    Some(
        finding.fix(
            stored.is_empty().then(|| ask_for_files(facts, "Check whether the state stores a credential")).flatten(),
        ),
    )
}
