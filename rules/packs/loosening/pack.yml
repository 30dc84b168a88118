description: Tells the person and the reviewer which checks a change silenced, skipped or weakened.
skip: [generated, vendored]
