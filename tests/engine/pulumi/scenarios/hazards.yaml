# Runs that look fine in a preview and then fail or destroy something, and their near misses.
types:
  aws:s3/bucketPolicy:BucketPolicy: {id: "{bucket}", global: true, replace: [bucket]}
  aws:s3/bucketOwnershipControls:BucketOwnershipControls: {id: "{bucket}", global: true, replace: [bucket]}
  aws:cloudwatch/metricAlarm:MetricAlarm:
    name: name
    id: "{name}"
    outputs: {arn: "arn:aws:cloudwatch:{region}:{account}:alarm:{name}"}
  aws:route53/record:Record:
    id: "{zoneId}_{name}_{type}"
    global: true
    replace: [name, zoneId]
    exists: "creating Route 53 Record: InvalidChangeBatch: [Tried to create resource record set [name='{name}.', type='{type}'] but it already exists]"
  aws:kinesis/stream:Stream:
    name: name
    id: "arn:aws:kinesis:{region}:{account}:stream/{name}"
    replace: [encryptionType]
    outputs: {arn: "{id}"}
    exists: "creating Kinesis Stream ({name}): ResourceInUseException: Stream {name} under account {account} already exists."
  gcp:sql/databaseInstance:DatabaseInstance:
    name: name
    id: "{name}"
    replace: [region]
    defaults: {deletionProtection: true}
    outputs: {project: "{project}"}
    deleteFails:
      ifState: '"deletionProtection": true'
      unlessConfig: never
      error: Error, failed to delete instance because deletion_protection is set to true. Set it to false to proceed with instance deletion
  gcp:spanner/database:Database:
    name: name
    id: "{instance}/{name}"
    replace: [instance, databaseDialect]
  azure:network/routeTable:RouteTable:
    name: name
    id: "{group}/providers/Microsoft.Network/routeTables/{name}"
    inline:
      property: routes
      kind: azure:network/route:Route
      link: {routeTableName: "{name}"}
      item: {name: "{name}", addressPrefix: "{addressPrefix}", nextHopType: "{nextHopType}"}
  azure:network/route:Route:
    name: name
    id: "{group}/providers/Microsoft.Network/routeTables/{routeTableName}/routes/{name}"
    replace: [routeTableName]

cases:
  policy-renamed-over-itself:
    story: A bucket policy was given a new logical name. The new entry writes the policy over the old one, and the delete that follows removes it.
    v1: &policy
      project: site
      policy: {type: aws:s3/bucketPolicy:BucketPolicy, in: {bucket: site-assets, policy: {$json: {Statement: [{Effect: Allow, Action: "s3:GetObject"}]}}}}
      ownership: {type: aws:s3/bucketOwnershipControls:BucketOwnershipControls, in: {bucket: site-assets, rule: {objectOwnership: BucketOwnerEnforced}}}
    v2: {policy: {name: public-read}}
    otherForms: [up.jsonl]
    loses: [v2.policy]
    fixes: [{what: alias to the old name, patch: {policy: {aliases: [{name: policy}]}}}]
    must: [{rule: shared-physical-id, resources: [v1.policy, v2.policy], fix: alias}]
    mustNot: [name-collision, already-exists]

  equal-ids-different-objects:
    story: A bucket's ownership controls are removed. Its policy has the same id, the bucket's name, but is another object and stays.
    v1: *policy
    v2: {ownership: null}
    mustNot: [shared-physical-id, data-loss, delete-in-use]

  alarm-replaced-over-itself:
    story: An alarm with a fixed name is replaced through replaceOnChanges. The create overwrites the alarm, and deleting the old copy removes it.
    v1:
      project: ops
      errors: {type: aws:cloudwatch/metricAlarm:MetricAlarm, replaceOnChanges: [threshold], in: {name: api-errors, metricName: Errors, threshold: 5}}
    v2: {errors: {in: {threshold: 10}}}
    loses: [v2.errors]
    fixes: [{what: deleteBeforeReplace, patch: {errors: {deleteBeforeReplace: true}}, leaves: [v2.errors]}]
    must: [{rule: shared-physical-id, resources: [v2.errors], fix: delete-before-replace}]
    mustNot: [name-collision, already-exists]

  record-owned-under-old-name:
    story: A Route 53 record was given a new logical name, and its create failed as a duplicate. The state owns the record under the old name, so importing it would be wrong.
    v1:
      project: edge
      www: {type: aws:route53/record:Record, in: {zoneId: Z0123456789, name: www.example.com, type: A, ttl: 300, records: [192.0.2.10]}}
    v2: {www: {name: website}}
    files: [export.json, preview.json, error.log]
    fails: but it already exists
    fixes: [{what: alias to the old name, patch: {www: {aliases: [{name: www}]}}}]
    must: [{rule: name-collision, resources: [v2.www, v1.www], fix: alias}]
    mustNot: [already-exists, shared-physical-id]

  database-guarded-by-default:
    story: A Cloud SQL instance was removed from the program. The provider's deletion protection is on by default, so the delete fails.
    v1: {project: shop, orders: {type: gcp:sql/databaseInstance:DatabaseInstance, in: {databaseVersion: POSTGRES_16, region: europe-west1}}}
    v2: {orders: null}
    v3: {orders: {type: gcp:sql/databaseInstance:DatabaseInstance, in: {databaseVersion: POSTGRES_16, region: europe-west1, deletionProtection: false}}}
    otherForms: [error.log]
    fails: deletion_protection is set to true
    fixes: [{what: turn the guard off in an update of its own, before: [{up: v3}], leaves: [v1.orders]}]
    must:
      - {rule: deletion-guard, resources: [v1.orders], paths: [deletionProtection], fix: disable-deletion-guard}
      - {rule: data-loss, resources: [v1.orders], fix: backup-first}
    mustNot: [protected-delete]

  protected-replace:
    story: The dialect of a protected Spanner database changed, which needs a replace, so the preview ends in an error.
    v1: {project: shop, ledger: {type: gcp:spanner/database:Database, protect: true, in: {instance: main, databaseDialect: GOOGLE_STANDARD_SQL}}}
    v2: {ledger: {in: {databaseDialect: POSTGRESQL}}}
    previewFails: true
    otherForms: [error.log]
    fails: marked for protection
    fixes: [{what: the old dialect again, patch: {ledger: {in: {databaseDialect: GOOGLE_STANDARD_SQL}}}}]
    must: [{rule: protected-delete, resources: [v2.ledger], fix: revert-input}]
    mustNot: [deletion-guard, name-collision]

  deleted-and-never-recreated:
    story: A stream with a fixed name was deleted first, and creating its replacement failed. The state still lists it, but it is gone. The user drops only the export.
    v1: {project: shop, clicks: {type: aws:kinesis/stream:Stream, in: {name: clicks, shardCount: 1, encryptionType: NONE}}}
    v2: {clicks: {in: {encryptionType: KMS}}}
    setup:
      - up: v1
      - faults: [{op: create, at: v2.clicks, error: "creating Kinesis Stream (clicks): LimitExceededException: too many shards"}]
      - {up: v2, fails: LimitExceededException}
      - faults: []
    files: [export.json]
    otherForms: [preview.json]
    must: [{rule: pending-replacement, resources: [v2.clicks]}]
    mustNot: [broken-state, pending-delete, data-loss]

  inline-route-conflict:
    story: A route table lists one route inline while another is a standalone resource. A tag changed, and the update also removes the standalone route, though the preview shows only the tag.
    v1:
      project: network
      table: {type: azure:network/routeTable:RouteTable, in: {resourceGroupName: net-rg, location: westeurope, routes: [{name: internet, addressPrefix: 0.0.0.0/0, nextHopType: Internet}]}}
      office: {type: azure:network/route:Route, in: {name: office, resourceGroupName: net-rg, routeTableName: $(table.name), addressPrefix: 10.8.0.0/16, nextHopType: VirtualNetworkGateway}}
    v2: {table: {in: {tags: {team: network}}}}
    loses: [v1.office]
    fixes: [{what: no inline list, patch: {table: {in: {routes: null}}}}]
    must: [{rule: inline-child-conflict, resources: [v1.table, v1.office], paths: [routes], fix: remove-inline}]
    mustNot: [harmless-drift, real-drift]

  deleted-and-then-reverted:
    story: A stream was deleted first and its create failed. The user put the old value back, which does not bring the stream back.
    v1: {project: shop, clicks: {type: aws:kinesis/stream:Stream, in: {name: clicks, shardCount: 1, encryptionType: NONE}}}
    v2: {clicks: {in: {encryptionType: KMS}}}
    setup:
      - up: v1
      - faults: [{op: create, at: v2.clicks, error: "creating Kinesis Stream (clicks): LimitExceededException: too many shards"}]
      - {up: v2, fails: LimitExceededException}
      - faults: []
    current: v1
    loses: [v1.clicks]
    must: [{rule: pending-replacement, resources: [v1.clicks]}]
