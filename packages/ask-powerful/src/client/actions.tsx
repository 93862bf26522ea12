import { useSay } from '@dsh-lean/core/internal/client'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { messages } from '../locales/index.ts'
import { MarkedText } from './findings.tsx'
import { copyText, downloadText } from './transfer.ts'
import type { Reviewed } from './use-review.ts'

const HINTS = { idle: messages.pasteIt, copied: messages.copied, blocked: messages.copyBlocked }

export function Actions({ reviewed, number }: { reviewed: Reviewed; number: number }): ReactNode {
  const { text, isBusy } = reviewed
  const say = useSay()
  // A new object for each try, so that the text is selected again.
  const [attempt, setAttempt] = useState<{ outcome: keyof typeof HINTS; text?: string }>({ outcome: 'idle' })
  // After a correction the clipboard no longer holds this text.
  const outcome = attempt.text === text ? attempt.outcome : 'idle'
  const [isShown, setShown] = useState(false)
  const preview = useRef<HTMLPreElement>(null)

  useEffect(() => {
    if (attempt.outcome === 'blocked' && preview.current) getSelection()?.selectAllChildren(preview.current)
  }, [attempt])

  async function copy() {
    const worked = await copyText(text)
    if (!worked) setShown(true)
    setAttempt({ outcome: worked ? 'copied' : 'blocked', text })
  }

  return (
    <>
      <div className="lean-row">
        <button type="button" className="ask-copy" disabled={isBusy} onClick={() => void copy()}>
          {say(messages.copy)}
        </button>
        <button type="button" disabled={isBusy} onClick={() => downloadText(`prompt-${number}.md`, text)}>
          {say(messages.download)}
        </button>
        <button type="button" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
          {say(messages.preview)}
        </button>
        <span role="status" data-outcome={outcome}>
          {say(HINTS[outcome])}
        </span>
      </div>
      {isShown && (
        <pre className="ask-preview" ref={preview} tabIndex={0}>
          <MarkedText {...reviewed} />
        </pre>
      )}
    </>
  )
}
