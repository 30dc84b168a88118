  - repo: local
    hooks:
      - id: kelpie
        name: kelpie (new findings)
        entry: kelpie check --pre-commit --
        language: system
        require_serial: true
        always_run: true
        stages: [pre-commit]
