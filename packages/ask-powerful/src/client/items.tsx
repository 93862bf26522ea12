import { t, type Text, useSay } from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'
import type { Item } from '../store/record.ts'

const BADGES: Partial<Record<Item['state'], Text>> = {
  cut: t('Cut', '已截断'),
  'left-out': t('Left out', '未包含'),
}

export function redactedCount(count: number): Text {
  return t(`${count} ${count === 1 ? 'secret' : 'secrets'} redacted`, `已隐去 ${count} 处密钥`)
}

/** What the prompt holds, and what it does not. */
export function Items({ items }: { items: Item[] }): ReactNode {
  const say = useSay()
  return (
    <table className="ask-items">
      <thead>
        <tr>
          <th>{say(t('Content', '内容'))}</th>
          <th>{say(t('Lines', '行'))}</th>
          <th>{say(t('Notes', '说明'))}</th>
        </tr>
      </thead>
      <tbody>
        {items.map(({ name, state, lines, notes, secrets }, index) => {
          const badge = BADGES[state]
          return (
            <tr key={index} data-state={state}>
              <td>
                <code>{say(name)}</code>
              </td>
              <td>{lines?.join('–')}</td>
              <td>
                {badge && <mark>{say(badge)}</mark>} {notes.map(say).join('; ')}{' '}
                {secrets > 0 && <mark data-secrets>{say(redactedCount(secrets))}</mark>}
              </td>
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
