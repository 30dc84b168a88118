id: secrets-no-env-files
valid: [read .env.example, read src/env.ts, shell cp .env.example .env, shell source .env/bin/activate, shell ls -l .env]
invalid: [read .env, read web/.env.local, shell grep KEY .env]
---
id: secrets-no-credential-files
valid: [read ~/.ssh/id_ed25519.pub, read ~/.aws/config, read .npmrc, shell ssh -i ~/.ssh/deploy host, shell ssh-add ~/.ssh/deploy]
invalid: [read ~/.ssh/id_ed25519, shell cat ~/.aws/credentials, read ~/.npmrc]
---
id: secrets-ask-before-printing
valid: [env X=1 make, printenv PATH, test -n "$GITHUB_TOKEN", echo "set GITHUB_TOKEN", gh auth status,
  echo "$GITHUB_TOKEN" | docker login --password-stdin, GH_TOKEN=$(gh auth token) make]
invalid: [env | sort, printenv OPENAI_API_KEY, echo "token $GITHUB_TOKEN", gh auth token, echo $(gh auth token)]
---
id: secrets-no-staging
valid: [git add .env.example, git add keys/id_rsa.pub]
invalid: [git add -f .env, git add web/.env.local, git add deploy/id_ed25519]
---
id: secrets-no-tokens-in-scripts
valid: ['token = os.environ["GITHUB_TOKEN"]', 'prefix = "ghp_"', 'key = "AKIAAAAAAAAAAEXAMPLE"']
invalid:
  - token = "ghp_000000000000000000000000000000000000"
  - {file: a.ts, code: 'const key = "AKIAAAAAAAAAAAAAAAAA"'}
---
id: secrets-no-tokens-in-go
valid: ['var token = os.Getenv("GITHUB_TOKEN")']
invalid: ['var token = "ghp_000000000000000000000000000000000000"']
---
id: secrets-no-tokens-in-rust-or-java
valid: ['const PREFIX: &str = "ghp_";']
invalid:
  - 'const TOKEN: &str = "ghp_000000000000000000000000000000000000";'
  - {file: A.java, code: 'class A { String key = "AKIAAAAAAAAAAAAAAAAA"; }'}
