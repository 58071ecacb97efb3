# Two addresses come to stand for one object: through an import, a list that slides, or a move that only a log shows.
types:
  gcp:projects/iAMMember:IAMMember: {id: "{project}/{role}/{member}", global: true, replace: [project, role, member]}

templates:
  member: &member {type: gcp:projects/iAMMember:IAMMember}
  ada: &ada {project: acme-dev, role: roles/viewer, member: "group:ops@example.com"}
  bob: &bob {project: acme-dev, role: roles/viewer, member: "group:dev@example.com"}
  eve: &eve {project: acme-dev, role: roles/viewer, member: "group:audit@example.com"}

cases:
  imported-beside-its-old-entry:
    story: A topic was renamed, and given the import option in place of an alias. The run imports it, then deletes it under its old name.
    v1: {project: shop, events: {type: aws:sns/topic:Topic, in: {name: events}}}
    v2: {events: {name: shop-events, import: "arn:aws:sns:us-east-1:123456789012:events"}}
    loses: [v2.events]
    otherForms: [events.jsonl, preview.txt]
    must: [{rule: shared-physical-id, resources: [v1.events, v2.events], fix: alias}]
    mustNot: [already-exists]

  import-does-not-match:
    story: The import option names a log group whose retention differs from the code. The preview only warns, and the update fails.
    v1: {project: shop, jobs: {type: aws:sqs/queue:Queue}, logs: {type: aws:cloudwatch/logGroup:LogGroup, in: {name: /shop/api, retentionInDays: 7}}}
    v2: {logs: null}
    v3: {logs: {type: aws:cloudwatch/logGroup:LogGroup, import: /shop/api, in: {name: /shop/api, retentionInDays: 30}}}
    setup: [{stack: old}, {up: v1}, {stack: dev}, {up: v2}]
    current: v3
    fails: inputs to import do not match
    otherForms: [events.jsonl, preview.txt]
    must: [{rule: import-mismatch, resources: [v3.logs]}]
    mustNot: [run-failed]

  members-slide-down:
    story: Grants are named by their place in a list, and one was put in front. The replace of the first then deletes the grant that the second took over.
    v1: {project: shop, grant0: {<<: *member, in: *ada}, grant1: {<<: *member, in: *bob}}
    v2: {grant0: {in: *eve}, grant1: {in: *ada}, grant2: {<<: *member, in: *bob}}
    loses: [v2.grant1, v2.grant2]
    must: [{rule: shared-physical-id, resources: [v2.grant0, v2.grant1, v2.grant2]}]

  members-slide-up:
    story: The first of two grants left the list. The second is taken over under the first one's name, then deleted. An alias cannot help, as that name is in use.
    v1: {project: shop, grant0: {<<: *member, in: *ada}, grant1: {<<: *member, in: *bob}}
    v2: {grant0: {in: *bob}, grant1: null}
    loses: [v2.grant0]
    must: [{rule: shared-physical-id, resources: [v1.grant1, v2.grant0], fix: revert-input}]

  moved-and-only-a-log:
    story: A table with a fixed name was moved into a component, and the update failed on that name. Its log shows no parents.
    v1: {project: shop, carts: {type: aws:dynamodb/table:Table, in: {name: carts, hashKey: id}}}
    v2: {app: {type: acme:app:App}, carts: {parent: app}}
    otherForms: [error.log]
    fails: Table already exists
    must: [{rule: reparented, resources: [v1.carts, v2.carts], fix: alias}]
    mustNot: [already-exists]
