import { Blocks, Card, type ClientContext, t, type Text, useRpc, useSay } from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'
import { PLUGIN } from '../names.ts'
import type { Prompt } from '../store/record.ts'
import { Actions } from './actions.tsx'
import { Items, redactedCount } from './items.tsx'

interface Source {
  ctx: ClientContext
  id: string
}

const usePrompt = ({ ctx, id }: Source) => useRpc<Prompt>(ctx, PLUGIN, 'prompt', id)

function titleOf(prompt: Prompt | null | undefined): Text {
  if (prompt === undefined) return t('Loading the prompt…', '正在加载提示词…')
  return prompt?.title ?? t('This prompt is no longer available.', '这条提示词已不可用。')
}

export function PromptCard({ label, ...source }: Source & { label: string }): ReactNode {
  const prompt = usePrompt(source)
  return (
    <Card label={prompt ? `${label} #${prompt.number}` : label} title={titleOf(prompt)}>
      {prompt && <PromptBody prompt={prompt} />}
    </Card>
  )
}

export function PromptList(props: { ctx: ClientContext; ids: string[]; problems: string[] }): ReactNode {
  return (
    <Card label="/ask-powerful --list" title={t('Prompts of this session', '本会话的提示词')}>
      {props.ids.map((id) => (
        <ListedPrompt key={id} ctx={props.ctx} id={id} />
      ))}
      <Blocks blocks={props.problems.map((text) => ({ kind: 'text', tone: 'warning', text }))} />
    </Card>
  )
}

function ListedPrompt(source: Source) {
  const say = useSay()
  const prompt = usePrompt(source)
  if (!prompt) return <p data-tone="muted">{say(titleOf(prompt))}</p>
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
    t(`${chars} characters`, `${chars} 个字符`),
    ...(secrets > 0 ? [redactedCount(secrets)] : []),
    ...(prompt.by === 'subagent' ? [t('from a subagent', '来自子智能体')] : []),
  ]
  return (
    <>
      <p data-tone="muted">{facts.map(say).join(' · ')}</p>
      {prompt.items.length > 0 && <Items items={prompt.items} />}
      <Actions prompt={prompt} />
    </>
  )
}
