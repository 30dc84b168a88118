package shell

// These are listed for their options, so that a value is never taken for a
// subcommand or a flag.
var toolPrograms = []program{
	{
		names: "curl", effect: ReadsOnly,
		options: "-X,--request= -H,--header= -d,--data= --data-raw= --data-binary= --data-urlencode= --json= " +
			"-F,--form= -u,--user= -A,--user-agent= -e,--referer= -b,--cookie= -c,--cookie-jar=write " +
			"-D,--dump-header=write -o,--output=write -O,--remote-name:restore -T,--upload-file=read -w,--write-out= " +
			"-m,--max-time= --connect-timeout= --retry= -x,--proxy= --proto= -k,--insecure -s,--silent " +
			"-S,--show-error -L,--location -f,--fail",
	},
	{
		names: "wget",
		options: "-O,--output-document=write -o,--output-file=write -P,--directory-prefix= --header= " +
			"-U,--user-agent= -q,--quiet",
	},
	{
		names: "make,gmake", traits: targets,
		options: "-C,--directory=dir -f,--file,--makefile=read -j,--jobs=? -l,--load-average=? -E,--eval= " +
			"-I,--include-dir= -o,--old-file= -W,--what-if= -O,--output-sync=? -n,--just-print,--recon,--dry-run " +
			"-s,--silent -k,--keep-going -B",
	},
	{
		names: "mvn,mvnw", options: "-f,--file= -pl,--projects= -P= -D= -T= -s,--settings= -q,--quiet -B",
		traits: targets,
	},
	{
		names: "gradle,gradlew", options: "-p,--project-dir=dir -x,--exclude-task= -P= -D= --tests= -m,--dry-run",
		traits: targets,
	},
	{
		names: "rake", options: "-f,--rakefile= -C,--directory=dir -T,--tasks= -D,--describe= -n,--dry-run",
		traits: targets,
	},
	{
		names: "rails", operands: "data", traits: targets, options: "-e,--environment= -h,--help",
		subcommands: []program{{names: "generate,g destroy,d runner,r console,c server,s test,t dbconsole,db"}},
	},
	{names: "php", options: "-r=code -d= -c= -S= -t= -l:read", operands: "command"},
	{
		names: "go", options: "-C=dir -run= -bench= -tags= -count= -timeout= -o=write -ldflags= -coverprofile=write",
		traits: oneDash,
		subcommands: []program{
			{names: "version doc list vet help", effect: ReadsOnly},
		},
	},
	{names: "pytest", options: "-k= -m= -c= -p= -o= -W= -n="},
	{names: "node", options: "-e,--eval=code -p,--print=code -r,--require= --import= --env-file=", operands: "command"},
	{
		names: "kelpie",
		options: "-c,--config= --from= --id= --scope= --action= --run= --valid= --invalid= --command= -m,--message= " +
			"--prompt= -h,--help",
		subcommands: []program{
			{names: "check", options: "--fix:restore --format= --since= --fail-on= --shard=", effect: ReadsOnly},
			{names: "explain guide doctor", effect: ReadsOnly},
			{names: "task rule pack", subcommands: []program{
				{names: "status list,ls show", effect: ReadsOnly},
				{names: "remove,rm"},
			}},
		},
	},
}
