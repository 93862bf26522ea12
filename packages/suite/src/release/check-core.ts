import { leftBehind } from './inlined-core.ts'

const names = await leftBehind(process.cwd())
if (names.length > 0) {
  console.error(`packages/core/src has changed since the last release, and each plugin has it built in.
No changeset releases the packages below. Save this as .changeset/<any-name>.md:

---
${names.map((name) => `'${name}': patch`).join('\n')}
---

What changes for their users.`)
  process.exitCode = 1
}
