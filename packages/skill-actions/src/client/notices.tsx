import { Blocks, Card, type NoteViewProps, useSay } from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'
import { messages } from '../locales/index.ts'
import { subjectsOf } from '../topics.ts'

const MAX_NAMED = 10

/** Tells the user which skills came up in a turn, and which could not. */
export function Notices({ topics }: NoteViewProps): ReactNode {
  const label = useSay()(messages.skill)
  const [used, waiting, [faulty]] = [
    subjectsOf('skill', topics),
    subjectsOf('waiting', topics),
    subjectsOf('fault', topics),
  ]
  const list = (names: string[]) => names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : '')
  return (
    <>
      {faulty && (
        <Card label={label} title={messages.faultNotice(faulty)} failed>
          <Blocks blocks={[{ kind: 'text', text: messages.seeDoctor }]} />
        </Card>
      )}
      {waiting.length > 0 && (
        <Card label={label} title={messages.waitingNotice(list(waiting))}>
          <Blocks
            blocks={[
              { kind: 'text', text: messages.readThenTrust(waiting.length > 1 ? messages.anyName : list(waiting)) },
            ]}
          />
        </Card>
      )}
      {used.length > 0 && <Card label={label} title={messages.usedNotice(list(used))} />}
    </>
  )
}
