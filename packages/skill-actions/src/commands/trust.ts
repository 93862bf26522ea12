import { type Context, muted, warning } from '@dsh-lean/core/internal'
import { entriesNamed } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { grantsOf } from '../run/grants.ts'
import { locationOf } from '../run/location.ts'
import type { Services } from '../services.ts'
import { type Command, permissionBlocks, takeOne } from './shared.ts'

export function trustCommands(ctx: Context, { library, log }: Services): Command[] {
  return [
    {
      path: 'trust',
      args: '<name> [--unconfined]',
      summary: messages.trustSummary,
      async run(args, { agent }) {
        const { word, flagged } = takeOne(args.words, '--unconfined')
        const [{ skill }] = entriesNamed(library.fresh(agent), word)
        // The card shows all that it asks for, since another session may allow more than this one.
        const location = { ...locationOf(ctx, agent, library.home), mode: 'danger-full-access' as const }
        const blocks = permissionBlocks({ skill, location, grants: grantsOf(skill, location) })
        await library.trust.grant(skill, flagged)
        library.fresh(agent)
        log.write('info', agent, messages.logTrusted(skill.folder, flagged ? messages.logUnconfined : ''))
        return {
          title: messages.trusted(skill.name),
          blocks: [
            ...blocks,
            ...(flagged ? [warning(messages.trustedUnconfined)] : []),
            muted(messages.howToUntrust(skill.name)),
          ],
        }
      },
    },
    {
      path: 'untrust',
      args: '<name>',
      summary: messages.untrustSummary,
      async run(args, { agent }) {
        const [{ skill, origin }] = entriesNamed(library.fresh(agent), args.text())
        await library.trust.revoke(skill.folder)
        library.fresh(agent)
        log.write('info', agent, messages.logUntrusted(skill.folder))
        return { title: origin === 'project' ? messages.untrusted(skill.name) : messages.untrustedOwn(skill.name) }
      },
    },
  ]
}
