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
    sample: true
    prove: [{rule: cosmetic-replace, fix: revert-input, unchanged: true}]
  case-only-replace:
    prove:
      - {rule: cosmetic-replace, fix: revert-input, unchanged: true}
      - {rule: cosmetic-replace, fix: ignore-changes, alternative: true, unchanged: true}
  provider-region-change: {prove: *revert}

  # The preview cannot know the updated subnet's outputs, and so expects the worst of the instance.
  unknown-until-an-update:
    sample: true
    v1:
      project: network
      subnet: {type: aws:ec2/subnet:Subnet, in: {vpcId: vpc-1, cidrBlock: 10.0.1.0/24, availabilityZone: us-east-1a}}
      bastion: {type: aws:ec2/instance:Instance, in: {ami: ami-1, availabilityZone: $(subnet.availabilityZone)}}
    v2: {subnet: {in: {mapPublicIpOnLaunch: true}}}
    types: {aws:ec2/subnet:Subnet: {unknownInUpdates: [availabilityZone]}}
    prove: [{rule: unknown-replace, fix: recheck-files, unchanged: true}]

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

  # The current release replaces nothing for a provider with equal settings.
  default-to-explicit-provider:
    release: "3.125"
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

  removed-with-a-dependent-but-wanted:
    v1:
      project: network
      vpc: {type: aws:ec2/vpc:Vpc, in: {cidrBlock: 10.0.0.0/16}}
      private: {type: aws:ec2/subnet:Subnet, in: {vpcId: $(vpc.id), cidrBlock: 10.0.1.0/24}}
      jobs: {type: aws:sqs/queue:Queue}
    v2: {vpc: null, private: null}
    prove: [{rule: removed, about: vpc, fix: retain-on-delete, alternative: true, unchanged: true}]

  removed-but-wanted:
    v1:
      project: shop
      site: {type: acme:web:Site}
      jobs: {type: aws:sqs/queue:Queue, parent: site, name: "it's \"$x\" `y`\n%s’", in: {name: shop-jobs}}
    v2: {jobs: null}
    prove: [{rule: removed, fix: retain-on-delete, alternative: true, powershell: true, unchanged: true}]
