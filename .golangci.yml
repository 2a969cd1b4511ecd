version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        # Data flows one way, as docs/architecture.md draws it.
        puzzle:
          files: ["${config-path}/puzzle/**", "!$test"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/internal/suite
            - pkg: github.com/boardbench/boardbench/internal/gate
            - pkg: github.com/boardbench/boardbench/internal/practice
            - pkg: github.com/boardbench/boardbench/internal/report
            - pkg: github.com/boardbench/boardbench/internal/benchfile
            - pkg: golang.org/x/perf
            - pkg: github.com/loov/hrtime
            - pkg: github.com/boardbench/boardbench/impl
            - pkg: github.com/boardbench/boardbench/workload
            - pkg: github.com/boardbench/boardbench/internal/cases
        # Solvers and cases know nothing of how they are measured.
        solvers:
          files: ["${config-path}/impl/**", "${config-path}/workload/**", "${config-path}/internal/cases/**", "!$test", "!${config-path}/internal/cases/hard/gen/*"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/internal/suite
            - pkg: github.com/boardbench/boardbench/internal/gate
            - pkg: github.com/boardbench/boardbench/internal/practice
            - pkg: github.com/boardbench/boardbench/internal/report
            - pkg: github.com/boardbench/boardbench/internal/benchfile
            - pkg: golang.org/x/perf
            - pkg: github.com/loov/hrtime
        # The three parts do not lean on each other, except that practice uses the suite.
        suite:
          files: ["${config-path}/internal/suite/**"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/internal/gate
            - pkg: github.com/boardbench/boardbench/internal/practice
            - pkg: github.com/boardbench/boardbench/internal/report
        practice:
          files: ["${config-path}/internal/practice/**"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/internal/gate
            - pkg: github.com/boardbench/boardbench/internal/report
        gate:
          files: ["${config-path}/internal/gate/**"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/impl
            - pkg: github.com/boardbench/boardbench/puzzle
            - pkg: github.com/boardbench/boardbench/workload
            - pkg: github.com/boardbench/boardbench/internal/cases
            - pkg: github.com/boardbench/boardbench/internal/suite
            - pkg: github.com/boardbench/boardbench/internal/practice
            - pkg: github.com/boardbench/boardbench/internal/report
        # A right answer comes from the oracle.
        explain:
          files: ["${config-path}/internal/practice/explain/*"]
          deny:
            - pkg: github.com/boardbench/boardbench/internal/practice/mistake
        # What all parts share knows none of them.
        base:
          files: ["${config-path}/internal/benchfile/**", "${config-path}/internal/cli/**", "${config-path}/internal/sys/**"]
          deny:
            - pkg: github.com/boardbench/boardbench/bench
            - pkg: github.com/boardbench/boardbench/impl
            - pkg: github.com/boardbench/boardbench/puzzle
            - pkg: github.com/boardbench/boardbench/workload
            - pkg: github.com/boardbench/boardbench/internal/cases
            - pkg: github.com/boardbench/boardbench/internal/suite
            - pkg: github.com/boardbench/boardbench/internal/gate
            - pkg: github.com/boardbench/boardbench/internal/practice
            - pkg: github.com/boardbench/boardbench/internal/report
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Package simd is written to be dot-imported, so that a kernel reads as expressions.
      - path: (^|/)gen/
        text: dot.imports
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/boardbench/boardbench
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
