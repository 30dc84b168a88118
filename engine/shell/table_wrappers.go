package shell

// These programs run others. One that reads only adds nothing of its own to
// what the program inside it does.
var wrapperPrograms = []program{
	{
		names: "sh,shell bash zsh dash ksh ash mksh fish", operands: "source", traits: readsScript | versioned,
		effect: ReadsOnly,
		options: "-c:script -s:code -n:data --version:data -o= -O= +o= +O= +e +u +x +H --rcfile,--init-file= " +
			"-e -u -x -l,--login -i -v --norc --noprofile --posix",
	},
	{names: "eval", operands: "line", traits: inShell, effect: ReadsOnly},
	{names: "source,.", operands: "source", traits: inShell, effect: ReadsOnly},
	{names: "command", options: "-v:data -V:data -p", operands: "command", traits: inShell, effect: ReadsOnly},
	{names: "builtin noglob nocorrect", operands: "command", traits: inShell, effect: ReadsOnly},
	{names: "exec", options: "-a= -c -l", operands: "command", effect: ReadsOnly},
	{names: "trap", options: "-p:data -l:data", operands: "hook data", effect: ReadsOnly},
	{
		names: "sudo doas", operands: "command", traits: readsScript, effect: ReadsOnly,
		options: "-u,--user= -g,--group= -D,--chdir=dir -R,--chroot= -C,--close-from= -p,--prompt= -r,--role= " +
			"-t,--type= -T,--command-timeout= -U,--other-user= --host= --preserve-env=? -E -H -n -S -b -k -i,--login " +
			"-s,--shell -l,--list:data -e,--edit:write",
	},
	{
		names: "su runuser sg", traits: readsScript, effect: ReadsOnly,
		options: "-c,--command,--session-command=hook -u,--user=:command -s,--shell= -g,--group= -G,--supp-group= " +
			"-,-l,--login",
	},
	{
		names:    "env",
		options:  "-u,--unset= -C,--chdir=dir -S,--split-string=line -a,--argv0= -P= -,-i,--ignore-environment",
		operands: "command", effect: ReadsOnly,
	},
	{
		names: "timeout,gtimeout", options: "-s,--signal= -k,--kill-after= -v,--verbose --foreground --preserve-status",
		operands: "data command", effect: ReadsOnly,
	},
	{names: "time,gtime", options: "-f,--format= -o,--output=write", operands: "command", effect: ReadsOnly},
	{names: "nice", options: "-n,--adjustment=", operands: "command", effect: ReadsOnly},
	{names: "ionice", options: "-c,--class= -n,--classdata= -p,--pid=", operands: "command", effect: ReadsOnly},
	{names: "stdbuf", options: "-i,--input= -o,--output= -e,--error=", operands: "command", effect: ReadsOnly},
	{names: "setsid busybox unbuffer chronic rlwrap winpty", operands: "command", effect: ReadsOnly},
	{
		names: "arch xcrun", options: "-arch= -sdk= -toolchain= -f,-find:data", operands: "command", traits: oneDash,
		effect: ReadsOnly,
	},
	{names: "proxychains proxychains4", options: "-f=", operands: "command", effect: ReadsOnly},
	{
		names: "numactl", options: "-N,--cpunodebind= -m,--membind= -C,--physcpubind= -i,--interleave=",
		operands: "command", effect: ReadsOnly,
	},
	{names: "at batch", traits: readsScript},
	{names: "caffeinate", options: "-t= -w=", operands: "command", effect: ReadsOnly},
	{names: "taskset chrt gosu su-exec faketime", operands: "data command", effect: ReadsOnly},
	{names: "nohup fakeroot eatmydata entr ifne torsocks pkexec valgrind cross-env corepack", operands: "command"},
	{
		names: "flock", options: "-c,--command=hook -w,--wait,--timeout= -E,--conflict-exit-code=",
		operands: "data command",
	},
	{
		names: "watch", options: "-n,--interval= -d,--differences=? -q,--equexit= -x,--exec:command", operands: "line",
		effect: ReadsOnly,
	},
	{names: "script", options: "-c,--command=hook -t,--timing=?", operands: "write command"},
	{names: "strace ltrace", options: "-e= -o=write -p= -s= -u= -E= -P=", operands: "command"},
	{
		names: "xvfb-run", options: "-s,--server-args= -n,--server-num= -e,--error-file= -f,--auth-file=",
		operands: "command",
	},
	{names: "ssh-agent", options: "-a= -E= -P= -t=", operands: "command", effect: ReadsOnly},
	{names: "sshpass", options: "-p= -f=read -d= -P=", operands: "command", effect: ReadsOnly},
	{names: "unshare setpriv prlimit firejail dbus-run-session", operands: "command"},
	{names: "nsenter", options: "-t,--target=", operands: "command", traits: remote},
	{
		names: "systemd-run", options: "-u,--unit= -p,--property= -E,--setenv= --uid= --working-directory=dir",
		operands: "command",
	},
	{names: "screen", options: "-S= -c= -t= -r:data -X:data", operands: "command"},
	{names: "tmux", options: "-L= -S= -f=", subcommands: []program{
		{
			names: "new-session,new new-window,neww split-window,splitw", options: "-s= -n= -t= -c=dir -e= -x= -y=",
			operands: "line",
		},
	}},
	{names: "concurrently", options: "-n,--names= -c,--prefix-colors= -p,--prefix= -s,--success=", operands: "hook"},
	{names: "retry", options: "-t,--times= -d,--delay= -u,--until=", operands: "command"},
	{
		names: "dotenv", options: "-e,-f,--file= -v= -c=", operands: "command",
		subcommands: []program{{names: "run", operands: "command"}},
	},
	{
		names:    "hyperfine",
		options:  "-w,--warmup= -r,--runs= -n,--command-name= -p,--prepare=hook -s,--setup=hook -c,--cleanup=hook",
		operands: "hook",
	},
	{
		names: "xargs,gxargs", operands: "command", traits: feeds, effect: ReadsOnly,
		options: "-I=marker -J=marker -i,--replace=?marker -n,--max-args= -P,--max-procs= -L= -l,--max-lines=? " +
			"-d,--delimiter= -s,--max-chars= -E= -e,--eof=? -a,--arg-file=read -0,--null -r,--no-run-if-empty " +
			"-t,--verbose",
	},
	{
		names: "parallel", operands: "line", traits: feeds,
		options: "-j,--jobs,-P= -n= -N= -I=marker -a,--arg-file=read --halt= --delay= --timeout= --retries= " +
			"--joblog= --results= --colsep= --dry-run,--dryrun:data",
	},
	{
		names: "find,gfind", operands: "data", traits: oneDash | lists, effect: ReadsOnly,
		options: "-exec=exec -execdir=exec -ok=exec -okdir=exec -delete:sweep -fprint=write -fprint0=write " +
			"-fls=write -fprintf=write -name= -iname= -path= -ipath= -wholename= -regex= -iregex= -regextype= " +
			"-lname= -type= -xtype= -maxdepth= -mindepth= -mtime= -mmin= -atime= -amin= -ctime= -cmin= -newer= " +
			"-newermt= -size= -perm= -user= -group= -links= -samefile= -printf=",
	},
	{
		names:   "fd,fdfind",
		options: "-x,--exec=exec -X,--exec-batch=exec -e,--extension= -t,--type= -E,--exclude= -d,--max-depth=",
		effect:  ReadsOnly,
	},
	{names: "cmd", subcommands: []program{{names: "/c,/C,//c", operands: "line"}}},
	{
		names: "pwsh,powershell", operands: "line", traits: cmdlet | powerShell | readsScript, effect: ReadsOnly,
		options: "-Command,-c=line -File,-f=source -EncodedCommand,-e,-ec=encoded -ExecutionPolicy,-ex,-ep= " +
			"-WorkingDirectory,-wd=dir -WindowStyle,-w= -InputFormat,-if= -OutputFormat,-o,-of= -NoProfile,-nop " +
			"-NonInteractive -NoLogo -NoExit -Login -Version:data",
	},
	{names: "wsl", options: "-d,--distribution= -u,--user= --cd= -e,--exec", operands: "command", traits: remote},

	{
		names: "ssh", operands: "data line", traits: remote | readsScript,
		options: "-b= -c= -D= -E= -e= -F= -i= -J= -L= -l= -m= -O= -o= -p= -R= -S= -W= -w= -t -T -A -q -n -v",
	},
	{names: "vagrant", subcommands: []program{{names: "ssh", options: "-c,--command=hook", traits: remote}}},
	{names: "chroot", options: "--userspec= --groups=", operands: "data command", traits: remote},
}
