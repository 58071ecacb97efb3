# Runs that fail or destroy something.
templates:
  logs: &logs {type: aws:cloudwatch/logGroup:LogGroup, in: {name: /shop/api}}
  # Leaves an object in the cloud that the stack dev does not own.
  elsewhere: &elsewhere [{stack: old}, {up: v1}, {stack: dev}, {up: v2}]

cases:
  dns-record-replace-collides:
    prove:
      - {rule: name-collision, fix: delete-before-replace, leaves: [v2.api]}
      - rule: name-collision
        fix: rename-physical
        alternative: true
        byHand: [{patch: {api: {in: {name: api2.example.com.}}}}]
        leaves: [v2.api]
  replace-on-changes:
    prove: [{rule: name-collision, fix: delete-before-replace, leaves: [v2.deployer]}]
  record-owned-under-old-name:
    prove: [{rule: name-collision, fix: alias, unchanged: true}]

  dns-record-exists-outside-state:
    v3: {api: {type: gcp:dns/recordSet:RecordSet, in: {managedZone: public, name: api.example.com., type: A, ttl: 60, rrdatas: [192.0.2.10]}}}
    prove: [{rule: already-exists, fix: import}]

  exists-under-a-component-and-provider:
    v1: {project: shop, jobs: {type: aws:sqs/queue:Queue}, west: {type: pulumi:providers:aws, in: {region: us-west-2}}, app: {type: acme:app:App}, logs: &placed {<<: *logs, name: -it's, parent: app, provider: west}}
    v2: {logs: null}
    v3: {logs: *placed}
    setup: *elsewhere
    current: v3
    files: [export.json, preview.json, error.log]
    fails: ResourceAlreadyExistsException
    prove: [{rule: already-exists, fix: import, powershell: true}]

  exists-under-a-new-component:
    v1: {project: shop, jobs: {type: aws:sqs/queue:Queue}, logs: *logs}
    v2: {logs: null}
    v3: {app: {type: acme:app:App}, logs: {<<: *logs, parent: app}}
    setup: *elsewhere
    current: v3
    files: [export.json, preview.json, error.log]
    fails: ResourceAlreadyExistsException
    prove: [{rule: already-exists, fix: import}]

  shared-physical-id:
    prove: [{rule: shared-physical-id, fix: state-edit, unchanged: true}]
  policy-renamed-over-itself:
    prove: [{rule: shared-physical-id, fix: alias, unchanged: true}]
  alarm-replaced-over-itself:
    prove: [{rule: shared-physical-id, fix: delete-before-replace, leaves: [v2.errors]}]

  protected-delete:
    prove:
      - {rule: protected-delete, fix: unprotect, alternative: true, leaves: [v1.carts], powershell: true}
      - {rule: protected-delete, fix: retain-on-delete, alternative: true, unchanged: true}
  hand-over-command:
    handOver: true
    v1:
      project: shop
      carts: {type: aws:sqs/queue:Queue, name: "it's $HOME\\café \"x\"", protect: true}
      events: {type: aws:sns/topic:Topic}
    v2: {carts: null}
    previewFails: true
    fails: cannot be deleted
    prove: [{rule: protected-delete, fix: unprotect, alternative: true, leaves: [v1.carts], powershell: true}]
  protected-replace:
    prove:
      - {rule: protected-delete, fix: revert-input, unchanged: true}
      - {rule: protected-delete, fix: unprotect, alternative: true, leaves: [v2.ledger]}

  database-guarded-by-default:
    prove:
      - rule: deletion-guard
        fix: disable-deletion-guard
        alternative: true
        byHand:
          - patch: {orders: {type: gcp:sql/databaseInstance:DatabaseInstance, in: {databaseVersion: POSTGRES_16, region: europe-west1}}}
          - patch: {orders: null}
        leaves: [v1.orders]

  nested-template-delete:
    prove: [{rule: nested-template-delete, fix: provider-setting, leaves: [v1.alerts]}]

  group-deleted-first-while-in-use:
    from: delete-before-replace-dependents
    sample: true
    prove:
      - rule: delete-in-use
        fix: create-before-destroy
        alternative: true
        byHand: [{patch: {web: {in: {name: web-2}}}}]
        leaves: [v2.web, v2.https]

  group-removed-while-in-use:
    v1:
      project: network
      web: &group {type: aws:ec2/securityGroup:SecurityGroup, in: {name: web, vpcId: vpc-0123456789abcdef0}}
      server: {type: aws:ec2/instance:Instance, in: {ami: ami-0123456789abcdef0, vpcSecurityGroupIds: [$(web.id)]}}
    v2: {web: {in: {description: public HTTPS}}}
    prove:
      - rule: delete-in-use
        fix: detach-dependent
        alternative: true
        byHand:
          - patch: {web: {in: {description: null}}, server: {in: {vpcSecurityGroupIds: []}}}
          - patch: {web: {in: {description: public HTTPS}}}
        leaves: [v2.web]

  inline-subnet-conflict:
    prove:
      - {rule: inline-child-conflict, fix: remove-inline}
      - {rule: inline-child-conflict, fix: ignore-changes, alternative: true}
  inline-route-conflict:
    prove:
      - {rule: inline-child-conflict, fix: remove-inline}
      - {rule: inline-child-conflict, fix: ignore-changes, alternative: true}
  imported-beside-its-old-entry:
    prove: [{rule: shared-physical-id, fix: alias, unchanged: true}]
  # The current release does not delete the new object again.
  deleted-and-then-reverted:
    release: "3.125"
    prove: [{rule: pending-replacement, fix: delete-before-replace, leaves: [v1.clicks], deletes: 0}]
