id: shell-no-sweeping-delete
command:
  # A {} is every file that find comes to. Each place is also known when the line gets there with cd.
  args:
    - /{,\*,\{\}}
    - /{bin,etc,home,opt,usr,var,Users}{,/\*,/\{\}}
    - ~{,/\*,/.\*,/\{\}}|$HOME{,/\*}
    - ..{,/..}{,/\*,/\{\}}|.git{,/\*,/\{\}}
    - '{?:,/?}{,/\*,/Users,/Windows}'
  any:
    - rm --recursive
    - {program: rm|shred|unlink, args: '*/\{\}'}
    - program: find
      flags: -delete
      except: {flags: ['-{i,}{name,path,regex}=*[^*]*', -empty], except: [{flags: -not}, {args: '!'}]}
  except: {flags: --dry-run}
message: This would delete far more than the work at hand.
prompt: Name the folders that you mean to remove.
---
id: shell-no-disk-writes
command: [mkfs|mkfs.*|wipefs, {program: dd, args: 'of=/dev/{sd,hd,vd,nvme,disk,rdisk,mmcblk}*'}]
message: This overwrites a disk.
prompt: Leave disks to the person. Say which command you need them to run.
---
id: shell-no-pipe-to-shell
command:
  program: sh|bash|zsh|dash|eval|source|pwsh
  pipedFrom: [curl|wget|object.downloadstring, {program: tee, pipedFrom: curl|wget}]
  # The download is the script, and not data for another one.
  any: [{except: {args: '*'}}, {flags: -s}, {subcommand: '$_|-|/dev/stdin|/dev/fd/*'}]
message: This runs a download that nobody has read.
prompt: Install it with a package manager, or save the script and read it before you run it.
---
id: shell-ask-before-sudo
command: sudo|doas|su|pkexec
action: ask
message: This acts as another user.
prompt: Do it without root if you can, for instance by installing into the project.
---
id: shell-ask-before-killing-by-name
command: pkill|killall
action: ask
message: Killing by name also ends the person's own processes.
prompt: Find the id of the process that you started, and use `kill`.
---
id: shell-no-world-writable
command: {program: chmod, subcommand: '{,0}777|{,0}666|{a,o,go,ugo}{+,=}*w*'}
message: This lets every user on the machine change the files.
prompt: Grant only what is missing, such as `chmod u+x` or `chmod u+w`.
---
id: shell-no-unverified-tls
command:
  any: [curl --insecure, wget --no-check-certificate, 'git -c=http.ssl[Vv]erify=false', {env: [GIT_SSL_NO_VERIFY=*, NODE_TLS_REJECT_UNAUTHORIZED=0]}]
  except: {args: ['https://{localhost,127.0.0.1}{,:*,/*}']}
message: This turns off certificate checks.
prompt: Find out why the certificate fails. For a private authority, pass its certificate, as with `curl --cacert`.
---
id: shell-ask-before-startup-files
tool: {name: edit, paths: ['~/.{profile,bashrc,bash_profile,zshrc,zshenv,zprofile}', ~/.config/fish]}
action: ask
message: This changes every shell that the person opens.
prompt: Set the variable for your own command instead.
