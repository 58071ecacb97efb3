# Trouble in the state itself, and drift.
templates:
  network: &network
    project: network
    app: {type: acme:net:Network}
    vpc: {type: aws:ec2/vpc:Vpc, parent: app, in: {cidrBlock: 10.0.0.0/16}}
    private: {type: aws:ec2/subnet:Subnet, parent: app, in: {vpcId: $(vpc.id), cidrBlock: 10.0.1.0/24}}
    token: {type: aws:ssm/parameter:Parameter, in: {type: SecureString, value: {$secret: fake-token-8}}}
  repaired: &repaired [{rule: broken-state, fix: state-edit, unchanged: true}]

cases:
  # The VPC's entry is lost, so it is created again and its subnet follows.
  broken-state:
    prove: [{rule: broken-state, fix: state-edit, leaves: [v1.private]}]

  entries-out-of-order:
    v1: *network
    setup: [{up: v1}, {edit: last, at: v1.vpc}, {edit: last, at: v1.app}]
    files: [export.json]
    fails: snapshot integrity
    prove: *repaired

  component-cut-from-a-checkpoint:
    v1: *network
    setup: [{up: v1}, {edit: cut, at: v1.app}]
    files: [checkpoint.json]
    fails: snapshot integrity
    prove: [{rule: broken-state, fix: state-edit}]

  entry-repeated:
    v1: *network
    setup: [{up: v1}, {edit: duplicate, at: v1.vpc}]
    files: [export.json]
    fails: snapshot integrity
    prove: *repaired

  manifest-edited:
    v1: *network
    setup: [{up: v1}, {edit: magic, at: v1.vpc}]
    files: [export.json]
    fails: magic cookie
    prove: *repaired

  pending-operations:
    harmless: true
    prove: [{rule: pending-operations, fix: clear-pending}]
  pending-delete:
    harmless: true
    prove: [{rule: pending-delete, fix: clear-pending, deletes: 1, unchanged: true}]
  deleted-and-never-recreated:
    prove: [{rule: pending-replacement, fix: clear-pending, unchanged: true}]

  real-drift:
    harmless: true
    prove:
      - {rule: real-drift, fix: revert-input, unchanged: true}
      - {rule: real-drift, fix: ignore-changes, alternative: true, unchanged: true}
