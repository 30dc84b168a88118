package shell

const (
	uvOptions = "--directory=dir --project= -p,--python= -w,--with= --with-editable= --with-requirements= --from= --package= " +
		"--extra= --no-extra= --group= --no-group= --only-group= --env-file= --index= --default-index= -i,--index-url= " +
		"--extra-index-url= -f,--find-links= --index-strategy= --keyring-provider= --resolution= --prerelease= --fork-strategy= " +
		"-C,--config-setting= --exclude-newer= --link-mode= -P,--upgrade-package= --reinstall-package= --refresh-package= " +
		"--no-build-package= --no-binary-package= --no-build-isolation-package= --python-preference= --python-platform= " +
		"--cache-dir= --config-file= --color= --allow-insecure-host= -c,--constraints= --overrides= -r,--requirements= " +
		"--config-settings-package= --exclude-newer-package= --no-sources-package= --torch-backend= -b,--build-constraints= " +
		"-q,--quiet -v,--verbose -n,--no-cache -U,--upgrade -m,--module --offline --frozen --locked -h,--help"
	npmOptions = "--prefix=dir -w,--workspace= -p,--package= --registry= --cache= --userconfig= --loglevel= --tag= --otp= " +
		"--access= --omit= --include= -g,--global -f,--force -y,--yes -s,--silent -q,--quiet -D,--save-dev -h,--help"
	containerOptions = "-e,--env= --env-file= -u,--user= -w,--workdir= -v,--volume= -p,--publish= -l,--label= -m,--memory= " +
		"-h,--hostname= --name= --network,--net= --mount= --platform= --entrypoint=program --add-host= --cap-add= --cap-drop= --cpus= " +
		"--device= --gpus= --pull= --restart= --security-opt= --shm-size= --tmpfs= --ulimit= --index= " +
		"-a,--attach= -c,--cpu-shares= --cpuset-cpus= --cgroupns= --cidfile= --detach-keys= --dns= --expose= --group-add= " +
		"--health-cmd= --health-interval= --health-retries= --health-timeout= --ip= --ipc= --link= --log-driver= --log-opt= " +
		"--memory-swap= --network-alias= --pid= --pids-limit= --pod= --runtime= --stop-signal= --stop-timeout= --sysctl= " +
		"--userns= --uts= --volumes-from= " +
		"-i,--interactive -t,--tty -d,--detach -T --rm"
)

// These programs run others. One that reads only adds nothing of its own to
// what the program inside it does.
var wrapperPrograms = []program{
	{
		names: "sh,shell bash zsh dash ksh ash mksh fish", operands: "source", traits: readsScript | versioned, effect: ReadsOnly,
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
		options: "-u,--user= -g,--group= -D,--chdir=dir -R,--chroot= -C,--close-from= -p,--prompt= -r,--role= -t,--type= " +
			"-T,--command-timeout= -U,--other-user= --host= --preserve-env=? -E -H -n -S -b -k -i,--login -s,--shell " +
			"-l,--list:data -e,--edit:write",
	},
	{
		names: "su runuser sg", traits: readsScript, effect: ReadsOnly,
		options: "-c,--command,--session-command=hook -u,--user=:command -s,--shell= -g,--group= -G,--supp-group= -,-l,--login",
	},
	{names: "env", options: "-u,--unset= -C,--chdir=dir -S,--split-string=line -a,--argv0= -P= -,-i,--ignore-environment", operands: "command", effect: ReadsOnly},
	{names: "timeout,gtimeout", options: "-s,--signal= -k,--kill-after= -v,--verbose --foreground --preserve-status", operands: "data command", effect: ReadsOnly},
	{names: "time,gtime", options: "-f,--format= -o,--output=write", operands: "command", effect: ReadsOnly},
	{names: "nice", options: "-n,--adjustment=", operands: "command", effect: ReadsOnly},
	{names: "ionice", options: "-c,--class= -n,--classdata= -p,--pid=", operands: "command", effect: ReadsOnly},
	{names: "stdbuf", options: "-i,--input= -o,--output= -e,--error=", operands: "command", effect: ReadsOnly},
	{names: "setsid busybox unbuffer chronic rlwrap winpty", operands: "command", effect: ReadsOnly},
	{names: "arch xcrun", options: "-arch= -sdk= -toolchain= -f,-find:data", operands: "command", traits: oneDash, effect: ReadsOnly},
	{names: "proxychains proxychains4", options: "-f=", operands: "command", effect: ReadsOnly},
	{names: "numactl", options: "-N,--cpunodebind= -m,--membind= -C,--physcpubind= -i,--interleave=", operands: "command", effect: ReadsOnly},
	{names: "at batch", traits: readsScript},
	{names: "caffeinate", options: "-t= -w=", operands: "command", effect: ReadsOnly},
	{names: "taskset chrt gosu su-exec faketime", operands: "data command", effect: ReadsOnly},
	{names: "nohup fakeroot eatmydata entr ifne torsocks pkexec valgrind cross-env corepack", operands: "command"},
	{names: "flock", options: "-c,--command=hook -w,--wait,--timeout= -E,--conflict-exit-code=", operands: "data command"},
	{names: "watch", options: "-n,--interval= -d,--differences=? -q,--equexit= -x,--exec:command", operands: "line", effect: ReadsOnly},
	{names: "script", options: "-c,--command=hook -t,--timing=?", operands: "write command"},
	{names: "strace ltrace", options: "-e= -o=write -p= -s= -u= -E= -P=", operands: "command"},
	{names: "xvfb-run", options: "-s,--server-args= -n,--server-num= -e,--error-file= -f,--auth-file=", operands: "command"},
	{names: "ssh-agent", options: "-a= -E= -P= -t=", operands: "command", effect: ReadsOnly},
	{names: "sshpass", options: "-p= -f=read -d= -P=", operands: "command", effect: ReadsOnly},
	{names: "unshare setpriv prlimit firejail dbus-run-session", operands: "command"},
	{names: "nsenter", options: "-t,--target=", operands: "command", traits: remote},
	{names: "systemd-run", options: "-u,--unit= -p,--property= -E,--setenv= --uid= --working-directory=dir", operands: "command"},
	{names: "screen", options: "-S= -c= -t= -r:data -X:data", operands: "command"},
	{names: "tmux", options: "-L= -S= -f=", subcommands: []program{
		{names: "new-session,new new-window,neww split-window,splitw", options: "-s= -n= -t= -c=dir -e= -x= -y=", operands: "line"},
	}},
	{names: "concurrently", options: "-n,--names= -c,--prefix-colors= -p,--prefix= -s,--success=", operands: "hook"},
	{names: "retry", options: "-t,--times= -d,--delay= -u,--until=", operands: "command"},
	{names: "dotenv", options: "-e,-f,--file= -v= -c=", operands: "command", subcommands: []program{{names: "run", operands: "command"}}},
	{names: "hyperfine", options: "-w,--warmup= -r,--runs= -n,--command-name= -p,--prepare=hook -s,--setup=hook -c,--cleanup=hook", operands: "hook"},
	{
		names: "xargs,gxargs", operands: "command", traits: feeds, effect: ReadsOnly,
		options: "-I=marker -J=marker -i,--replace=?marker -n,--max-args= -P,--max-procs= -L= -l,--max-lines=? -d,--delimiter= " +
			"-s,--max-chars= -E= -e,--eof=? -a,--arg-file=read -0,--null -r,--no-run-if-empty -t,--verbose",
	},
	{
		names: "parallel", operands: "line", traits: feeds,
		options: "-j,--jobs,-P= -n= -N= -I=marker -a,--arg-file=read --halt= --delay= --timeout= --retries= --joblog= --results= " +
			"--colsep= --dry-run,--dryrun:data",
	},
	{
		names: "find,gfind", operands: "data", traits: oneDash, effect: ReadsOnly,
		options: "-exec=exec -execdir=exec -ok=exec -okdir=exec -delete:sweep -fprint=write -fprint0=write -fls=write -fprintf=write " +
			"-name= -iname= -path= -ipath= -wholename= -regex= -iregex= -regextype= -lname= -type= -xtype= -maxdepth= -mindepth= " +
			"-mtime= -mmin= -atime= -amin= -ctime= -cmin= -newer= -newermt= -size= -perm= -user= -group= -links= -samefile= -printf=",
	},
	{names: "fd,fdfind", options: "-x,--exec=exec -X,--exec-batch=exec -e,--extension= -t,--type= -E,--exclude= -d,--max-depth=", effect: ReadsOnly},
	{names: "cmd", subcommands: []program{{names: "/c,/C,//c", operands: "line"}}},
	{names: "pwsh,powershell", options: "-c,-Command,-command=line -ExecutionPolicy= -File=code", traits: oneDash},
	{names: "wsl", options: "-d,--distribution= -u,--user= --cd= -e,--exec", operands: "command", traits: remote},

	{
		names: "python,py pypy", operands: "command", traits: versioned,
		options: "-m=command -c=code -W= -X= --check-hash-based-pycs= -I -E -s -S -B -O -u -q -b -P -V,--version",
	},
	{names: "uv", options: uvOptions, subcommands: []program{
		{names: "run", operands: "command"},
		{names: "tool", subcommands: []program{{names: "run", operands: "command"}}},
		{names: "pip", subcommands: []program{{names: "list show freeze tree check", effect: ReadsOnly}}},
		{names: "add remove sync lock venv init build publish python export tree"},
	}},
	{names: "uvx", options: uvOptions, operands: "command"},
	{names: "pipx", options: "--spec= --python= --pip-args= -i,--index-url=", subcommands: []program{
		{names: "run", operands: "command"},
		{names: "runpip", operands: "data command", runs: "pip"},
	}},
	{
		names: "poetry pipenv pdm hatch rye pixi", subcommands: []program{{names: "run", operands: "command"}},
		options: "-C,--directory=dir -P,-p,--project= -e,--env,--environment= --python= --manifest-path= -q,--quiet -v,--verbose",
	},
	{names: "conda mamba micromamba", options: "-n,--name= -p,--prefix= --cwd=dir", subcommands: []program{{names: "run", operands: "command"}}},
	{names: "tox", subcommands: []program{{names: "exec,e", options: "-e= --:command"}}},
	{names: "coverage", subcommands: []program{{names: "run", options: "--source= --rcfile= --include= --omit=", operands: "command"}}},
	{names: "pyenv rbenv nodenv asdf bundle,bundler", subcommands: []program{{names: "exec", operands: "command"}}},
	{names: "lerna", options: "--scope= --ignore= --concurrency=", subcommands: []program{{names: "exec", operands: "line"}}},
	{names: "direnv aws-vault", subcommands: []program{{names: "exec", operands: "data command"}}},
	{names: "rustup", subcommands: []program{{names: "run", operands: "data command"}}},
	{names: "op doppler infisical devbox", options: "--env-file= --env= -p,--project= -c,--config=", subcommands: []program{{names: "run", operands: "command"}}},
	{names: "mise", options: "-C,--cd=dir", subcommands: []program{{names: "exec,x", options: "-c,--command=hook --:command"}}},
	{names: "nix", subcommands: []program{{names: "develop shell", options: "-c,--command=command"}}},
	{names: "nix-shell", options: "--run=hook --command=hook"},
	{names: "npx pnpx bunx", options: npmOptions + " -c,--call=hook", operands: "command"},
	{names: "npm", options: npmOptions, subcommands: []program{
		{names: "exec,x", options: "-c,--call=hook", operands: "command"},
		{names: "install,i,add uninstall,remove,rm,un update,up,upgrade ci,clean-install run,run-script test,t publish"},
		{names: "ls,list view,info,show outdated explain,why whoami root prefix search help", effect: ReadsOnly},
	}},
	{
		names: "pnpm yarn bun", options: "-C,--dir,--cwd=dir -F,--filter= -p,--package= --registry= -r,--recursive -w,--workspace-root -g,--global -s,--silent",
		subcommands: []program{
			{names: "exec dlx x", options: "-c,--shell-mode:line", operands: "command"},
			{names: "workspace", operands: "data command", runs: "yarn"},
			{names: "workspaces", subcommands: []program{{names: "foreach", options: "--from= --include= --exclude= -j,--jobs=", operands: "command", runs: "yarn"}}},
			{names: "install,i add remove,rm update,up,upgrade run test publish"},
			{names: "ls,list why outdated info", effect: ReadsOnly},
		},
	},

	{
		names: "ssh", operands: "data line", traits: remote | readsScript,
		options: "-b= -c= -D= -E= -e= -F= -i= -J= -L= -l= -m= -O= -o= -p= -R= -S= -W= -w= -t -T -A -q -n -v",
	},
	{names: "vagrant", subcommands: []program{{names: "ssh", options: "-c,--command=hook", traits: remote}}},
	{names: "chroot", options: "--userspec= --groups=", operands: "data command", traits: remote},
	{names: "docker podman nerdctl", options: "--context= -H,--host= --config= --log-level=", subcommands: []program{
		{names: "exec run", options: containerOptions, operands: "data command", traits: remote},
		{names: "container", subcommands: []program{{names: "exec run", options: containerOptions, operands: "data command", traits: remote}}},
		{names: "compose", options: composeOptions, subcommands: composeSubcommands},
		{names: "ps images logs inspect version info stats top", effect: ReadsOnly},
	}},
	{names: "docker-compose", options: composeOptions, subcommands: composeSubcommands},
	{
		names: "kubectl oc",
		options: "-n,--namespace= --context= --cluster= --kubeconfig= --user= -s,--server= -l,--selector= -o,--output= " +
			"-c,--container= -A,--all-namespaces",
		subcommands: []program{
			{names: "exec", options: "-i,--stdin -t,--tty", operands: "data command", traits: remote},
			{names: "apply create delete replace", options: "-f,--filename=read -k,--kustomize="},
			{names: "get describe logs top explain version", effect: ReadsOnly},
		},
	},
}

const composeOptions = "-f,--file= -p,--project-name= --profile= --env-file= --project-directory="

var composeSubcommands = []program{
	{names: "exec run", options: containerOptions, operands: "data command", traits: remote},
	{names: "down", options: "-v,--volumes"},
	{names: "ps logs config", options: "-f,--follow", effect: ReadsOnly},
}
