package shell

// These are the shell's own commands and the programs that work on files.
var filePrograms = []program{
	{names: "cd pushd popd set shift unset", traits: inShell, effect: ReadsOnly},
	{names: "read mapfile", options: "-p= -d= -n= -N= -t= -u= -r", traits: inShell, effect: ReadsOnly},
	{names: "alias", operands: "alias", effect: ReadsOnly},
	{names: "echo printf [ test :", operands: "code", effect: ReadsOnly},
	{
		names: "true false pwd exit return break continue wait sleep which type whereis hash unalias shopt umask " +
			"ulimit jobs kill date whoami id uname hostname nproc uptime free df du ps pgrep lsof printenv basename " +
			"dirname realpath readlink stat file seq expr tr yes man help clear tput getconf",
		effect: ReadsOnly,
	},
	{names: "ls", traits: lists, effect: ReadsOnly},
	{names: "tree", options: "-o=write -L= -I= -P=", effect: ReadsOnly},
	{
		names: "cat tac nl wc less more bat,batcat rev strings od hexdump cmp comm md5sum sha1sum sha256sum " +
			"shasum cksum zcat",
		operands: "read", effect: ReadsOnly,
	},
	{names: "head tail", options: "-n,--lines= -c,--bytes= -f,--follow=? --pid=", operands: "read", effect: ReadsOnly},
	{
		names: "cut paste", options: "-d,--delimiter= -f,--fields= -c,--characters= -b,--bytes=", operands: "read",
		effect: ReadsOnly,
	},
	{names: "column fold", options: "-s= -w= -c=", operands: "read", effect: ReadsOnly},
	{names: "base64", options: "-w,--wrap= -o,--output=write", operands: "read", effect: ReadsOnly},
	{
		names: "sort", options: "-o,--output=write -k,--key= -t,--field-separator= -S= -T=", operands: "read",
		effect: ReadsOnly,
	},
	{names: "uniq xxd", options: "-f= -s= -w= -l= -g=", operands: "read write", effect: ReadsOnly},
	{names: "diff", options: "-U= -C= -x,--exclude= -I= --label=", operands: "read", effect: ReadsOnly},
	{
		names: "grep,egrep,fgrep zgrep", operands: "pattern read", effect: ReadsOnly,
		options: "-e,--regexp=pattern -f,--file=pattern -A,--after-context= -B,--before-context= -C,--context= " +
			"-m,--max-count= -d= --include=filter --exclude= --exclude-dir= --color=?",
	},
	{
		names: "rg ag ack", operands: "pattern read", effect: ReadsOnly,
		options: "-e,--regexp=pattern -f,--file=pattern -A,--after-context= -B,--before-context= -C,--context= " +
			"-m,--max-count= -g,--glob=filter --iglob=filter -t,--type= -T,--type-not= -r,--replace= -j,--threads= " +
			"-d,--max-depth= -M,--max-columns= --color= --sort= --files:data",
	},
	{
		names: "jq", operands: "pattern read", effect: ReadsOnly,
		options: "--arg=pair --argjson=pair --slurpfile=pair --rawfile=pair -f,--from-file=pattern --indent=",
	},
	{
		names: "yq", options: "-i,--inplace:pattern,write -o,--output-format= -p=", operands: "pattern read",
		effect: ReadsOnly,
	},
	{
		names: "sed,gsed", operands: "pattern read", effect: ReadsOnly,
		options: "-i,--in-place=?:pattern,write -e,--expression=pattern -f,--file=pattern -l= -n,--quiet -E,-r",
	},
	{names: "awk,gawk,mawk", options: "-F= -v= -f=pattern -i=:pattern,write", operands: "pattern read"},
	{
		names: "perl ruby", options: "-i=?:pattern,write -e=pattern -E=pattern -I= -M= -m= -r= -p -n",
		operands: "pattern guess",
	},
	{names: "sd", options: "-p,--preview:data,data,read -f,--flags=", operands: "data data write"},
	{names: "tee", options: "-a,--append:append", operands: "write", traits: stores, effect: ReadsOnly},
	{names: "sponge vi vim nvim nano emacs ed ex dos2unix unix2dos", operands: "write"},
	{names: "touch truncate", options: "-s,--size= -r,--reference= -d,--date= -t=", operands: "write"},
	{names: "chmod chown chgrp", options: "-R,--recursive", operands: "data write"},
	{names: "dd", operands: "keyed"},
	{names: "mkdir", options: "-m,--mode= -p,--parents", operands: "make"},
	{
		names: "rm", options: "-r,-R,--recursive -f,--force -i -I -d,--dir -v,--verbose --no-preserve-root",
		operands: "delete",
	},
	{names: "rmdir unlink trash rimraf", operands: "delete"},
	{names: "shred", options: "-n,--iterations= -s,--size=", operands: "delete"},
	{
		names: "cp", options: "-t,--target-directory=target -S,--suffix= -r,-R,--recursive -f,--force -a,--archive",
		operands: "read target",
	},
	{
		names:    "install",
		options:  "-t,--target-directory=target -d,--directory:make -m,--mode= -o,--owner= -g,--group=",
		operands: "read target",
	},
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
	{
		names: "patch", options: "-p,--strip= -i,--input=read -o,--output=write -d,--directory=dir",
		operands: "write read",
	},
}
