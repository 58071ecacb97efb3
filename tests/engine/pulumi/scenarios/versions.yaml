# Types and provider versions.
cases:
  delete-after-provider-downgrade:
    story: Older code on azure-native 2.x no longer has a DNS record that 3.x made. The explicit provider moves to 2.x first, and is then asked to delete a type that it lacks.
    v1:
      project: edge
      versions: {azure-native: 3.8.0}
      hub: {type: pulumi:providers:azure-native, in: {subscriptionId: 00000000-1111-2222-3333-444444444444}}
      record: &record
        type: azure-native:dns:RecordSet
        provider: hub
        in: {resourceGroupName: hub-rg, zoneName: example.org, recordType: TXT, relativeRecordSetName: www, ttl: 60}
    v2: {versions: {azure-native: 2.89.1}, record: null}
    otherForms: [error.log]
    fails: Resource type azure-native:dns:RecordSet not found
    fixes: [{what: delete it with 3.x, patch: {versions: {azure-native: 3.8.0}}, leaves: [v1.record]}]
    must:
      - {rule: type-not-in-provider, resources: [v1.record], fix: upgrade-provider}
      - {rule: provider-downgrade, resources: []}
    mustNot: [provider-major-upgrade, wrong-provider]

  stay-on-older-provider:
    story: A failed downgrade left a 3.x type under a 2.x provider entry, and the team wants to stay on 2.x.
    v1:
      project: edge
      versions: {azure-native: 3.8.0}
      hub: {type: pulumi:providers:azure-native, in: {subscriptionId: 00000000-1111-2222-3333-444444444444}}
      record: *record
    v2: {versions: {azure-native: 2.89.1}, record: {type: azure-native:network:RecordSet}}
    setup: [{up: v1}, {up: v2, fails: cannot create already existing}]
    files: [export.json, error.log]
    confirm: refresh
    fails: Resource type azure-native:dns:RecordSet not found
    fixes:
      - what: the 2.x type with an alias to the 3.x type, then refresh
        patch: {record: {aliases: [{type: "azure-native:dns:RecordSet"}]}}
        after: [{pulumi: [refresh, --yes, --skip-preview]}]
    must: [{rule: type-not-in-provider, resources: [v1.record], fix: alias}]
    mustNot: [broken-state, known-bug]
