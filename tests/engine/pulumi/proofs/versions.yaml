# Providers at the wrong release. A command that installs an SDK sets the stand-in's version instead.
templates:
  refresh: &refresh [{pulumi: [refresh, --yes, --skip-preview]}]

cases:
  refresh-unknown-type:
    prove:
      - {rule: type-not-in-provider, fix: update-without-refresh, alternative: true, after: *refresh}
      - {rule: type-not-in-provider, fix: state-edit, alternative: true, after: *refresh}

  provider-downgrade:
    harmless: true
    prove: [{rule: provider-downgrade, fix: pin-provider}]

  delete-after-provider-downgrade:
    prove: [{rule: type-not-in-provider, fix: upgrade-provider, leaves: [v1.record]}]

  stay-on-older-provider:
    prove: [{rule: type-not-in-provider, fix: alias, alternative: true, after: *refresh}]

  type-dropped-by-an-upgrade:
    v1:
      project: research
      versions: {azure-native: 2.89.1}
      record:
        type: azure-native:network:RecordSet
        in: {resourceGroupName: hub-rg, zoneName: example.org, recordType: A, relativeRecordSetName: www}
    v2: {versions: {azure-native: 3.8.0}}
    previewFails: true
    fails: not found
    prove: [{rule: type-not-in-provider, fix: pin-provider, alternative: true}]
