id: ask-before-publishing
action: ask
message: This is public at once, in a person's name, and cannot be taken back.
prompt: Show the person what would be published, and wait for their answer.
tags: [preset]
command:
  any:
    - git push
    - gh pr|issue create|comment|review|close|edit
    - gh release|gist create
    - npm|pnpm|yarn|cargo|uv|poetry publish
    - twine upload
    - gem|docker push
  except: {flags: --dry-run}
