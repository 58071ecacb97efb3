# Replaces that can be avoided, or made to work.
templates:
  unchanged: &revert [{rule: forced-replace, fix: revert-input, unchanged: true}]

cases:
  replace-cascade:
    prove:
      - {rule: forced-replace, fix: revert-input, unchanged: true}
      - {rule: forced-replace, fix: ignore-changes, alternative: true, unchanged: true}
  database-replaced:
    prove: [{rule: forced-replace, fix: revert-input}]
  order-only-replace:
    prove: [{rule: cosmetic-replace, fix: revert-input, unchanged: true}]
  case-only-replace:
    prove:
      - {rule: cosmetic-replace, fix: revert-input, unchanged: true}
      - {rule: cosmetic-replace, fix: ignore-changes, alternative: true, unchanged: true}
  provider-region-change: {prove: *revert}

  added-input:
    v1: {project: shop, jobs: {type: aws:ec2/subnet:Subnet, in: {vpcId: vpc-1, cidrBlock: 10.0.1.0/24}}}
    v2: {jobs: {in: {availabilityZone: us-east-1b}}}
    prove: *revert

  nested-input-with-hostile-text:
    v1:
      project: cluster
      settings:
        type: kubernetes:core/v1:ConfigMap
        in: {metadata: {namespace: shop}, data: {app.conf: "a = \"${HOME}\" \\ $$\n\té\u202e😀\n", mode: live}}
    v2: {settings: {in: {data: {app.conf: other}}}}
    prove:
      - {rule: forced-replace, fix: revert-input, unchanged: true}
      - {rule: forced-replace, fix: ignore-changes, alternative: true, unchanged: true}

  default-to-explicit-provider:
    prove: [{rule: provider-changed, fix: keep-provider, byHand: [{patch: {images: {provider: null}}}]}]

  default-provider-region-changed:
    v1: {project: shop, logs: {type: aws:cloudwatch/logGroup:LogGroup, in: {name: /shop/api}}}
    v2: {config: {"aws:region": eu-west-1}}
    prove: [{rule: provider-changed, fix: keep-provider, unchanged: true}]

  import-option-names-another-object:
    v1:
      project: shop
      logs: {type: aws:cloudwatch/logGroup:LogGroup, in: {name: /shop/api}}
      spare: {type: aws:cloudwatch/logGroup:LogGroup, retainOnDelete: true, in: {name: /shop/spare}}
    v2: {spare: null}
    v3: {logs: {import: /shop/spare, in: {name: /shop/spare}}}
    setup: [{up: v1}, {up: v2}]
    current: v3
    prove:
      - rule: import-mismatch
        fix: remove-import-option
        byHand: [{patch: {logs: {import: null, in: {name: /shop/api}}}}]
        unchanged: true

  removed-but-wanted:
    v1:
      project: shop
      site: {type: acme:web:Site}
      jobs: {type: aws:sqs/queue:Queue, parent: site, name: "it's \"$x\" `y`\n%s’", in: {name: shop-jobs}}
    v2: {jobs: null}
    prove: [{rule: removed, fix: retain-on-delete, alternative: true, powershell: true, unchanged: true}]
