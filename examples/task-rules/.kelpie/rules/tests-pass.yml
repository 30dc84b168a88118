id: tests-pass
message: Work is done when the tests pass.
files: [src/**, tests/**]
task:
  run: sh tests/run.sh
  before: [stop, git commit, git push, gh pr create]
