id: plan-finish-steps
valid:
  - '[x] Add the route'
  - |
    [ ] Add the route

    [x] Add the route
invalid:
  - |
    [x] Add the route
    [ ] Write the tests
  - '[blocked] Deploy it'
---
id: plan-keep-steps
valid:
  - |
    [x] Add the route

    [ ] Update the docs
  - |
    [ ] Write the tests

    [x] Write tests for the route
invalid:
  - |
    [ ] Add the route
    [ ] Write the tests

    [x] Add the route
  - |
    [ ] Write the tests

    [cancelled] Write the tests
