package shell

const (
	uvOptions = "--directory=dir --project= -p,--python= -w,--with= --with-editable= --with-requirements= --from= " +
		"--package= --extra= --no-extra= --group= --no-group= --only-group= --env-file= --index= --default-index= " +
		"-i,--index-url= --extra-index-url= -f,--find-links= --index-strategy= --keyring-provider= --resolution= " +
		"--prerelease= --fork-strategy= -C,--config-setting= --exclude-newer= --link-mode= -P,--upgrade-package= " +
		"--reinstall-package= --refresh-package= --no-build-package= --no-binary-package= " +
		"--no-build-isolation-package= --python-preference= --python-platform= --cache-dir= --config-file= --color= " +
		"--allow-insecure-host= -c,--constraints= --overrides= -r,--requirements= --config-settings-package= " +
		"--exclude-newer-package= --no-sources-package= --torch-backend= -b,--build-constraints= -q,--quiet " +
		"-v,--verbose -n,--no-cache -U,--upgrade -m,--module --offline --frozen --locked -h,--help"
	npmOptions = "--prefix=dir -w,--workspace= -p,--package= --registry= --cache= --userconfig= --loglevel= --tag= " +
		"--otp= --access= --omit= --include= --dry-run -g,--global -f,--force -y,--yes -s,--silent -q,--quiet " +
		"-D,--save-dev -h,--help"
)

// These manage packages and environments, and run programs in them.
var packagePrograms = []program{
	{
		names: "pip", traits: versioned,
		options: "--python= --proxy= --log,--log-file= --retries= --resume-retries= --timeout,--default-timeout= " +
			"--exists-action= --trusted-host= --cert= --client-cert= --cache-dir= --keyring-provider= --use-feature= " +
			"--use-deprecated= -q,--quiet -v,--verbose -V,--version --isolated --debug --no-input --no-color " +
			"--no-cache-dir --require-virtualenv --disable-pip-version-check -h,--help",
		subcommands: []program{
			{
				names: "install uninstall download wheel",
				options: "-r,--requirement=read -c,--constraint=read -e,--editable= -t,--target= -i,--index-url= " +
					"--extra-index-url= -f,--find-links= -U,--upgrade -y,--yes --dry-run --user",
			},
			{names: "list show freeze check help index search inspect debug", effect: ReadsOnly},
		},
	},
	{
		names: "python,py pypy", operands: "command", traits: versioned,
		options: "-m=command -c=code -W= -X= --check-hash-based-pycs= -I -E -s -S -B -O -u -q -b -P -V,--version",
	},
	{names: "uv", options: uvOptions, synonyms: "uv tool run|uvx", subcommands: []program{
		{names: "run", operands: "command"},
		{names: "tool", subcommands: []program{{names: "run", operands: "command"}}},
		{names: "pip", subcommands: []program{{names: "list show freeze tree check", effect: ReadsOnly}}},
		{names: "add remove sync lock venv init build publish python export tree"},
	}},
	{names: "uvx", options: uvOptions, synonyms: "uvx|uv tool run", operands: "command"},
	{names: "pipx", options: "--spec= --python= --pip-args= -i,--index-url=", subcommands: []program{
		{names: "run", operands: "command"},
		{names: "runpip", operands: "data command", runs: "pip"},
	}},
	{
		names: "poetry pipenv pdm hatch rye pixi", subcommands: []program{{names: "run", operands: "command"}},
		options: "-C,--directory=dir -P,-p,--project= -e,--env,--environment= --python= --manifest-path= -q,--quiet " +
			"-v,--verbose",
	},
	{names: "conda mamba micromamba", options: "-n,--name= -p,--prefix= --cwd=dir", subcommands: []program{
		{names: "run", operands: "command"},
		{names: "remove,uninstall update,upgrade"},
	}},
	{names: "tox", subcommands: []program{{names: "exec,e", options: "-e= --:command"}}},
	{
		names:       "coverage",
		subcommands: []program{{names: "run", options: "--source= --rcfile= --include= --omit=", operands: "command"}},
	},
	{names: "pyenv rbenv nodenv asdf", subcommands: []program{{names: "exec", operands: "command"}}},
	{
		names:       "bundle,bundler",
		subcommands: []program{{names: "exec,e,ex,exe", operands: "command"}, {names: "install,i"}},
	},
	{
		names: "lerna", options: "--scope= --ignore= --concurrency=",
		subcommands: []program{{names: "exec", operands: "line"}},
	},
	{names: "direnv aws-vault", subcommands: []program{{names: "exec", operands: "data command"}}},
	{names: "rustup", subcommands: []program{{names: "run", operands: "data command"}}},
	{
		names: "op doppler infisical devbox", options: "--env-file= --env= -p,--project= -c,--config=",
		subcommands: []program{{names: "run", operands: "command"}},
	},
	{
		names: "mise", options: "-C,--cd=dir",
		subcommands: []program{{names: "exec,x", options: "-c,--command=hook --:command"}},
	},
	{names: "nix", subcommands: []program{{names: "develop shell", options: "-c,--command=command"}}},
	{names: "nix-shell", options: "--run=hook --command=hook"},
	{
		names: "npx pnpx bunx", options: npmOptions + " -c,--call=hook",
		synonyms: "npx|npm exec; pnpx|pnpm dlx; bunx|bun x", operands: "command",
	},
	{
		names: "npm", options: npmOptions,
		synonyms: "npm test|npm run test; npm start|npm run start; npm stop|npm run stop; npm exec|npx",
		subcommands: []program{
			{names: "exec,x", options: "-c,--call=hook", operands: "command", traits: dropsDashes},
			{
				names: "install,i,add,in,ins,inst,insta,instal,isnt,isnta,isntal,isntall " +
					"uninstall,remove,rm,r,un,unlink update,u,up,upgrade,udpate " +
					"ci,clean-install,ic,install-clean,isntall-clean run,run-script,rum,urn test,t,tst publish " +
					"install-test,it install-ci-test,cit,clean-install-test,sit rebuild,rb link,ln init,create,innit " +
					"config,c dedupe,ddp dist-tag,dist-tags owner,author adduser,add-user",
			},
			{
				names:  "ls,list,ll,la view,info,show,v outdated explain,why whoami root prefix search,find,s,se help",
				effect: ReadsOnly,
			},
		},
	},
	{
		names: "pnpm yarn bun", traits: runsPackages,
		options: "-C,--dir,--cwd=dir -F,--filter= --filter-prod= -p,--package= --registry= --reporter= --loglevel= " +
			"--workspace-concurrency= --tag= --access= -r,--recursive -w,--workspace-root -g,--global -s,--silent " +
			"--parallel --stream --if-present --bun --dry-run",
		synonyms: ". test|. run test; . start|. run start; pnpm dlx|pnpx; bun x|bunx; yarn npm publish|yarn publish",
		subcommands: []program{
			{names: "exec dlx x", options: "-c,--shell-mode:line", operands: "command"},
			{names: "workspace", operands: "data command", runs: "yarn"},
			{names: "workspaces", operands: "data", subcommands: []program{
				{
					names: "foreach", options: "--from= --include= --exclude= -j,--jobs=", operands: "command",
					runs: "yarn",
				},
			}},
			{
				names: "install,i add,a remove,rm,uninstall,un update,up,upgrade run,run-script test,t start publish " +
					"install-test,it link,ln unlink rebuild,rb config,c dedupe fetch import prune patch patch-commit " +
					"patch-remove audit licenses approve-builds create deploy doctor init pack self-update setup env " +
					"store cache global npm pm set plugin version login logout tag owner",
			},
			{names: "ls,list why outdated info bin root help", effect: ReadsOnly},
		},
	},
	{
		names: "cargo",
		options: "-p,--package= --manifest-path= -F,--features= --target= --config= --color= -Z= -C=dir " +
			"-j,--jobs= --profile= --registry= -q,--quiet -v,--verbose -r,--release -n,--dry-run --locked --offline " +
			"--frozen +",
		subcommands: []program{{names: "build,b check,c doc,d run,r test,t remove,rm"}},
	},
	{names: "apt,apt-get", options: "-o,--option= -t,--target-release= -y,--yes -q,--quiet"},
	{names: "brew", subcommands: []program{{names: "uninstall,remove,rm update,up list,ls"}}},
}
