# One object, seen as a delete plus a create. A handle names the same object in v1 and v2.
templates:
  two-stacks: &two-stacks [{stack: prod}, {up: v1}, {stack: dev}, {up: v1}]
  moves: &moves [renamed, reparented, type-changed, project-renamed]
  alias: &alias [{rule: *moves, fix: alias}]
  both: &both [{rule: *moves, fix: alias}, {rule: *moves, fix: state-edit, alternative: true}]
  bucket: &bucket aws:s3/bucket:Bucket
  queue: &queue aws:sqs/queue:Queue
  logs: &logs aws:cloudwatch/logGroup:LogGroup

cases:
  rename:
    prove:
      - {rule: renamed, fix: alias, unchanged: true}
      - {rule: renamed, fix: state-edit, alternative: true, unchanged: true}
  rename-with-input-change: {prove: *alias}
  reparent: {files: [export.json, preview.json], prove: *both}
  component-renamed: {prove: [{rule: renamed, fix: alias, unchanged: true}]}
  component-retyped: {prove: *both}
  # The current release does not find the stack in the old layout of the backend.
  project-renamed:
    release: "3.125"
    env: {PULUMI_DIY_BACKEND_LEGACY_LAYOUT: "true", PULUMI_DIY_BACKEND_NO_LEGACY_WARNING: "true", ORGANIZATION: organization}
    prove:
      - {rule: project-renamed, fix: alias}
      - rule: project-renamed
        fix: rename-stack
        alternative: true
        byHand:
          - {patch: {project: shop}, steps: [{pulumi: [state, upgrade, --yes]}]}
          - {patch: {project: storefront}}
        unchanged: true
  api-version-under-component: {prove: *both}

  hand-over-alias:
    handOver: true
    v1:
      project: shop
      site: {type: acme:web:Site, name: 'the "main" site'}
      assets: {type: *bucket, name: "it's $HOME\\café ${x}", parent: site, in: {bucket: acme-assets}}
    v2: {assets: {name: static, parent: null}}
    prove: *alias

  rename-and-retype:
    v1: {project: shop, assets: {type: *bucket, in: {bucket: acme-assets}}}
    v2: {assets: {name: static, type: aws:s3/bucketV2:BucketV2}}
    prove: *alias

  rename-retype-and-reparent:
    v1: {project: shop, assets: {type: *bucket, in: {bucket: acme-assets}}}
    v2: {site: {type: acme:web:Site}, assets: {name: site-assets, parent: site, type: aws:s3/bucketV2:BucketV2}}
    prove: *alias

  out-of-a-component:
    v1: {project: shop, site: {type: acme:web:Site}, assets: {type: *bucket, parent: site, in: {bucket: acme-assets}}}
    v2: {site: null, assets: {parent: null}}
    prove: [{rule: reparented, fix: alias, leaves: [v1.site]}]

  between-components-in-two-stacks:
    v1:
      project: shop
      site: {type: acme:web:Site}
      store: {type: acme:data:Store}
      index: {type: *logs, parent: site}
      assets: {type: *bucket, parent: site, in: {tags: {purpose: product-images, team: web}}}
    v2: {assets: {parent: store}}
    setup: *two-stacks
    prove: [{rule: reparented, fix: alias, unchanged: true, alsoIn: [prod]}]

  # With no component, so that YAML can declare it.
  between-resources-in-two-stacks:
    sample: true
    v1:
      project: shop
      old: {type: *queue}
      new: {type: aws:sns/topic:Topic}
      assets: {type: *bucket, name: "it's \"${x}\" $$y é😀", parent: old, in: {tags: {purpose: product-images, team: web}}}
      logs: {type: *logs, in: {retentionInDays: 30, tags: {purpose: requests, team: api}}}
    v2: {assets: {parent: new}, logs: {parent: new}}
    setup: *two-stacks
    prove: [{rule: *moves, fix: alias, unchanged: true, alsoIn: [prod]}]

  component-moved-with-its-children:
    v1:
      project: shop
      api: {type: acme:app:Service}
      api-logs: {type: *logs, parent: api, in: {name: /shop/api}}
      jobs: {type: *queue, parent: api, in: {name: shop-jobs}}
    v2: {platform: {type: acme:app:Platform}, api: {parent: platform}}
    prove: *both

  nested-components-renamed:
    v1:
      project: shop
      app: {type: acme:app:App}
      app-api: {type: acme:app:Service, parent: app}
      app-api-logs: {type: *logs, parent: app-api, in: {name: /shop/api}}
      app-api-jobs: {type: *queue, parent: app-api, in: {name: shop-jobs}}
    v2:
      app: {name: store}
      app-api: {name: store-api}
      app-api-logs: {name: store-api-logs}
      app-api-jobs: {name: store-api-jobs}
    prove: [{rule: *moves, fix: alias, unchanged: true}]

  # The engine swaps the parent's name only at the start of a child's.
  children-with-and-without-the-prefix:
    v1:
      project: shop
      api: {type: acme:app:Service}
      prefixed: {type: *logs, name: api-logs, parent: api, in: {name: /shop/api}}
      suffixed: {type: *queue, name: jobs-of-api, parent: api, in: {name: shop-jobs}}
      constant: {type: *bucket, name: assets, parent: api, in: {bucket: acme-assets}}
    v2: {api: {name: web}, prefixed: {name: web-logs}, suffixed: {name: jobs-of-web}}
    prove: [{rule: *moves, fix: alias, unchanged: true}]

  # The child's name starts with its parent's new name by chance, so the inherited alias misses.
  prefix-by-chance:
    v1:
      project: shop
      api: {type: acme:app:Service}
      logs: {type: *logs, name: web-logs, parent: api, in: {name: /shop/api}}
      jobs: {type: *queue, name: api-jobs, parent: api, in: {name: shop-jobs}}
    v2: {api: {name: web, type: acme:app:WebService}, jobs: {name: web-jobs}}
    prove: [{rule: *moves, fix: alias, unchanged: true}]

  parent-retyped-and-child-renamed:
    v1:
      project: shop
      api: {type: acme:app:Service}
      logs: {type: *logs, parent: api, in: {name: /shop/api}}
      jobs: {type: *queue, parent: api, in: {name: shop-jobs}}
    v2: {api: {type: acme:app:WebService}, logs: {name: access-log}}
    prove: [{rule: *moves, fix: alias, unchanged: true}]

  two-names-each-moved-on:
    v1:
      project: shop
      first: {type: *queue, in: {name: orders}}
      second: {type: *queue, in: {name: refunds}}
    v2: {first: {name: orders}, second: {name: refunds}}
    prove: [{rule: renamed, fix: alias, unchanged: true}]

  project-renamed-with-components:
    release: "3.125"
    env: {PULUMI_DIY_BACKEND_LEGACY_LAYOUT: "true", PULUMI_DIY_BACKEND_NO_LEGACY_WARNING: "true"}
    v1:
      project: shop
      west: {type: pulumi:providers:aws, in: {region: us-west-2}}
      app: {type: acme:app:App}
      api: {type: acme:app:Service, parent: app}
      logs: {type: *logs, parent: api, provider: west, in: {name: /shop/api}}
      assets: {type: *bucket, parent: app, in: {bucket: acme-assets}}
    v2: {project: storefront}
    prove: *alias

  hostile-names:
    v1:
      project: shop
      site: {type: acme:web:Site}
      quotes: {type: *queue, parent: site, name: "it's \"${x}\" $$y `z` \\n %s !é’😀", in: {name: one}}
      controls: {type: *queue, parent: site, name: "a\nb\tc\u001b[0m\u202e$(d)'", in: {name: two}}
    v2: {quotes: {name: "--'one' $HOME"}, controls: {name: "two\n"}}
    prove:
      - {rule: renamed, fix: alias, unchanged: true}
      - {rule: renamed, fix: state-edit, alternative: true, unchanged: true}

  # The engine finds the end of a parent's type by the last "::" in its URN.
  parent-names-with-colons:
    v1:
      project: shop
      old: {type: acme:web:Site, name: "eu::site"}
      new: {type: acme:data:Store, name: "eu::store"}
      assets: {type: *bucket, parent: old, in: {bucket: acme-assets}}
      jobs: {type: *queue, parent: old, in: {name: shop-jobs}}
      api: {type: acme:app:Service, name: "eu::api"}
      logs: {type: *logs, name: "eu::api-logs", parent: api, in: {name: /shop/api}}
    v2: {assets: {parent: new}, jobs: {name: work}, api: {name: "eu::web"}, logs: {name: "eu::web-logs"}}
    prove: [{rule: *moves, fix: alias, unchanged: true}]
