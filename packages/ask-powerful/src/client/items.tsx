import { type Text, useSay } from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'
import { messages } from '../locales/index.ts'
import type { Item } from '../store/record.ts'

const BADGES: Partial<Record<Item['state'], Text>> = {
  cut: messages.cut,
  'left-out': messages.leftOut,
}

/** What the prompt holds, and what it does not. */
export function Items({ items }: { items: Item[] }): ReactNode {
  const say = useSay()
  return (
    <table className="ask-items">
      <thead>
        <tr>
          <th>{say(messages.content)}</th>
          <th>{say(messages.lines)}</th>
          <th>{say(messages.notes)}</th>
        </tr>
      </thead>
      <tbody>
        {items.map(({ name, state, lines, notes, secrets = 0 }, index) => {
          const badge = BADGES[state]
          return (
            <tr key={index} data-state={state}>
              <td>
                <code>{say(name)}</code>
              </td>
              <td>{lines?.join('–')}</td>
              <td>
                {badge && <mark>{say(badge)}</mark>} {notes.map(say).join('; ')}{' '}
                {secrets > 0 && <mark data-removed="true">{say(messages.redactedCount(secrets))}</mark>}
              </td>
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
