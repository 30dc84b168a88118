package shell

const (
	containerOptions = "-e,--env= --env-file= -u,--user= -w,--workdir= -v,--volume= -p,--publish= -l,--label= " +
		"-m,--memory= -h,--hostname= --name= --network,--net= --mount= --platform= --entrypoint=program --add-host= " +
		"--cap-add= --cap-drop= --cpus= --device= --gpus= --pull= --restart= --security-opt= --shm-size= --tmpfs= " +
		"--ulimit= --index= -a,--attach= -c,--cpu-shares= --cpuset-cpus= --cgroupns= --cidfile= --detach-keys= " +
		"--dns= --expose= --group-add= --health-cmd= --health-interval= --health-retries= --health-timeout= --ip= " +
		"--ipc= --link= --log-driver= --log-opt= --memory-swap= --network-alias= --pid= --pids-limit= --pod= " +
		"--runtime= --stop-signal= --stop-timeout= --sysctl= --userns= --uts= --volumes-from= -i,--interactive " +
		"-t,--tty -d,--detach -T --rm"
	composeOptions = "-f,--file= -p,--project-name= --profile= --env-file= --project-directory= --ansi= --progress= " +
		"--dry-run"
	dockerSynonyms = "docker compose|docker-compose; . rm|. container rm; . ps|. container ls; " +
		". run|. container run; . exec|. container exec; . stop|. container stop; . start|. container start; " +
		". restart|. container restart; . kill|. container kill; . create|. container create; . cp|. container cp; " +
		". logs|. container logs; . attach|. container attach; . commit|. container commit; . diff|. container diff; " +
		". top|. container top; . export|. container export; . pause|. container pause; " +
		". unpause|. container unpause; . port|. container port; . rename|. container rename; " +
		". stats|. container stats; . update|. container update; . wait|. container wait; . rmi|. image rm; " +
		". images|. image ls; . pull|. image pull; . push|. image push; . tag|. image tag; . save|. image save; " +
		". load|. image load; . import|. image import; . history|. image history; " +
		". build|. image build|. builder build|. buildx build; . info|. system info; . events|. system events"
)

// These work on containers, clusters, clouds and databases.
var infraPrograms = []program{
	{
		names: "docker podman nerdctl", synonyms: dockerSynonyms,
		options: "-c,--context= -H,--host= --config= -l,--log-level= --tlscacert= --tlscert= --tlskey= -D,--debug " +
			"--tls --tlsverify",
		subcommands: []program{
			{names: "exec run", options: containerOptions, operands: "data command", traits: remote},
			{names: "container image volume network", subcommands: []program{
				{names: "exec run", options: containerOptions, operands: "data command", traits: remote},
				{names: "rm,remove prune", options: "-f,--force -v,--volumes -a,--all"},
				{names: "ls,list,ps inspect logs", effect: ReadsOnly},
			}},
			{names: "rm rmi", options: "-f,--force -v,--volumes"},
			{names: "compose", options: composeOptions, subcommands: composeSubcommands},
			{names: "ps images logs inspect version info stats top", effect: ReadsOnly},
		},
	},
	{
		names: "docker-compose podman-compose", options: composeOptions, synonyms: "docker-compose|docker compose",
		subcommands: composeSubcommands,
	},
	{
		names: "kubectl oc",
		options: "-n,--namespace= --context= --cluster= --kubeconfig= --user= -s,--server= -l,--selector= " +
			"-o,--output= -c,--container= --as= --as-group= --as-uid= --cache-dir= --certificate-authority= " +
			"--client-certificate= --client-key= --password= --username= --token= --request-timeout= " +
			"--tls-server-name= --profile= --profile-output= --kuberc= --vmodule= --log-flush-frequency= -v,--v= " +
			"-A,--all-namespaces --dry-run=? -h,--help",
		subcommands: []program{
			{names: "exec", options: "-i,--stdin -t,--tty", operands: "data command", traits: remote},
			{
				names: "apply create delete replace edit patch scale", options: "-f,--filename=read -k,--kustomize=",
				operands: "data", subcommands: kubernetesKinds,
			},
			{names: "get describe top explain", operands: "data", effect: ReadsOnly, subcommands: kubernetesKinds},
			{names: "logs version", effect: ReadsOnly},
		},
	},
	{
		names: "helm",
		options: "-n,--namespace= --kube-context= --kubeconfig= --kube-apiserver= --kube-as-user= --kube-as-group= " +
			"--kube-ca-file= --kube-token= --registry-config= --repository-cache= --repository-config= " +
			"--kube-tls-server-name= --content-cache= --color,--colour= --burst-limit= --qps= -f,--values= --set= " +
			"--dry-run=? -h,--help",
		subcommands: []program{
			{names: "uninstall,del,delete,un list,ls pull,fetch show,inspect history,hist"},
			{
				names:       "repo dependency,dep,dependencies plugin",
				subcommands: []program{{names: "remove,rm update,up list,ls"}},
			},
		},
	},
	{
		names:   "terraform tofu terragrunt",
		options: "-chdir=dir -var= -var-file= -target= -out= -auto-approve -destroy -dry-run -h,-help,--help",
		traits:  oneDash,
	},
	{
		names: "pulumi", options: "-C,--cwd=dir -s,--stack= --color= -y,--yes -h,--help",
		subcommands: []program{
			{names: "up,update destroy,down,dn preview,pre"},
			{names: "stack env", subcommands: []program{{names: "rm,remove ls,list"}}},
		},
	},
	{
		names: "aws",
		options: "--profile= --region= --output= --endpoint-url= --query= --color= --ca-bundle= --cli-read-timeout= " +
			"--cli-connect-timeout= --exclude= --include= --debug --no-cli-pager --no-paginate --recursive --delete " +
			"--dryrun,--dry-run",
	},
	{
		names: "gcloud",
		options: "--project= --account= --configuration= --format= --filter= --region= --zone= --command= -q,--quiet " +
			"--billing-project= --impersonate-service-account= --verbosity= --dry-run -h,--help",
	},
	{names: "gsutil", options: "-h= -o= -u= -i= -x= -m -q -r,-R -n -d"},
	{names: "az", options: "-g,--resource-group= -n,--name= --subscription= -o,--output= --query= -y,--yes -h,--help"},

	{
		names: "psql pgcli", traits: queries,
		options: "-c,--command=statement -f,--file=statements -d,--dbname= -h,--host= -U,--username= -p,--port= " +
			"-v,--set,--variable= -o,--output=write -L,--log-file=write -F,--field-separator= -P,--pset= -R= -T= -A " +
			"-t -q -X -x -1 -w -W",
	},
	{
		names: "mysql,mariadb mycli", traits: queries,
		options: "-e,--execute=statement -D,--database= -h,--host= -u,--user= -P,--port= -S,--socket= " +
			"-p,--password=? -N -B -s -t -v",
	},
	{
		names: "sqlite3,sqlite duckdb", operands: "guess statement", traits: queries | oneDash,
		options: "-cmd,-c=statement -init,-f=statements -separator= -nullvalue= -readonly",
	},
	{
		names:    "mongosh,mongo",
		options:  "--eval=statement -f,--file=statements --host= --port= -u,--username= -p,--password= --quiet",
		operands: "data statements", traits: queries,
	},
	{
		names: "redis-cli,valkey-cli", options: "-h,--host= -p= -a,--pass= -n= -u= -s= --user= -r= -i= --pattern=",
		operands: "request", traits: queries,
	},
	{names: "sqlcmd", options: "-Q=statement -q=statement -i=statements -S,--host= -d= -U= -P=", traits: queries},
	{
		names:   "clickhouse-client",
		options: "-q,--query=statement --queries-file=statements -h,--host= -d,--database= -u,--user=", traits: queries,
	},
	{names: "cqlsh", options: "-e,--execute=statement -f,--file=statements -k,--keyspace= -u= -p=", traits: queries},
	{
		names:   "mysqladmin,mariadb-admin",
		options: "-h,--host= -u,--user= -P,--port= -S,--socket= -p,--password=? -f,--force",
	},
	{
		names:    "pg_restore",
		options:  "-d,--dbname= -h,--host= -U,--username= -p,--port= -f,--file=write -c,--clean -l,--list",
		operands: "guess",
	},
	{names: "goose flyway", options: "-dir= -table= -env= -h,--help", traits: targets | oneDash},
	{names: "migrate", options: "-path= -source= -database= -h,--help", traits: oneDash},
	{names: "alembic", options: "-c,--config= -n,--name= -x= -m,--message= -h,--help"},
	{names: "manage.py django-admin,django", options: "--settings= --pythonpath= --database= -h,--help"},
	{names: "prisma", options: "--schema= --config= -n,--name= -h,--help"},
}

var composeSubcommands = []program{
	{names: "exec run", options: containerOptions, operands: "data command", traits: remote},
	{names: "down rm", options: "-v,--volumes -f,--force"},
	{names: "up", options: "-d,--detach -V,--renew-anon-volumes"},
	{names: "ps logs config", options: "-f,--follow", effect: ReadsOnly},
}

var kubernetesKinds = []program{{
	names: "namespace,namespaces,ns pod,pods,po deployment,deployments,deploy service,services,svc node,nodes,no " +
		"statefulset,statefulsets,sts daemonset,daemonsets,ds replicaset,replicasets,rs job,jobs cronjob,cronjobs,cj " +
		"configmap,configmaps,cm secret,secrets ingress,ingresses,ing serviceaccount,serviceaccounts,sa " +
		"persistentvolume,persistentvolumes,pv persistentvolumeclaim,persistentvolumeclaims,pvc " +
		"customresourcedefinition,customresourcedefinitions,crd,crds",
	traits: inherits,
}}
