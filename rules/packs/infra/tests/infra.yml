id: infra-ask-before-applying
valid:
  - terraform plan -destroy
  - terraform -chdir=live init
  - terraform state list
  - terraform state rm -dry-run aws_s3_bucket.logs
  - terraform apply -help
  - tofu workspace select prod
  - terraform plan -out apply
  - terragrunt run --all plan
  - pulumi preview --diff
  - pulumi destroy --preview-only
  - pulumi stack ls
  - cdk diff
invalid:
  - terraform destroy
  - terraform -chdir=live apply -auto-approve
  - tofu apply tfplan
  - tofu state rm aws_db_instance.main
  - terraform force-unlock 7
  - terraform init -migrate-state
  - terragrunt run-all destroy
  - terragrunt run --all -- apply
  - pulumi -s prod up --yes
  - pulumi down
  - pulumi stack rm prod
  - pulumi state delete urn
  - npx cdk deploy --all
---
id: infra-ask-before-changing-clusters
valid:
  - kubectl get pods -l app=delete
  - kubectl delete pod web --dry-run=client
  - kubectl apply -f web.yml --dry-run
  - kubectl delete -h
  - kubectl auth can-i delete pods
  - kubectl rollout status deploy/web
  - kubectl config set-context --current -n shop
  - kubectl set env deploy/web --list
  - kubectl exec web -- ls
  - kubectl cp web:/tmp/log log
  - helm list
  - helm upgrade --install web . --dry-run=server
  - helm plugin install diff
  - helm diff upgrade web .
invalid:
  - kubectl -n shop delete deploy web
  - kubectl apply -k live
  - kubectl delete ns shop --dry-run=none
  - kubectl --context prod rollout restart deploy/web
  - kubectl drain node-1
  - kubectl scale deploy web --replicas=0
  - kubectl cp a.conf web:/etc/a.conf
  - kubectl get pods -o name | xargs kubectl delete
  - helm uninstall web
  - helm -n shop del web
  - helm rollback web 3
  - docker stack rm shop
---
id: infra-ask-before-changing-clouds
valid:
  - aws s3 ls s3://shop
  - aws --profile prod --region eu-west-1 ec2 describe-instances
  - aws s3 rm s3://shop --recursive --dryrun
  - aws ec2 terminate-instances --instance-ids i-1 --dry-run
  - aws s3 sync s3://shop/logs logs
  - aws dynamodb scan --table-name orders
  - aws sso login
  - aws ec2 delete-vpc help
  - aws --version
  - aws --endpoint-url http://localhost:4566 s3 mb s3://test
  - gcloud sql instances list
  - gcloud config set project shop
  - gcloud container clusters get-credentials main
  - gcloud logging read severity=ERROR
  - gcloud storage cp gs://shop/a.csv .
  - gsutil -m cp -r gs://shop/logs .
  - az vm show -g shop -n delete
  - az account set -s dev
  - az deployment group what-if -g shop -f main.bicep
  - az login
invalid:
  - aws s3 rm s3://shop --recursive
  - aws s3 sync --acl public-read dist s3://shop --delete
  - aws s3 cp s3://shop/a s3://backup/a
  - aws --profile prod rds delete-db-instance --db-instance-identifier shop
  - aws ec2 terminate-instances --instance-ids i-1
  - aws lambda update-function-code --function-name list
  - aws elasticache test-failover --replication-group-id shop
  - gcloud sql instances delete shop
  - gcloud --project shop beta run deploy web --source .
  - gcloud secrets delete logs
  - gcloud compute instances stop web
  - gcloud storage rm -r gs://shop
  - gsutil -m rm -r gs://shop
  - az group delete -n shop --yes
  - az webapp restart -g shop -n web
---
id: infra-ask-before-deleting-volumes
valid:
  - docker compose down
  - docker compose --dry-run down -v
  - docker volume ls
  - docker run -v data:/data alpine
  - docker system prune -af
  - docker rm -f web
invalid:
  - docker compose down -v
  - docker-compose -f dev.yml down --volumes --remove-orphans
  - podman-compose down -v
  - docker volume remove data
  - docker volume prune -f
  - docker system prune -a --volumes
  - docker container rm -fv db
  - docker compose up -dV
---
id: infra-ask-before-changing-data
valid:
  - psql shop -c 'select count(*) from orders'
  - psql -c "select * from log where note = 'x; drop table a'"
  - psql -c 'select id from orders for update'
  - psql -c 'begin; delete from orders; rollback'
  - psql -c '\copy (select * from orders) to a.csv'
  - mysql -e 'show create table orders'
  - mysql -e 'explain delete from orders'
  - sqlite3 shop.db .tables
  - "sqlite3 :memory: 'create table a (b)'"
  - "mongosh shop --eval 'db.orders.find({deleted: true})'"
  - redis-cli get flushall
  - redis-cli config get maxmemory
  - pg_dump --clean shop
  - pg_restore --list shop.dump
  - mysqladmin status
  - git commit -m 'Drop table orders'
invalid:
  - psql shop -c 'drop table orders'
  - psql "$DATABASE_URL" -Atc 'select 1; TRUNCATE orders'
  - psql -c 'with old as (delete from orders returning id) select 1'
  - psql -c 'begin; delete from orders; commit'
  - psql -c "$SQL"
  - psql shop < missing.sql
  - gunzip -c dump.gz | psql shop
  - echo 'update orders set paid = true' | docker compose exec -T db psql
  - kubectl exec db -- mysql -e 'DROP DATABASE shop'
  - sqlite3 shop.db 'delete from orders'
  - mongosh shop --eval 'db.dropDatabase()'
  - mongosh --eval "db.getCollection('a').deleteMany({})"
  - redis-cli FLUSHALL
  - redis-cli -n 2 --scan | xargs redis-cli -n 2 del
  - valkey-cli config set save ''
  - dropdb shop
  - pg_restore --clean -d shop shop.dump
  - mysqladmin -u root drop shop
  - mongorestore --drop dump
---
id: infra-ask-before-resetting-databases
valid:
  - prisma migrate status
  - alembic downgrade -1 --sql
  - RAILS_ENV=test bin/rails db:drop db:create
  - bin/rails db:migrate:status
  - python manage.py sqlflush
  - php artisan migrate:rollback --pretend
  - liquibase rollback-sql v1
  - mvn clean
  - goose -dir db status
invalid:
  - npx prisma migrate reset --force
  - pnpm prisma db push --force-reset
  - uv run alembic -c a.ini downgrade base
  - python manage.py flush --noinput
  - python manage.py migrate shop zero
  - bundle exec rails db:create db:schema:load
  - php artisan migrate:fresh --seed
  - flyway -url=jdbc:x clean
  - ./gradlew flywayClean
  - goose -dir db postgres "$URL" down
  - migrate -path db -database "$URL" drop -f
  - sqlx database reset -y
  - dotnet ef database drop
---
id: infra-ask-before-migrating
valid:
  - prisma migrate dev --create-only
  - prisma generate
  - alembic upgrade head --sql
  - alembic revision -m upgrade
  - python manage.py migrate --plan
  - python manage.py makemigrations
  - RAILS_ENV=test rails db:migrate
  - flyway info
  - migrate create -ext sql up
  - atlas migrate apply --dry-run
invalid:
  - npx prisma migrate deploy
  - alembic upgrade head
  - python -m django migrate
  - docker compose exec web python manage.py migrate
  - bin/rails db:migrate
  - flyway migrate
  - npx drizzle-kit push
  - dbmate up
