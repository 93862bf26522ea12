import {
  Blocks,
  Card,
  type ClientContext,
  sharedMessages,
  type Text,
  useRpc,
  useSay,
} from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'
import { messages } from '../locales/index.ts'
import { PLUGIN } from '../names.ts'
import type { Prompt } from '../store/record.ts'
import { Actions } from './actions.tsx'
import { Items } from './items.tsx'

interface Source {
  ctx: ClientContext
  id: string
}

/** The prompt, and the title of its card, which says why when there is none. */
function usePrompt({ ctx, id }: Source): { prompt?: Prompt | null; title: Text } {
  const { value: prompt, isOffline } = useRpc<Prompt>(ctx, PLUGIN, 'prompt', id)
  if (prompt !== undefined) return { prompt, title: prompt?.title ?? messages.gone }
  return { title: isOffline ? sharedMessages.offline : messages.loading }
}

export function PromptCard({ label, ...source }: Source & { label: string }): ReactNode {
  const { prompt, title } = usePrompt(source)
  return (
    <Card label={prompt ? `${label} #${prompt.number}` : label} title={title}>
      {prompt && <PromptBody prompt={prompt} />}
    </Card>
  )
}

export function PromptList(props: { ctx: ClientContext; ids: string[]; problems: string[] }): ReactNode {
  return (
    <Card label="/ask-powerful --list" title={messages.listTitle}>
      {props.ids.map((id) => (
        <ListedPrompt key={id} ctx={props.ctx} id={id} />
      ))}
      <Blocks blocks={props.problems.map((text) => ({ kind: 'text', tone: 'warning', text }))} />
    </Card>
  )
}

function ListedPrompt(source: Source) {
  const say = useSay()
  const { prompt, title } = usePrompt(source)
  if (!prompt) return <p data-tone="muted">{say(title)}</p>
  return (
    <details className="ask-listed">
      <summary>{`#${prompt.number} ${prompt.title}`}</summary>
      <div>
        <PromptBody prompt={prompt} />
      </div>
    </details>
  )
}

function PromptBody({ prompt }: { prompt: Prompt }) {
  const say = useSay()
  const chars = prompt.text.length.toLocaleString('en')
  const secrets = prompt.items.reduce((sum, item) => sum + item.secrets, 0)
  const facts = [
    messages.size(chars),
    ...(secrets > 0 ? [messages.redactedCount(secrets)] : []),
    ...(prompt.by === 'subagent' ? [messages.fromSubagent] : []),
  ]
  return (
    <>
      <p data-tone="muted">{facts.map(say).join(' · ')}</p>
      {prompt.items.length > 0 && <Items items={prompt.items} />}
      <Actions prompt={prompt} />
    </>
  )
}
