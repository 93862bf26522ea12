import type { Secret } from './find.ts'

let loading: ReturnType<typeof load> | undefined

async function load() {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ])
  // It is on by default, and keeps an entry for every rule of every scan.
  secretLintProfiler.setEnabled(false)
  // Scanners only: a `secretlint-disable` comment allows a secret in the repository, not on a third party's site.
  return { lintSource, scanners: rules.filter(({ meta }) => !meta.id.endsWith('filter-comments')) }
}

/**
 * Most rules skip a token that follows a letter, which in Chinese or after an escaped line end is any token.
 * A leading BOM would shift every position. Each is blanked with a sign of the same length.
 */
const HIDES_TOKENS = /[\u2e80-\ud7ff\ufeff]|\\[nrt]/g

/** What secretlint's recommended rules find. */
export async function lintSecrets(text: string): Promise<Secret[]> {
  const { lintSource, scanners } = await (loading ??= load())
  const content = text.replace(HIDES_TOKENS, (found) => '§'.repeat(found.length))
  const secrets: Secret[] = []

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
              if (message.messageId === 'AWSAccountID') return
              const kind = scanner.meta.id.replace('@secretlint/secretlint-rule-', '')
              secrets.push({ kind, ...locate(content, range, message.data as object | undefined) })
            },
          },
          options,
        ),
    },
  }))
  // This name turns on the rule for tokens in git URLs, and none that opens a file.
  await lintSource({
    source: { content, filePath: 'package.json', contentType: 'text' },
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
