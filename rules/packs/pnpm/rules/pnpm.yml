id: pnpm-no-other-managers
command:
  any:
    - npm install|uninstall|update|ci
    - yarn|bun install|add|remove|update
    - {program: yarn, except: [{args: '*'}, {flags: --version|-v}]}
  except: [{flags: --global|--dry-run}, {via: docker|podman|ssh|kubectl}]
message: Another package manager would write a second lock file and lay out node_modules differently.
prompt: Use `pnpm install`, `pnpm add PACKAGE` or `pnpm remove PACKAGE`.
---
id: pnpm-ask-before-global-installs
command: [npm|pnpm|bun install|add --global, yarn global add]
action: ask
message: A global install changes the person's machine, and nobody else gets it.
prompt: Add the tool with `pnpm add -D PACKAGE`, or run it once with `pnpm dlx PACKAGE`.
---
id: pnpm-prefer-exec
command:
  program: npx
  # A project that uses one of these has it installed, and npx then runs that copy.
  except:
    subcommand: ['*tsc|*lint|svelte-check|tsx|prettier|biome', vitest|jest|mocha|playwright|cypress,
      next|vite|turbo|nx|prisma|drizzle-kit]
action: warn
message: npx downloads the newest version of a tool that it cannot find.
prompt: Use `pnpm exec TOOL` for the project's own version, or `pnpm dlx PACKAGE` when you mean to download one.
