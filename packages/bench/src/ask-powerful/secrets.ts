// How many secrets go, and how much harmless text goes with them, beside each other scanner that is installed.
import { spawnSync } from 'node:child_process'
import { globSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { redacted } from '../../../ask-powerful/test/fixtures/secrets.ts'
import { type Form, isExact, isRemoved, readForms, SETS } from '../../../ask-powerful/test/forms/forms.ts'
import type { Figure } from '../figures.ts'

type Flag = [path: string, line: number]

/** Each is run with its online checks off, in the folder that it scans. */
const SCANNERS: Record<string, { args: string; flags(output: string): Flag[] }> = {
  'detect-secrets': {
    args: 'scan --all-files --no-verify .',
    flags: (output) =>
      Object.values(
        (JSON.parse(output) as { results: Record<string, { filename: string; line_number: number }[]> }).results,
      )
        .flat()
        .map((found) => [found.filename, found.line_number]),
  },
  gitleaks: {
    args: 'dir . --no-banner --report-format json --report-path -',
    flags: (output) =>
      (JSON.parse(output) as { File: string; StartLine: number }[]).map((found) => [found.File, found.StartLine]),
  },
  kingfisher: {
    args: 'scan . --no-validate --no-update-check --no-dedup --quiet --format jsonl',
    flags: (output) =>
      output
        .split('\n')
        .flatMap(
          (line) =>
            (line.startsWith('{') && (JSON.parse(line) as { finding?: { path: string; line: number } }).finding) || [],
        )
        .map((found) => [found.path, found.line]),
  },
}

/** What each installed scanner flags among `files`. */
function* flagsOfOthers(files: Record<string, string>): Generator<[scanner: string, flags: Flag[]]> {
  const cwd = mkdtempSync(join(tmpdir(), 'dsh-lean-secrets-'))
  try {
    writeFiles(cwd, files)
    for (const [name, scanner] of Object.entries(SCANNERS)) {
      const { stdout, error } = spawnSync(name, scanner.args.split(' '), { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 })
      if (!error) yield [name, scanner.flags(stdout).map(([path, line]) => [resolve(cwd, path), line])]
    }
  } finally {
    rmSync(cwd, { recursive: true })
  }
}

async function* measureForms(set: string, forms: Form[]): AsyncGenerator<Figure> {
  const results = await Promise.all(forms.map(async (form) => ({ form, text: await redacted(form.text, form.path) })))
  const share = (name: string, count: number, target = ''): Figure => ({
    name: `${set} forms: ${name}`,
    value: (100 * count) / forms.length,
    unit: '%',
    note: `${count} of ${forms.length}${target}`,
  })
  yield share('secret removed', results.filter(({ form, text }) => isRemoved(form, text)).length, '; at least 98%')
  yield share('and nothing else', results.filter(({ form, text }) => isExact(form, text)).length)
  const files = Object.fromEntries(forms.map(({ path, text }, index) => [`${index}/${basename(path)}`, text]))
  for (const [scanner, flags] of flagsOfOthers(files)) {
    yield share(`flagged by ${scanner}`, new Set(flags.map(([path]) => path)).size)
  }
}

/** Every changed line counts, so the passwords that real source has in its examples make this an upper bound. */
async function* measureSource(folder: string): AsyncGenerator<Figure> {
  const paths = globSync('**/*.{js,ts,tsx,py,go,java,rs,rb,php,cs,c}', { cwd: folder })
  const isFile = (path: string) => statSync(join(folder, path)).isFile()
  const files = Object.fromEntries(paths.filter(isFile).map((path) => [path, readFileSync(join(folder, path), 'utf8')]))
  let [total, changed] = [0, 0]
  for (const [path, text] of Object.entries(files)) {
    const before = text.trimEnd().split('\n')
    const after = (await redacted(text, path)).split('\n')
    total += before.length
    for (const [index, line] of before.entries()) {
      if (!after[index]?.includes('[REDACTED:') || after[index] === line) continue
      changed += 1
      if (process.env.SHOW_CHANGED) console.log(`${path}:${index + 1}: ${after[index].trim().slice(0, 200)}`)
    }
  }
  const rate = (name: string, count: number, target = ''): Figure => ({
    name: `real source: lines ${name}, in 5,000`,
    value: (5000 * count) / total,
    note: `${count} of ${total.toLocaleString('en')}${target}`,
  })
  yield rate('changed', changed, '; at most 1 that holds no secret')
  for (const [scanner, flags] of flagsOfOthers(files))
    yield rate(`flagged by ${scanner}`, new Set(flags.map(String)).size)
}

/** `SOURCE_FOLDER` names a folder of real source, and `SHOW_CHANGED=1` prints each line of it that changes. */
export async function* measureSecrets(): AsyncGenerator<Figure> {
  for (const set of SETS) yield* measureForms(set, readForms(set))
  if (process.env.SOURCE_FOLDER) yield* measureSource(process.env.SOURCE_FOLDER)
}
