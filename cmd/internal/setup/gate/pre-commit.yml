  - repo: local
    hooks:
      - id: kelpie
        name: kelpie (new findings)
        entry: kelpie check --staged
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-commit]
