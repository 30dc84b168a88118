package shell

const (
	gitLogOptions = "-n,--max-count= --skip= --since,--after= --until,--before= --author= --committer= --grep= -S= " +
		"-G= -L= -O= --output=write --format,--pretty=? --diff-filter= -U,--unified=? -M=? -C=?"
	gitMergeOptions = "-s,--strategy= -X,--strategy-option= -S,--gpg-sign=? --cleanup= --no-verify --verify"
)

var gitPrograms = []program{
	{
		names: "git", traits: ownOptions | negates,
		options: "-C=dir -c=setting --config-env= --git-dir=dir --work-tree= --namespace= --attr-source= " +
			"--exec-path=? -p,--paginate -P,--no-pager --bare --no-replace-objects --no-lazy-fetch " +
			"--no-optional-locks --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs " +
			"--icase-pathspecs -v,--version -h,--help",
		subcommands: gitSubcommands,
	},
	{
		names: "gh", synonyms: "gh co|gh pr checkout",
		options: "-R,--repo= -t,--title= -b,--body= -F,--body-file= -B,--base= -H,--head= -l,--label= -a,--assignee= " +
			"-n,--notes= -q,--jq= --json= -S,--search= -L,--limit= --template=",
		subcommands: []program{
			{names: "pr issue run release repo workflow", subcommands: []program{
				{
					names:   "view list,ls status diff checks watch create,new comment edit close review",
					options: "-d,--draft", effect: ReadsOnly,
				},
				{names: "checkout,co sync clone merge", effect: Imports},
			}},
			{
				names: "api", options: "-X,--method= -f,--raw-field= -F,--field= -H,--header= --input=read",
				effect: ReadsOnly,
			},
			{
				names: "gist secret variable label cache alias config discussion gpg-key ssh-key org project " +
					"codespace,cs extension,ext,extensions ruleset,rs agent-task,agent-tasks,agent,agents skill,skills",
				subcommands: []program{{names: "create,new delete,remove,uninstall list,ls install,add"}},
			},
			{names: "search status browse", effect: ReadsOnly},
		},
	},
}

var gitSubcommands = []program{
	{
		names: "push", traits: abbreviates, effect: ReadsOnly,
		options: "-f,--force --no-force --force-with-lease=? --no-force-with-lease --force-if-includes " +
			"--no-force-if-includes -u,--set-upstream -n,--dry-run -d,--delete -q,--quiet -v,--verbose " +
			"-o,--push-option= --repo= --receive-pack,--exec= --recurse-submodules= --signed=? --all,--branches " +
			"--mirror --tags --follow-tags --prune --porcelain --progress --atomic --thin --no-thin --no-verify " +
			"--verify -4,--ipv4 -6,--ipv6 -h,--help",
	},
	{
		names: "commit", traits: abbreviates, effect: ReadsOnly,
		options: "-n,--no-verify --verify -m,--message= -F,--file=read -C,--reuse-message= -c,--reedit-message= " +
			"-t,--template=read --author= --date= --fixup= --squash= --trailer= --cleanup= --pathspec-from-file= " +
			"--pathspec-file-nul -S,--gpg-sign=? --no-gpg-sign -u,--untracked-files=? -a,--all -i,--include " +
			"-o,--only -p,--patch --interactive -s,--signoff --no-signoff -e,--edit --no-edit -q,--quiet " +
			"-v,--verbose --no-verbose -z,--null --amend --reset-author --allow-empty --allow-empty-message " +
			"--dry-run --short --branch --porcelain --long --status --no-status --no-post-rewrite -h,--help",
	},
	{
		names: "reset", traits: abbreviates, effect: Imports, modes: "--hard --soft --mixed --merge --keep",
		options: "--hard --soft --mixed --merge --keep -q,--quiet -p,--patch -N,--intent-to-add --refresh " +
			"--no-refresh --recurse-submodules=? --pathspec-from-file= --pathspec-file-nul -h,--help",
	},
	{
		names: "checkout", operands: "switch", effect: Imports,
		options: "-b=branch:data -B=branch:data --orphan=branch:data -f,--force -q,--quiet -t,--track=? -m,--merge " +
			"-p,--patch -d,--detach -2,--ours -3,--theirs --conflict= --pathspec-from-file=",
	},
	{
		names: "switch", operands: "branch", effect: Imports,
		options: "-c,--create=branch -C,--force-create=branch --orphan=branch -f,--force,--discard-changes " +
			"-q,--quiet -t,--track=? -m,--merge -d,--detach --conflict=",
	},
	{
		names: "restore", options: "-s,--source= -S,--staged:data -W,--worktree:restore -p,--patch -q,--quiet",
		operands: "restore", effect: Imports,
	},
	{
		names: "merge", options: gitMergeOptions + " -m,--message= -F,--file=read --into-name= -n,--no-stat",
		effect: Imports,
	},
	{names: "pull", options: gitMergeOptions + " -r,--rebase=? --depth= -f,--force -n,--no-stat", effect: Imports},
	{
		names: "rebase", options: gitMergeOptions + " -x,--exec=hook --onto= -i,--interactive -r,--rebase-merges=? -C=",
		effect: Imports,
	},
	{
		names:   "cherry-pick revert",
		options: "-m,--mainline= --strategy= -X,--strategy-option= -n,--no-commit -S,--gpg-sign=?", effect: Imports,
	},
	{names: "am sparse-checkout", effect: Imports},
	{names: "clone", options: "-b,--branch= -o,--origin= -c,--config= --depth= --filter= -j,--jobs=", effect: Imports},
	{
		names: "stash", options: "-m,--message= -u,--include-untracked -a,--all -q,--quiet", operands: "data",
		effect: Imports,
		subcommands: []program{
			{names: "list show drop clear create store", effect: ReadsOnly},
			{names: "push,save", effect: Imports},
		},
	},
	{
		names: "worktree", options: "-b= -B= -f,--force --reason=", operands: "data", effect: Imports,
		subcommands: []program{
			{names: "list", effect: ReadsOnly},
		},
	},
	{names: "submodule", options: "-q,--quiet --recursive", operands: "data", effect: Imports, subcommands: []program{
		{names: "status summary", effect: ReadsOnly},
		{names: "foreach", operands: "line", effect: ReadsOnly},
	}},
	{
		names: "bisect", operands: "data", effect: Imports,
		subcommands: []program{{names: "run", operands: "command", effect: Imports}},
	},
	{
		names:   "filter-branch",
		options: "--tree-filter=hook --index-filter=hook --env-filter=hook --msg-filter=hook -f,--force",
	},
	{
		names: "clean", options: "-f,--force -n,--dry-run -d -x -X -i,--interactive -q,--quiet -e,--exclude=",
		operands: "sweep",
	},
	{names: "rm", options: "--cached:data -n,--dry-run:data -f,--force -r -q,--quiet", operands: "delete"},
	{names: "mv", options: "-f,--force -k -v,--verbose", operands: "delete target"},
	{
		names:   "add,stage",
		options: "-A,--all -f,--force -u,--update -p,--patch -n,--dry-run -N,--intent-to-add --chmod=",
		effect:  ReadsOnly,
	},
	{
		names: "branch", effect: ReadsOnly,
		options: "-d,--delete -D -f,--force -m,--move -M -c,--copy -C -a,--all -r,--remotes -u,--set-upstream-to= " +
			"--sort= --format=",
	},
	{
		names: "tag",
		options: "-m,--message= -F,--file=read -u,--local-user= -d,--delete -f,--force -a,--annotate -n=? --sort= " +
			"-l,--list -v,--verify --contains= --no-contains= --points-at= --merged= --no-merged= --format=",
		effect: ReadsOnly,
	},
	{
		names: "fetch", options: "-f,--force -p,--prune -t,--tags --depth= -j,--jobs= -o,--server-option=",
		effect: ReadsOnly,
	},
	{
		names: "config", options: "-f,--file= --global --system --local --unset --get -l,--list --type=",
		operands: "setting data", effect: ReadsOnly,
		subcommands: []program{
			{names: "set", operands: "setting data", effect: ReadsOnly},
		},
	},
	{names: "for-each-repo", options: "--config=", operands: "command", runs: "git", effect: ReadsOnly},
	{
		names: "grep", options: "-e=pattern -f=pattern -A= -B= -C= -m,--max-count= --:pattern,filter",
		operands: "pattern guess", effect: ReadsOnly,
	},
	{
		names: "remote", operands: "data", effect: ReadsOnly,
		subcommands: []program{{names: "remove,rm", effect: ReadsOnly}},
	},
	{names: "diff show blame,annotate", options: gitLogOptions, operands: "guess", effect: ReadsOnly},
	{
		names: "log shortlog reflog rev-list whatchanged range-diff diff-tree diff-index", options: gitLogOptions,
		effect: ReadsOnly,
	},
	{
		names: "status describe rev-parse ls-files ls-tree ls-remote cat-file merge-base show-ref for-each-ref " +
			"name-rev symbolic-ref check-ignore check-attr cherry count-objects notes var version help",
		effect: ReadsOnly,
	},
}
