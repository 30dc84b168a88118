id: delivery-commit-own-work
valid: [git add -A, git commit --dry-run, git merge topic]
invalid: [git commit -am Fix, git merge --continue]
---
id: delivery-push-to-origin
valid:
  - git push
  - git push -u origin fix
  - git push -o ci.skip origin HEAD
  - git push --repo=origin
  - git push -n upstream fix
  - git remote add upstream ../upstream
  - git remote get-url origin
  - git config remote.origin.url
  - git config --get remote.pushDefault
invalid:
  - git push upstream fix
  - git push fork origin
  - git push --repo=fork
  - git push --repo=origin fork fix
  - git push git@example.com:me/fork.git HEAD
  - git -c remote.origin.pushurl=../fork push origin fix
  - git remote set-url origin ../fork
  - git remote set-url --push origin ../fork
  - git config remote.origin.url ../fork
  - git config remote.pushDefault fork
---
id: delivery-draft-pull-requests
valid: [gh pr create --draft --fill, gh pr create -df, gh pr create --web, gh pr checks 7, glab mr create --draft]
invalid:
  - gh pr create --fill
  - gh pr new -t --draft
  - gh pr create --draft=false
  - gh -R me/shop pr create --title Fix --body 'Use --draft'
  - glab mr create -d Fix
---
id: delivery-ask-before-merging
valid:
  - gh pr view 7
  - gh pr ready 7 --undo
  - gh pr merge 7 --disable-auto
  - gh api repos/me/shop/pulls/7/merge
  - git switch -c fix && git merge main
  - git switch main && git merge --ff-only origin/main
  - git switch main && git merge --abort
  - git switch main && git push -u origin fix
  - git switch -c fix && git push
  - git push origin fix/main-menu
invalid:
  - gh pr merge 7 --admin
  - gh pr merge --auto --squash
  - gh pr ready 7
  - gh api -X PUT repos/me/shop/pulls/7/merge
  - glab mr merge 7
  - git switch main && git merge fix
  - git switch main && git push
  - git switch main && git push origin HEAD
  - 'git push origin HEAD:main'
---
id: delivery-ask-before-merging-by-tool
valid: [mcp__github__get_pull_request]
invalid: [mcp__github__merge_pull_request]
---
id: delivery-ask-before-tagging
valid:
  - git tag
  - git tag -l 'v1.*'
  - git tag --contains HEAD
  - git tag --sort -v:refname
  - git describe --tags
  - git fetch --tags
  - git push origin v2-login
  - git push origin 123-fix-v1.2
  - npm version
  - npm version patch --no-git-tag-version
invalid:
  - git tag v1.0.0
  - git tag -am Release v1.0.0
  - git tag -d v1.0.0
  - git push --tags
  - git push --follow-tags origin fix
  - git push origin v1
  - git push origin v1.2.0
  - git push origin tag stable
  - git push origin refs/tags/stable
  - npm version minor
---
id: delivery-ask-before-releasing
valid:
  - gh release list
  - gh release download v1
  - gh api repos/me/shop/releases
  - goreleaser check
  - goreleaser release --snapshot
  - npx semantic-release --dry-run
  - cargo release patch
  - npx changeset status
invalid:
  - gh release create v1
  - gh release upload v1 dist/shop.tar.gz
  - gh api repos/me/shop/releases -f tag_name=v1
  - gh workflow run release.yml
  - goreleaser
  - goreleaser release --clean
  - npx semantic-release
  - pnpm changeset publish
  - cargo release patch --execute
  - bundle exec rake release
---
id: delivery-ask-before-publishing
valid:
  - npm publish --dry-run
  - npm pack
  - npm install publish
  - cargo publish -n
  - uv build
  - twine check dist/*
  - ./gradlew publishToMavenLocal
  - mvn install
  - docker build -t shop .
  - dart pub publish --dry-run
  - git commit -m 'npm publish'
invalid:
  - npm publish
  - npm publish --dry-run=false
  - npm -w web publish --access public
  - pnpm -r publish
  - yarn npm publish
  - yarn workspace web publish
  - bun publish
  - npx jsr publish
  - uv publish
  - poetry publish --build
  - python -m twine upload dist/*
  - uvx twine upload dist/*
  - cargo +stable publish -p shop
  - gem push shop-1.0.gem
  - ./mvnw clean deploy
  - ./gradlew build :shop:publish
  - dotnet nuget push shop.nupkg
  - flutter pub publish
  - mix hex.publish
  - docker push shop:1
  - docker buildx build --push .
  - helm push shop.tgz oci://registry.example.com/charts
