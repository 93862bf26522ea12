import { Card, t, type ToolViewProps, useSay } from '@dsh-lean/core/internal/client'
import type { ReactNode } from 'react'

export function RunCard({ call: { argsRaw, result } }: ToolViewProps): ReactNode {
  const say = useSay()
  const { skill, action, params } = readArguments(argsRaw)
  const name = [skill, action].filter((part) => typeof part === 'string').join(' · ')
  const ended = result?.isError ? t(`${name} failed`, `${name} 运行失败`) : t(`${name} ran`, `${name} 已运行`)
  return (
    <Card
      label={`skill_run ${JSON.stringify(params ?? {})}`}
      title={result ? ended : t(`${name} is running…`, `${name} 运行中…`)}
      failed={result?.isError}
    >
      {result && (
        <details open={result.isError}>
          <summary>{say(t('What the model was given', '模型收到的内容'))}</summary>
          <pre tabIndex={0}>{result.text}</pre>
        </details>
      )}
    </Card>
  )
}

function readArguments(json: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(json) as object) }
  } catch {
    // Still streaming, or malformed.
    return {}
  }
}
