id: secrets-no-env-files
valid: [read .env.example, read src/env.ts, shell cp .env.example .env, shell source .env/bin/activate, shell ls -l .env,
  search *.py, shell rg -g '!.env*' KEY]
invalid: [read .env, read web/.env.local, shell grep KEY .env, search .env*, shell git grep KEY -- '.env*', shell rg KEY -g '*.env', shell grep -r --include=.env* KEY]
---
id: secrets-no-credential-files
valid: [read ~/.ssh/id_ed25519.pub, read ~/.aws/config, read .npmrc, shell ssh -i ~/.ssh/deploy host, shell ssh-add ~/.ssh/deploy]
invalid: [read ~/.ssh/id_ed25519, shell cat ~/.aws/credentials, read ~/.npmrc]
---
id: secrets-ask-before-printing
valid: [env X=1 make, printenv PATH, test -n "$GITHUB_TOKEN", echo "set GITHUB_TOKEN", gh auth status,
  echo "$GITHUB_TOKEN" | docker login --password-stdin, GH_TOKEN=$(gh auth token) make, 'echo "${DEPLOY_TOKEN:+set}"',
  'echo ${#DEPLOY_TOKEN}', echo 'set $SHOP_API_TOKEN', printenv TOKENIZERS_PARALLELISM, echo $MAX_TOKENS $TOKEN_FILE,
  env | grep -i proxy, env | cut -d= -f1 | sort, echo -n "$API_KEY" | wc -c, API_TOKEN=fake; echo $API_TOKEN]
invalid: [env | sort, printenv OPENAI_API_KEY, echo "token $GITHUB_TOKEN", gh auth token, echo $(gh auth token),
  'echo "${DEPLOY_TOKEN:-missing}"', echo "using $DEPLOY_TOKEN here", 'printf %s "${DB_PASSWORD-}"', 'echo ${API_KEY:?}',
  t=$NPM_TOKEN; echo $t, env | grep -i token, env | grep -v PATH, env | grep ^API_KEY=, env | grep '^AWS.*=', env | grep -E 'PATH|AWS', echo $PGPASSWORD | base64,
  echo $A_TOKEN; echo x | docker login --password-stdin, pwsh -c '$env:GITHUB_TOKEN', "pwsh -c 'gci env:'"]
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
