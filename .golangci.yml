version: "2"

run:
  allow-serial-runners: true
  build-tags: [soak, man]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    # Imports run one way: each layer may use only those that it lists.
    depguard:
      rules:
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          deny: [{pkg: holdup/, desc: see the diagram in docs/architecture.md}]
          allow:
            - holdup/internal/format
            - holdup/internal/symbol
        graph:
          list-mode: lax
          files: ["**/internal/store/**", "**/internal/graph/**", "**/internal/stage/**", "**/internal/eventqueue/**", "**/internal/memo/**", "!$test"]
          deny: [{pkg: holdup/, desc: see the diagram in docs/architecture.md}]
          allow:
            - holdup/internal/format
            - holdup/internal/model
            - holdup/internal/store
            - holdup/internal/eventqueue
        ingest:
          list-mode: lax
          files: ["**/internal/ingest/**", "**/internal/assemble/**", "!$test"]
          deny: [{pkg: holdup/, desc: see the diagram in docs/architecture.md}]
          allow:
            - holdup/internal/format
            - holdup/internal/symbol
            - holdup/internal/human
            - holdup/internal/model
            - holdup/internal/store
            - holdup/internal/ingest
        link:
          list-mode: lax
          files: ["**/internal/link/**", "!$test"]
          deny: [{pkg: holdup/, desc: see the diagram in docs/architecture.md}]
          allow:
            - holdup/internal/format
            - holdup/internal/model
            - holdup/internal/store
            - holdup/internal/graph
            - holdup/internal/stage
            - holdup/internal/eventqueue
            - holdup/internal/memo
            - holdup/internal/progress
            - holdup/internal/clockfit
            - holdup/internal/link
        analysis:
          list-mode: lax
          files: ["**/internal/analysis/**", "!$test"]
          deny: [{pkg: holdup/, desc: see the diagram in docs/architecture.md}]
          allow:
            - holdup/internal/format
            - holdup/internal/symbol
            - holdup/internal/model
            - holdup/internal/store
            - holdup/internal/graph
            - holdup/internal/stage
            - holdup/internal/eventqueue
            - holdup/internal/memo
            - holdup/internal/progress
            - holdup/internal/ingest
            - holdup/internal/index
            - holdup/internal/analysis
        record:
          files: ["**/internal/record/**", "!$test"]
          deny:
            - {pkg: holdup/internal/report, desc: the recorder analyses nothing itself}
            - {pkg: holdup/internal/analysis, desc: the recorder analyses nothing itself}
            - {pkg: holdup/internal/index, desc: the recorder analyses nothing itself}
            - {pkg: holdup/internal/view, desc: the recorder analyses nothing itself}
            - {pkg: holdup/internal/export, desc: the recorder analyses nothing itself}
    gocritic:
      disabled-checks: [mapKey] # Tests key their tables by input as users type it, stray spaces too.
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
