package setup

import "kelpie/rules/glob"

// hasInfrastructure reports whether a file is one by which a tool reaches a cloud, a cluster or a database.
func (s *Stack) hasInfrastructure() bool {
	names := glob.Globs{
		{Pattern: "{*.tf,*.tf.json,*.tofu,*.bicep,terragrunt.hcl,cdk.json,samconfig.toml}"},
		{Pattern: "{Pulumi,Chart,helmfile,kustomization,skaffold,serverless,cloudbuild,azure}.{yml,yaml}"},
		{Pattern: "{docker-,}compose{,.*}.{yml,yaml}"},
		{Pattern: "{*.prisma,alembic.ini,manage.py,artisan,database.yml,.sequelizerc,atlas.hcl,diesel.toml}"},
		{Pattern: "{flyway.{conf,toml},liquibase.properties,knexfile.*,drizzle.config.*,*.up.sql,V[0-9]*__*.sql}"},
	}
	for name := range s.names {
		if names.Match(name) {
			return true
		}
	}
	return false
}
