import { basename, join } from 'node:path'
import { type Block, type Context, muted, warning } from '@dsh-lean/core/internal'
import { listedByOthers } from '../activation/catalog.ts'
import { messages } from '../locales/index.ts'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import type { Command } from './shared.ts'

export function listCommand(ctx: Context, { library, host }: Services, listing: () => Listing | undefined): Command {
  return {
    path: '',
    aliases: ['list', 'ls'],
    summary: messages.listSummary,
    async run(_, { agent }) {
      const { entries, broken, usable, problems } = library.fresh(agent)
      const others = await listedByOthers(ctx, agent, library)
      const rows = [
        ...entries.map(({ skill, state, origin, cause }) => {
          const other = others.get(skill)
          const name = skill.name === skill.alias ? skill.name : `${skill.name} (${skill.alias})`
          return [name, messages[state], messages[origin], other ? messages.listedBy(cause, other) : cause]
        }),
        ...broken.map(({ path, problem }) => [basename(path), messages.broken, '', problem]),
      ]
      const blocks: Block[] = [...[...problems, library.trust.problem() ?? []].flat().map(warning), ...host.warnings()]
      if (rows.length === 0) {
        const text = messages.howToStart(join(library.home, 'skills'))
        return { title: messages.noSkills, blocks: [{ kind: 'text', text }, ...blocks] }
      }
      const needsTool = entries.some(({ skill }) => skill.actions.length > 0)
      if (needsTool && listing()?.isListed(agent) === false) blocks.push(muted(messages.toolUnlisted))
      const head = [messages.skill, messages.state, messages.origin, messages.cause]
      return {
        title: messages.usableCount(usable.size, rows.length),
        blocks: [{ kind: 'table', head, rows, filterable: rows.length > 10 }, ...blocks],
      }
    },
  }
}
