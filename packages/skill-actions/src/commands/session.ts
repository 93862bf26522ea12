import { didYouMean, UserError } from '@dsh-lean/core/internal'
import { Mode, MODES } from '../config.ts'
import { selects } from '../format/names.ts'
import { trustedEntry } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import type { Services } from '../services.ts'
import type { Command } from './shared.ts'

const MAX_NAMED = 20

/** These only check and answer. The session's log keeps each that succeeds, and the history reads it back. */
export function sessionCommands({ library, log }: Services): Command[] {
  const toggle = (verb: 'enable' | 'disable'): Command => ({
    path: verb,
    args: '<name or prefix>',
    summary: messages[`${verb}Summary`],
    run(args, { agent }) {
      const selector = args.text()
      const skills = library.fresh(agent).entries.map(({ skill }) => skill)
      const names = [...new Set(skills.filter(({ alias }) => selects(selector, alias)).map(({ name }) => name))]
      if (names.length === 0) {
        throw new UserError(
          messages.selectsNothing(
            selector,
            didYouMean(
              selector,
              skills.map(({ name }) => name),
            ),
          ),
        )
      }
      const title = messages[`${verb}d`](names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : ''))
      log.write('info', agent, title)
      return { title }
    },
  })

  return [
    {
      path: 'use',
      args: '<name>',
      summary: messages.useSummary,
      run(args, { agent }) {
        const { name } = trustedEntry(library.fresh(agent), args.text()).skill
        log.write('info', agent, messages.logNamed(name))
        return { title: messages.goesWithNext(name) }
      },
    },
    toggle('enable'),
    toggle('disable'),
    {
      path: 'mode',
      args: `<${MODES.join('|')}>`,
      summary: messages.modeSummary,
      run(args, { agent }) {
        const mode = Mode.safeParse(args.text()).data
        if (!mode) throw new UserError(messages.notAMode(args.text(), MODES.join(', ')))
        log.write('info', agent, messages.modeSet(mode))
        return { title: messages.modeSet(mode) }
      },
    },
  ]
}
