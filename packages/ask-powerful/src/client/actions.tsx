import { useSay } from '@dsh-lean/core/internal/client'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { messages } from '../locales/index.ts'
import type { Prompt } from '../store/record.ts'
import { copyText, downloadText } from './transfer.ts'

const HINTS = { idle: messages.pasteIt, copied: messages.copied, blocked: messages.copyBlocked }

export function Actions({ prompt: { text, number } }: { prompt: Prompt }): ReactNode {
  const say = useSay()
  // A new object for each try, so that the text is selected again.
  const [attempt, setAttempt] = useState<{ outcome: keyof typeof HINTS }>({ outcome: 'idle' })
  const [isShown, setShown] = useState(false)
  const preview = useRef<HTMLPreElement>(null)

  useEffect(() => {
    if (attempt.outcome === 'blocked' && preview.current) getSelection()?.selectAllChildren(preview.current)
  }, [attempt])

  async function copy() {
    const worked = await copyText(text)
    if (!worked) setShown(true)
    setAttempt({ outcome: worked ? 'copied' : 'blocked' })
  }

  return (
    <>
      <div className="lean-row">
        <button type="button" className="ask-copy" onClick={() => void copy()}>
          {say(messages.copy)}
        </button>
        <button type="button" onClick={() => downloadText(`prompt-${number}.md`, text)}>
          {say(messages.download)}
        </button>
        <button type="button" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
          {say(messages.preview)}
        </button>
        <span role="status" data-outcome={attempt.outcome}>
          {say(HINTS[attempt.outcome])}
        </span>
      </div>
      {isShown && (
        <pre ref={preview} tabIndex={0}>
          {text}
        </pre>
      )}
    </>
  )
}
