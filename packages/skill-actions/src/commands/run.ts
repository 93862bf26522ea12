import { type Args, type Context, UserError } from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'
import { entriesNamed, trustedEntry } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { locationOf } from '../run/location.ts'
import { type Params, typedValue } from '../run/params.ts'
import { argvOf, planRun } from '../run/plan.ts'
import { runReport } from '../run/report.ts'
import type { Services } from '../services.ts'
import { type Command, permissionBlocks, takeFlag } from './shared.ts'

export function runCommand(ctx: Context, { library, run }: Services): Command {
  return {
    path: 'run',
    args: '<name> [action] [key=value…] [--dry-run]',
    summary: messages.runSummary,
    async run(args, { agent, signal }) {
      const { words, flagged: isDry } = takeFlag(wordsOf(args), '--dry-run')
      const [name, ...rest] = words
      const view = library.fresh(agent)
      const { skill } = isDry ? entriesNamed(view, name)[0] : trustedEntry(view, name)
      const action = skill.actions.find((known) => known.name === rest[0])?.name
      const params = parsePairs(skill, action ? rest.slice(1) : rest)
      const plan = await planRun({ skill, action, params, location: locationOf(ctx, agent, library.home) })
      if (!isDry) return runReport(plan, await run(plan, { agent, signal }))

      const { quote } = await import('shell-quote')
      const text = plan.steps.map((step) => quote(argvOf(step))).join('\n')
      return {
        title: messages.wouldRun(skill.name, view.directory),
        blocks: [{ kind: 'code', text }, ...permissionBlocks(plan)],
      }
    },
  }
}

/** As `args.words`, but a quote may also open after the `=`. */
function wordsOf(args: Args): string[] {
  if (args.words.length === 1) return [...args.words]
  const words = args.text().matchAll(/([^\s="']+=)?(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)(?!\S)|\S+/g)
  return [...words].map(([word, key = '', ...quoted]) => {
    const inner = quoted.find((text) => text !== undefined)
    return inner === undefined ? word : key + inner
  })
}

/** A list's key may be given once for each item. */
function parsePairs(skill: Skill, pairs: readonly string[]): Params {
  const params = new Map<string, unknown>()
  for (const pair of pairs) {
    const [, key, text = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (!key) throw new UserError(messages.notAPair(pair, skill.actions.map(({ name }) => name).join(', ')))
    const [earlier, value] = [params.get(key), typedValue(skill, key, text)]
    params.set(key, Array.isArray(earlier) ? earlier.concat(value) : value)
  }
  return Object.fromEntries(params)
}
