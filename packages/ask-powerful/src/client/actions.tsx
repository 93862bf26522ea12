import { t, useSay } from '@dsh-lean/core/internal/client'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Prompt } from '../store/record.ts'
import { copyText, downloadText } from './transfer.ts'

const HINTS = {
  idle: t(
    'Paste it into ChatGPT or Claude, then send the answer here.',
    '粘贴到 ChatGPT 或 Claude，再把回答发到这里。',
  ),
  copied: t('Copied. Send the answer here as your next message.', '已复制。请把回答作为下一条消息发到这里。'),
  blocked: t('The browser blocked copying. Press Ctrl+C or ⌘C.', '浏览器阻止了复制，请按 Ctrl+C 或 ⌘C。'),
}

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
          {say(t('Copy', '复制'))}
        </button>
        <button type="button" onClick={() => downloadText(`prompt-${number}.md`, text)}>
          {say(t('Download', '下载'))}
        </button>
        <button type="button" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
          {say(t('Preview', '预览'))}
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
