package shell

// These are the shell's own commands and the programs that work on files.
var filePrograms = []program{
	{names: "cd pushd popd set shift unset", traits: inShell, effect: ReadsOnly},
	{names: "read mapfile", options: "-p= -d= -n= -N= -t= -u= -r", traits: inShell, effect: ReadsOnly},
	{names: "alias", operands: "alias", effect: ReadsOnly},
	{names: "echo printf [ test :", operands: "code", effect: ReadsOnly},
	{
		names: "ls true false pwd exit return break continue wait sleep which type whereis hash unalias shopt umask ulimit jobs kill " +
			"date whoami id uname hostname nproc uptime free df du ps pgrep lsof printenv basename dirname realpath readlink " +
			"stat file seq expr tr yes man help clear tput getconf",
		effect: ReadsOnly,
	},
	{names: "tree", options: "-o=write -L= -I= -P=", effect: ReadsOnly},
	{
		names:    "cat tac nl wc less more bat,batcat rev strings od hexdump cmp comm md5sum sha1sum sha256sum shasum cksum zcat",
		operands: "read", effect: ReadsOnly,
	},
	{names: "head tail", options: "-n,--lines= -c,--bytes= -f,--follow=? --pid=", operands: "read", effect: ReadsOnly},
	{names: "cut paste", options: "-d,--delimiter= -f,--fields= -c,--characters= -b,--bytes=", operands: "read", effect: ReadsOnly},
	{names: "column fold", options: "-s= -w= -c=", operands: "read", effect: ReadsOnly},
	{names: "base64", options: "-w,--wrap= -o,--output=write", operands: "read", effect: ReadsOnly},
	{names: "sort", options: "-o,--output=write -k,--key= -t,--field-separator= -S= -T=", operands: "read", effect: ReadsOnly},
	{names: "uniq xxd", options: "-f= -s= -w= -l= -g=", operands: "read write", effect: ReadsOnly},
	{names: "diff", options: "-U= -C= -x,--exclude= -I= --label=", operands: "read", effect: ReadsOnly},
	{
		names: "grep,egrep,fgrep zgrep", operands: "pattern read", effect: ReadsOnly,
		options: "-e,--regexp=pattern -f,--file=pattern -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= " +
			"-d= --include= --exclude= --exclude-dir= --color=?",
	},
	{
		names: "rg ag ack", operands: "pattern read", effect: ReadsOnly,
		options: "-e,--regexp=pattern -f,--file=pattern -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= " +
			"-g,--glob= --iglob= -t,--type= -T,--type-not= -r,--replace= -j,--threads= -d,--max-depth= -M,--max-columns= " +
			"--color= --sort= --files:data",
	},
	{
		names: "jq", operands: "pattern read", effect: ReadsOnly,
		options: "--arg=pair --argjson=pair --slurpfile=pair --rawfile=pair -f,--from-file=pattern --indent=",
	},
	{names: "yq", options: "-i,--inplace:pattern,write -o,--output-format= -p=", operands: "pattern read", effect: ReadsOnly},
	{
		names: "sed,gsed", operands: "pattern read", effect: ReadsOnly,
		options: "-i,--in-place=?:pattern,write -e,--expression=pattern -f,--file=pattern -l= -n,--quiet -E,-r",
	},
	{names: "awk,gawk,mawk", options: "-F= -v= -f=pattern -i=:pattern,write", operands: "pattern read"},
	{names: "perl ruby", options: "-i=?:pattern,write -e=pattern -E=pattern -I= -M= -m= -r= -p -n", operands: "pattern guess"},
	{names: "sd", options: "-p,--preview:data,data,read -f,--flags=", operands: "data data write"},
	{names: "tee", options: "-a,--append:append", operands: "write", effect: ReadsOnly},
	{names: "sponge vi vim nvim nano emacs ed ex dos2unix unix2dos", operands: "write"},
	{names: "touch truncate", options: "-s,--size= -r,--reference= -d,--date= -t=", operands: "write"},
	{names: "chmod chown chgrp", options: "-R,--recursive", operands: "data write"},
	{names: "dd", operands: "keyed"},
	{names: "mkdir", options: "-m,--mode= -p,--parents", operands: "make"},
	{names: "rm", options: "-r,-R,--recursive -f,--force -i -I -d,--dir -v,--verbose --no-preserve-root", operands: "delete"},
	{names: "rmdir unlink trash rimraf", operands: "delete"},
	{names: "shred", options: "-n,--iterations= -s,--size=", operands: "delete"},
	{names: "cp", options: "-t,--target-directory=target -S,--suffix= -r,-R,--recursive -f,--force -a,--archive", operands: "read target"},
	{names: "install", options: "-t,--target-directory=target -d,--directory:make -m,--mode= -o,--owner= -g,--group=", operands: "read target"},
	{
		names: "rsync", operands: "read target", traits: hosts,
		options: "-e,--rsh= -f,--filter= --exclude= --include= --exclude-from= --files-from= -n,--dry-run",
	},
	{names: "tar", options: "--exclude=", operands: "guess"},
	{names: "zip", options: "-x,--exclude=", operands: "guess"},
	{names: "unzip", options: "-d=make", operands: "read data"},
	{names: "ssh-add ssh-keygen"}, // they show no private key
	{names: "scp", options: "-P= -i= -o= -F= -J=", operands: "read target", traits: hosts},
	{names: "mv", options: "-t,--target-directory=target -S,--suffix= -f,--force", operands: "delete target"},
	{names: "ln", options: "-t,--target-directory=target -s,--symbolic -f,--force", operands: "data target"},
	{names: "patch", options: "-p,--strip= -i,--input=read -o,--output=write -d,--directory=dir", operands: "write read"},
}

// These are listed for their options, so that a value is never taken for a
// subcommand or a flag.
var toolPrograms = []program{
	{
		names: "pip", traits: versioned,
		options: "--python= --proxy= --log,--log-file= --retries= --resume-retries= --timeout,--default-timeout= --exists-action= " +
			"--trusted-host= --cert= --client-cert= --cache-dir= --keyring-provider= --use-feature= --use-deprecated= " +
			"-q,--quiet -v,--verbose -V,--version --isolated --debug --no-input --no-color --no-cache-dir " +
			"--require-virtualenv --disable-pip-version-check -h,--help",
		subcommands: []program{
			{
				names: "install uninstall download wheel",
				options: "-r,--requirement=read -c,--constraint=read -e,--editable= -t,--target= -i,--index-url= " +
					"--extra-index-url= -f,--find-links= -U,--upgrade -y,--yes",
			},
			{names: "list show freeze check help index search inspect debug", effect: ReadsOnly},
		},
	},
	{
		names: "curl", effect: ReadsOnly,
		options: "-X,--request= -H,--header= -d,--data= --data-raw= --data-binary= --data-urlencode= --json= -F,--form= -u,--user= " +
			"-A,--user-agent= -e,--referer= -b,--cookie= -c,--cookie-jar=write -D,--dump-header=write -o,--output=write " +
			"-O,--remote-name:restore -T,--upload-file=read -w,--write-out= -m,--max-time= --connect-timeout= --retry= -x,--proxy= " +
			"--proto= -k,--insecure -s,--silent -S,--show-error -L,--location -f,--fail",
	},
	{names: "wget", options: "-O,--output-document=write -o,--output-file=write -P,--directory-prefix= --header= -U,--user-agent= -q,--quiet"},
	{names: "make,gmake", options: "-C,--directory=dir -f,--file=read -j,--jobs=? -n,--dry-run -s,--silent -k,--keep-going -B"},
	{names: "go", options: "-C=dir -run= -bench= -tags= -count= -timeout= -o=write -ldflags= -coverprofile=write", traits: oneDash, subcommands: []program{
		{names: "version doc list vet help", effect: ReadsOnly},
	}},
	{names: "cargo", options: "-p,--package= --manifest-path= -F,--features= --target= --config= --color= -Z= -q,--quiet +stable +beta +nightly"},
	{names: "terraform tofu", options: "-chdir=dir -var= -var-file= -target= -out= -auto-approve -destroy", traits: oneDash},
	{names: "helm", options: "-n,--namespace= --kube-context= --kubeconfig= -f,--values= --set="},
	{names: "aws", options: "--profile= --region= --output= --endpoint-url= --query="},
	{names: "apt,apt-get", options: "-o,--option= -t,--target-release= -y,--yes -q,--quiet"},
	{names: "pytest", options: "-k= -m= -c= -p= -o= -W= -n="},
	{names: "node", options: "-e,--eval=code -p,--print=code -r,--require= --import= --env-file=", operands: "command"},
	{names: "psql", options: "-c,--command= -d,--dbname= -h,--host= -U,--username= -p,--port= -f,--file=read"},
	{names: "kelpie", options: "-c,--config= --from= --id= --scope= --action= --run= --valid= --invalid= --command= -m,--message= --prompt= -h,--help", subcommands: []program{
		{names: "check", options: "--fix:restore --format= --since= --fail-on= --shard=", effect: ReadsOnly},
		{names: "explain guide doctor", effect: ReadsOnly},
		{names: "task rule pack", subcommands: []program{
			{names: "status list,ls show", effect: ReadsOnly},
			{names: "remove,rm"},
		}},
	}},
}
