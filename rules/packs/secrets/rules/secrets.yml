id: secrets-no-env-files
tool:
  name: read
  paths: [.env, .env.*]
  # A Python virtual environment is sometimes called .env too.
  except: ['.env*.{example,sample,template,dist,defaults}', '**/.env/*']
message: Environment files hold secrets, and what an agent reads leaves the machine.
prompt: Read .env.example or the code for the names of settings, and ask the person about values.
---
id: secrets-no-credential-files
tool:
  name: read
  paths:
    - ~/.{ssh,gnupg}
    - ~/.{netrc,npmrc,pypirc,pgpass,git-credentials}
    - ~/{.aws/credentials,.kube/config,.docker/config.json,.config/gh/hosts.yml,.config/gcloud}
  except: ['*.pub', '~/.ssh/{config,known_hosts}']
message: This file holds the person's credentials.
prompt: Let the program that owns the file use it. If a login fails, tell the person.
---
id: secrets-ask-before-printing
command:
  any:
    - program: env|printenv
      except:
        - args: '*'
        - pipedTo:
            - cut -d= -f1
            - program: grep|rg
              args: '{,^}{PATH,path,PYTHON,python,VIRTUAL,virtual,CONDA,conda,LANG,LC_,XDG,TERM,SHELL,PROXY,proxy,JAVA,java,NODE_ENV}*'
              except: [{flags: [-v, -e, -f]}, {args: '*[^A-Za-z_^=]*'}]
            # Whole names, spelled out.
            - program: grep|rg
              args: ^*=
              except: [{flags: [-v, -e, -f, -i]}, {args: '*{TOKEN,SECRET,PASS,KEY,PAT,URL,.,\*,\[,\\}*'}]
    - program: printenv
      args:
        - &secret '{{,*_}{TOKEN,APIKEY},*{SECRET,PASSWORD,PASSWD},*_{PASS,PAT}}{,_PROD*,_LIVE,_STAGING,_DEV,_TEST,_V[0-9],_[0-9]}'
        - '*_KEY{,_BASE}'
    - program: echo|printf
      variables: [*secret, '{,*_}{API,ACCESS,SECRET,PRIVATE,SIGNING,ENCRYPTION,MASTER,DEPLOY,ROLE,AUTH,APP,OPENAI,ANTHROPIC,STRIPE}_KEY{,_BASE}']
    - {program: Get-ChildItem|Get-Item|Get-Content, args: '[Ee]nv:{,\\,\*,*TOKEN,*SECRET,*PASSWORD,*_KEY}'}
    - {program: gh, subcommand: auth token, except: {glob: '*{=,=",Bearer ,token }$(gh auth token)*'}}
  except: {pipedTo: [{flags: --password-stdin|--with-token}, gh secret set, wc, grep -q|-c, Select-Object Name]}
action: ask
message: This can print credentials into the conversation.
prompt: Print only the variable that you need, or test that a secret is set with `test -n "$NAME"`.
---
id: secrets-no-staging
command:
  program: git
  subcommand: add
  args: ['{,*/}.env{,.local,.production,.*.local}', '{,*/}id_{rsa,ecdsa,ed25519}']
message: A secret that is committed stays in the history.
prompt: List the file in .gitignore, and commit an example without real values.
---
id: secrets-no-tokens-in-scripts
language: [Python, JavaScript, TypeScript, Tsx, Ruby]
severity: error
action: deny
rule:
  kind: string
  regex: \b(AKIA[A-Z2-7]{16}\b|ghp_\w{36}|github_pat_\w{50}|sk_live_\w{24}|sk-ant-[\w-]{40}|sk-proj-[\w-]{40}|xoxb-\d+-[\w-]{20})
  not: {regex: EXAMPLE}
message: This string looks like a live access token.
prompt: Read it from an environment variable. In a test, use a value that has no real token's form.
---
id: secrets-no-tokens-in-go
language: Go
severity: error
action: deny
rule:
  any: [{kind: interpreted_string_literal}, {kind: raw_string_literal}]
  regex: \b(AKIA[A-Z2-7]{16}\b|ghp_\w{36}|github_pat_\w{50}|sk_live_\w{24}|sk-ant-[\w-]{40}|sk-proj-[\w-]{40}|xoxb-\d+-[\w-]{20})
  not: {regex: EXAMPLE}
message: This string looks like a live access token.
prompt: Read it from an environment variable. In a test, use a value that has no real token's form.
---
id: secrets-no-tokens-in-rust-or-java
language: [Rust, Java]
severity: error
action: deny
rule:
  kind: string_literal
  regex: \b(AKIA[A-Z2-7]{16}\b|ghp_\w{36}|github_pat_\w{50}|sk_live_\w{24}|sk-ant-[\w-]{40}|sk-proj-[\w-]{40}|xoxb-\d+-[\w-]{20})
  not: {regex: EXAMPLE}
message: This string looks like a live access token.
prompt: Read it from an environment variable. In a test, use a value that has no real token's form.
