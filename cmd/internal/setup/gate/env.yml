env:
  # The git URL from which the runner can fetch kelpie's source.
  KELPIE_SOURCE: @SOURCE@
  # The tag or full commit to build. With HEAD, a newer kelpie can change the verdict.
  KELPIE_REF: @REF@
