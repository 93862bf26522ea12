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
import type { Finding, Prompt } from '../store/record.ts'
import { Actions } from './actions.tsx'
import { Findings } from './findings.tsx'
import { Items } from './items.tsx'
import { useRemovals, useReview } from './use-review.ts'

interface Source {
  ctx: ClientContext
  id: string
}

/** The prompt, and the title of its card, which says why when there is none. */
function usePrompt({ ctx, id }: Source): { prompt?: Prompt | null; title: Text } {
  const { value: prompt, isOffline } = useRpc<Prompt>(ctx, PLUGIN, 'prompt', id, useRemovals())
  if (prompt !== undefined) return { prompt, title: prompt?.title ?? messages.gone }
  return { title: isOffline ? sharedMessages.offline : messages.loading }
}

export function PromptCard({ label, ...source }: Source & { label: string }): ReactNode {
  const { prompt, title } = usePrompt(source)
  return (
    <Card label={prompt ? `${label} #${prompt.number}` : label} title={title}>
      {prompt && <PromptBody ctx={source.ctx} prompt={prompt} />}
    </Card>
  )
}

/** Why a call failed. The log has that in English alone, which is shown once the host has forgotten the call. */
export function Failure({ ctx, callId, logged }: { ctx: ClientContext; callId: string; logged: string }): ReactNode {
  const { value } = useRpc<Text>(ctx, PLUGIN, 'failure', callId)
  return <Blocks blocks={[{ kind: 'text', tone: 'muted', text: value ?? logged.replace(/^Error: /, '') }]} />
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
        <PromptBody ctx={source.ctx} prompt={prompt} />
      </div>
    </details>
  )
}

function PromptBody({ ctx, prompt }: { ctx: ClientContext; prompt: Prompt }) {
  const say = useSay()
  const reviewed = useReview(ctx, prompt)
  const { text, findings, wasDoubtful, problem } = reviewed
  const chars = text.length.toLocaleString('en')
  const count = (some: Finding[]) => new Set(some.map(({ number }) => number)).size
  const secrets = count(findings.filter(({ isRemoved }) => isRemoved))
  const toCheck = count(findings.filter(({ isRemoved, number }) => !isRemoved && wasDoubtful(number)))
  const facts = [
    messages.size(chars),
    ...(secrets > 0 ? [messages.redactedCount(secrets)] : []),
    ...(toCheck > 0 ? [messages.toCheck(toCheck)] : []),
    ...(prompt.by === 'subagent' ? [messages.fromSubagent] : []),
  ]
  return (
    <>
      <p data-tone="muted">{facts.map(say).join(' · ')}</p>
      {prompt.items.length > 0 && <Items items={prompt.items} />}
      {findings.length > 0 && <Findings {...reviewed} />}
      {problem && (
        <p role="alert" data-tone="warning">
          {say(problem)}
        </p>
      )}
      <Actions reviewed={reviewed} number={prompt.number} />
    </>
  )
}
