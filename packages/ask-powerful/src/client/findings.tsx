import { type Text, useSay } from '@dsh-lean/core/internal/client'
import { Fragment, type ReactNode } from 'react'
import { messages } from '../locales/index.ts'
import type { Finding } from '../store/record.ts'
import type { Reviewed } from './use-review.ts'

/** Any other kind is the name of a vendor or a format. */
const KINDS: Record<string, Text> = {
  password: messages.password,
  secret: messages.secret,
  token: messages.token,
  key: messages.key,
  'api-key': messages.apiKey,
  'private-key': messages.privateKey,
  'password-hash': messages.passwordHash,
  'kubernetes-secret': 'Kubernetes Secret',
}

const MAX_ROWS = 200
const CONTEXT_CHARS = 40

/** A row for each secret that was removed and for each value that may be one. Those still in the text come first. */
export function Findings({ text, findings, toggle, wasDoubtful }: Reviewed): ReactNode {
  const say = useSay()
  const rows = [...Map.groupBy(findings, ({ number }) => number)].sort(([a], [b]) => +wasDoubtful(b) - +wasDoubtful(a))
  return (
    <div className="lean-scroll" tabIndex={0}>
      <ul className="ask-findings">
        {rows.slice(0, MAX_ROWS).map(([number, places]) => {
          const [first] = places as [Finding]
          const state = first.isRemoved
            ? messages.removed
            : wasDoubtful(number)
              ? messages.checkThis
              : messages.wasPutBack
          return (
            <li key={number}>
              <div>
                <p>
                  <mark data-removed={first.isRemoved}>{say(state)}</mark> {say(KINDS[first.kind] ?? first.kind)}
                  <span data-tone="muted">{` · ${placesOf(places, say)}`}</span>
                </p>
                <Context text={text} finding={first} />
              </div>
              <button type="button" onClick={() => void toggle(first)}>
                {say(first.isRemoved ? messages.putBack : messages.remove)}
              </button>
            </li>
          )
        })}
      </ul>
      {rows.length > MAX_ROWS && <p data-tone="muted">{say(messages.moreInPreview(rows.length - MAX_ROWS))}</p>}
    </div>
  )
}

/** `db.yml:4, 9; key.ts:1–27` */
function placesOf(places: Finding[], say: (text: Text) => string): string {
  const byName = [...Map.groupBy(places, ({ name }) => say(name))].map(([name, inFile]) => {
    const lines = new Set(inFile.map(({ line }) => line))
    const runs = [...lines]
      .filter((line) => !lines.has(line - 1))
      .map((first) => {
        let last = first
        while (lines.has(last + 1)) last += 1
        return last === first ? first : `${first}–${last}`
      })
    return `${name}:${runs.join(', ')}`
  })
  return byName.join('; ')
}

/** The finding with a little of its line, by which to judge it. */
function Context({ text, finding: { start, end } }: { text: string; finding: Finding }) {
  const before = text
    .slice(Math.max(0, start - 4 * CONTEXT_CHARS), start)
    .replace(/^[^]*\n(?: *\d+\|)?\s*/, '')
    .slice(-CONTEXT_CHARS)
  const [after] = text.slice(end, end + CONTEXT_CHARS).split('\n')
  return (
    <code>
      {before}
      <b>{text.slice(start, end)}</b>
      {after}
    </code>
  )
}

/** The whole prompt, with each finding marked. */
export function MarkedText({ text, findings }: Reviewed): ReactNode {
  return (
    <>
      {findings.map(({ start, end, isRemoved }, index) => (
        <Fragment key={start}>
          {text.slice(findings[index - 1]?.end ?? 0, start)}
          <mark data-removed={isRemoved}>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(findings.at(-1)?.end ?? 0)}
    </>
  )
}
