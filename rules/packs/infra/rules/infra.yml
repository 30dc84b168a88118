id: infra-ask-before-applying
command:
  any:
    - program: terraform|tofu|terragrunt
      any:
        - subcommand:
            - apply|destroy|import|refresh|taint|untaint|force-unlock|apply-all|destroy-all
            - state rm|mv|push|replace-provider
            - workspace|backend delete
        - {subcommand: init, flags: -migrate-state|-force-copy}
        - {subcommand: run|run-all|stack|graph, args: apply|destroy|import|refresh}
    - program: pulumi
      subcommand: [up|destroy|refresh|import|cancel|watch, stack rm|import|rename, env rm, state *]
    - cdk|cdktf deploy|destroy|bootstrap|import|watch
    - sam|serverless|sls deploy|delete|remove|sync|rollback
  except: {flags: -dry-run|--preview-only|--no-execute|--no-execute-changeset}
action: ask
message: This changes real infrastructure, or the record of it.
prompt: Run `plan`, `preview` or `diff` instead, and show the person what would change. They can then apply it.
---
id: infra-ask-before-changing-clusters
command:
  any:
    - program: kubectl|oc
      subcommand:
        - apply|create|delete|replace|edit|patch|scale|autoscale|expose|run|debug|set|label|annotate
        - cordon|uncordon|drain|taint
        - rollout restart|undo|pause|resume
        - certificate approve|deny
        - auth reconcile
        - cp * *:*
      except: [{flags: --local|--list}, {subcommand: apply view-last-applied}]
    - helm install|upgrade|uninstall|rollback
    - helmfile apply|sync|destroy|delete
    - eksctl create|delete|update|upgrade|scale|drain
    - docker stack|service|node|secret deploy|create|update|scale|rollback|rm|remove|down
  except: {flags: --dry-run, except: {flags: [--dry-run=none, --dry-run=false]}}
action: ask
message: This changes a running cluster.
prompt: Try it with `--dry-run=server`, or use `kubectl diff` or `helm template`, and show the person the result.
---
id: infra-ask-before-changing-clouds
command:
  # These programs have thousands of commands, so the lists are of those that only look or that stay on this machine.
  any:
    - program: aws
      subcommand: '* *'
      except:
        - subcommand:
            - '* {describe,list,get,batch-get,batch-describe,head,search,lookup,filter,validate,simulate,estimate,calculate,preview}{,-*}'
            - '* {check,test,detect,generate,download,retrieve,select,query,count,scan,wait,tail,ls,help,presign,update-kubeconfig}{,-*}'
            - configure|sso|sts|history|login|logout|help
            - logs start-query|stop-query|start-live-tail
          except: {subcommand: '* test-{failover,migration,invoke-*}'}
        - {subcommand: 's3 cp|sync s3://*', except: {subcommand: 's3 * s3://* s3://*'}}
        - args: help
        - flags: ['--endpoint-url=*://{localhost,127.0.0.1}:*', --generate-cli-skeleton, --no-execute-changeset]
    - program: gcloud|az
      args: '*'
      any:
        - args: delete|destroy|rm|create|update
        - except:
            args:
              - '{list,describe,get,show,print,search,lookup,fetch,check,validate,download}{,-*}'
              - ls|cat|du|read|tail|log|logs|wait|exists|query|what-if|lint|test-iam-permissions|login|help
      except:
        - subcommand:
            - auth|config|configure|init|info|version|components|extension|upgrade|topic|find|account|logout|bicep|emulators
            - alpha|beta emulators
        - {subcommand: 'storage cp|rsync gs://*', except: {subcommand: 'storage * gs://* gs://*'}}
    - gsutil rm|rb|mb|mv|rewrite
    - gsutil acl|iam|lifecycle|cors|versioning set|ch
    - {program: gsutil, subcommand: cp|rsync, except: {subcommand: '* gs://*', except: {subcommand: '* gs://* gs://*'}}}
    - bq rm|mk|load|update|cp|truncate
    - azd up|down|deploy|provision
    - azcopy remove|rm
  except: [{flags: --dry-run|--validate-only|--what-if|--preview}, gsutil rsync -n]
action: ask
message: This changes or deletes something in a cloud account.
prompt: Use `describe`, `list` or a dry run to see what it would touch, and give the person the command to run.
---
id: infra-ask-before-deleting-volumes
command:
  program: docker|podman|nerdctl|podman-compose
  any:
    - subcommand: [volume rm|prune, system reset]
    - {subcommand: [compose down|rm, down|rm, system prune], flags: --volumes}
    - {subcommand: compose up, flags: --renew-anon-volumes}
  except: {flags: --dry-run}
action: ask
message: A volume may hold the only copy of a database.
prompt: Stop the containers and keep their volumes, with `docker compose down`. For a clean start, use another project name (`-p`).
---
id: infra-ask-before-changing-data
command:
  any:
    - program: psql|pgcli|mysql|mycli|sqlcmd|clickhouse-client|cqlsh|sqlite3|duckdb
      statement:
        - '{drop,truncate,delete,alter,insert,merge,grant,revoke,rename table,replace into,load data,kill,call,do} *'
        - '{,with *[ (,)],explain*analyze* }{update * set,delete from,insert into} *'
        - create {or replace,table,index,unique,view,materialized,schema,user,role,trigger,function} *
        - '{,\\}copy [^(]* from *'
        - select *pg_{terminate_backend,drop_replication_slot}(*
        - shutdown
        # Neither the line nor a file that kelpie can read says what these run.
        - '{$,\\i ,\\ir ,source ,.read ,.restore }*'
      except: {program: sqlite3|duckdb, any: [{subcommand: [':memory:', /tmp/*]}, {flags: -readonly}]}
    - program: mongosh
      statement:
        - '*.{drop*,remove,update,insert,bulkwrite,renamecollection,shutdownserver,findandmodify}(*'
        - '*.{{delete,update,replace,insert}{one,many},findoneand{delete,update,replace}}(*'
        - '{$,load(}*'
    - program: redis-cli
      any:
        - statement:
            - '{flushall,flushdb,swapdb,shutdown,failover,replicaof,slaveof,del,unlink,getdel,move,rename,restore,eval}{, *}'
            - '{,m,h,hm,l,p,get,json.}{set,setex,del,expire,expireat} *'
            - '{[lsz]{rem,pop}*,rpop,[lx]trim,xdel,[lr]push,[szx]add,incr*,decr*} *'
            - '{config,acl,client,cluster,script,function} {set*,rewrite,deluser,kill,reset,forget,flush,delete}{, *}'
            - $*
        - flags: --pipe|--eval
    - dropdb|dropuser|pg_dropcluster|pg_resetwal|mysqlimport|mongorestore|mongoimport
    - {program: pg_restore, flags: --dbname, except: {flags: --list}}
    - pgbench --initialize|-i
    - mysqladmin drop|shutdown|kill|password
  except: {flags: --dryRun}
action: ask
message: This changes or deletes what a database holds, and kelpie cannot tell whether the database is a live one.
prompt: Count the rows with a SELECT, or try the change between BEGIN and ROLLBACK. Put a change of schema in a migration.
---
id: infra-ask-before-resetting-databases
command:
  any:
    - prisma migrate reset
    - prisma db push --force-reset|--accept-data-loss
    - alembic downgrade
    - manage.py|django-admin flush|reset_db
    - manage.py|django-admin migrate * zero
    - flask db downgrade
    - rails|rake db:{drop,reset,purge,truncate_all,rollback,setup,schema:load,seed:replant,migrate:{down,redo,reset}}{,:*}
    - artisan migrate:{fresh,refresh,reset,rollback}|db:wipe
    - mix ecto.{drop,reset,rollback}
    - knex|sequelize|sequelize-cli|typeorm migrate:{rollback,down}|db:{drop,migrate:undo*}|schema:drop|migration:revert
    - flyway|liquibase clean|undo|drop-all|dropAll|rollback{,-count,Count,-to-date,ToDate}
    - gradle|mvn flyway{Clean,Undo,:clean,:undo}|liquibase:{dropAll,rollback}
    - goose|dbmate|migrate down|down-to|drop|reset|redo|rollback
    - diesel|sqlx database|db|migration|migrate drop|reset|revert|redo
    - atlas schema|migrate clean|down
    - supabase db reset
    - dotnet ef database drop
  except:
    - flags: --sql|--plan|--check|--dry-run|--pretend|--create-only
    - env: ['{RAILS,MIX,APP,NODE}_ENV=test{,ing}']
action: ask
message: This throws away tables or their rows.
prompt: Write a new migration that goes forward. For a clean database, use the one that the tests make.
---
id: infra-ask-before-migrating
command:
  any:
    - prisma migrate deploy|dev|resolve
    - prisma db push|execute
    - drizzle-kit push|migrate
    - alembic upgrade|stamp
    - manage.py|django-admin migrate
    - flask db upgrade|stamp
    - rails|rake db:migrate{,:up}
    - artisan migrate
    - mix ecto.migrate
    - knex|sequelize|sequelize-cli|typeorm migrate:{latest,up}|db:migrate|migration:run|schema:sync
    - flyway|liquibase migrate|repair|baseline|update{,-count,Count,-to-tag,ToTag}
    - gradle|mvn flyway{Migrate,Repair,:migrate,:repair}|liquibase:update
    - goose|dbmate|migrate up|up-to|up-by-one|migrate|goto|force
    - diesel|sqlx migration|migrate run
    - atlas schema|migrate apply
    - supabase db push
    - dotnet ef database update
  except:
    - flags: --sql|--plan|--check|--dry-run|--pretend|--create-only
    - env: ['{RAILS,MIX,APP,NODE}_ENV=test{,ing}']
action: ask
message: This migrates whichever database the settings name, which may be a live one.
prompt: Show the person the plan or its SQL, as with `--sql`, `--plan` or `status`, and say which database it is for.
