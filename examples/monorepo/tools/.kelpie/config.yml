version: 1
exclude:
  tags: [logging] # printing is what these scripts are for
