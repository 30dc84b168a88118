id: pnpm-no-other-managers
valid: [pnpm add zod, npm view zod version, npm run build, yarn --version]
invalid: [npm i zod, npm ci, yarn, yarn add zod, bun install]
---
id: pnpm-ask-before-global-installs
valid: [pnpm add -D typescript, npm ls -g]
invalid: [npm i -g typescript, pnpm add --global typescript]
---
id: pnpm-prefer-exec
valid: [pnpm exec cowsay, npx tsc --noEmit]
invalid: [npx cowsay, npx -y create-vite]
