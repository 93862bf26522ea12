import { rememberLast } from '@dsh-lean/core/internal'
import type { Finding } from './finding.ts'

/**
 * The first four take a whole address or block where only its secret must go, and our own rules cover them.
 * The last obeys `secretlint-disable`, which allows a secret in the repository but not on a third party's site.
 */
const UNUSED_RULE = /(?:basicauth|connection-string|privatekey|gcp|filter-comments)$/

const load = rememberLast(async () => {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ])
  // It is on by default, and keeps an entry for every rule of every scan.
  secretLintProfiler.setEnabled(false)
  return { lintSource, scanners: rules.filter(({ meta }) => !UNUSED_RULE.test(meta.id)) }
})

/** What secretlint's recommended rules find. */
export async function lintSecrets(content: string): Promise<Finding[]> {
  const { lintSource, scanners } = await load()
  const secrets: Finding[] = []

  const rules = scanners.map((scanner): { id: string; rule: typeof scanner; options: object } => ({
    id: scanner.meta.id,
    options: { enableIDScanRule: true },
    rule: {
      ...scanner,
      // Reports are taken as they come, since secretlint compares each one that reaches it with all the others.
      create: (context, options) =>
        scanner.create(
          {
            ...context,
            report({ range, message }) {
              const { start, end } = locate(content, range, message.data as object | undefined)
              const value = content.slice(start, end)
              if (message.messageId === 'AWSAccountID' || /EXAMPLE|x{8}/i.test(value) || value.startsWith('http'))
                return
              const kind = scanner.meta.id.replace('@secretlint/secretlint-rule-', '')
              secrets.push({ kind, start, end })
            },
          },
          options,
        ),
    },
  }))
  await lintSource({
    source: { content, filePath: 'prompt', contentType: 'text' },
    options: { config: { rules } },
  })
  return secrets
}

const MAX_LABEL_CHARS = 500

/** Some rules give the value's length but the start of its label, which would leave the value's end in the clear. */
function locate(content: string, [start, end]: readonly [number, number], data: object = {}) {
  const value: unknown = Object.values(data)[0]
  const isExact = typeof value !== 'string' || value.length !== end - start
  const shift = isExact ? 0 : Math.max(0, content.slice(start, end + MAX_LABEL_CHARS).indexOf(value))
  return { start: start + shift, end: end + shift }
}
