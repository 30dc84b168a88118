version: 1
packs: [git]
