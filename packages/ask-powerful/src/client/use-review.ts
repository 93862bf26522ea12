import { callRpc, type ClientContext, RpcRefusal, sharedMessages, type Text } from '@dsh-lean/core/internal/client'
import { useMemo, useState, useSyncExternalStore } from 'react'
import { PLUGIN } from '../names.ts'
import { replaceFindings } from '../store/findings.ts'
import type { Finding, Prompt } from '../store/record.ts'

/** A prompt with the user's corrections. */
export interface Reviewed extends Pick<Prompt, 'text' | 'findings'> {
  /** Puts a removed value back, or removes one that is in the text. */
  toggle: (finding: Finding) => Promise<void>
  wasDoubtful: (number: number) => boolean
  /** A removal is under way, so the text is not yet the one to copy. */
  isBusy: boolean
  problem?: Text
}

// One prompt can have several cards, and none of them may copy what was removed on another.
let removals = 0
const listeners = new Set<() => void>()

function subscribe(listener: () => void) {
  listeners.add(listener)
  return () => void listeners.delete(listener)
}

/** Changes whenever a card of this page has changed a stored prompt. */
export const useRemovals = (): number => useSyncExternalStore(subscribe, () => removals)

/** A value that is put back lives in this card alone: it is copied and downloaded, and never stored. */
export function useReview(ctx: ClientContext, prompt: Prompt): Reviewed {
  const [putBack, setPutBack] = useState<Record<number, Record<number, string> | undefined>>({})
  const [removing, setRemoving] = useState<number[]>([])
  const [problem, setProblem] = useState<Text>()
  const [doubtful] = useState(() => new Set(prompt.findings.filter((one) => !one.isRemoved).map((one) => one.number)))
  const marked = useMemo(
    () => replaceFindings(prompt, ({ number }, index) => putBack[number]?.[index]),
    [prompt, putBack],
  )

  async function toggle({ number, isRemoved }: Finding) {
    const payload = [prompt.id, number]
    setProblem(undefined)
    try {
      if (isRemoved || putBack[number]) {
        const originals = isRemoved
          ? await callRpc<Record<number, string>>(ctx, PLUGIN, 'originals', payload)
          : undefined
        setPutBack((last) => ({ ...last, [number]: originals }))
        return
      }
      setRemoving((last) => [...last, number])
      await callRpc(ctx, PLUGIN, 'remove', payload)
      removals += 1
      listeners.forEach((listener) => listener())
    } catch (error) {
      setRemoving((last) => last.filter((one) => one !== number))
      setProblem(error instanceof RpcRefusal ? error.text : sharedMessages.offline)
    }
  }

  const isBusy = prompt.findings.some(({ number, isRemoved }) => !isRemoved && removing.includes(number))
  return { ...marked, toggle, wasDoubtful: (number) => doubtful.has(number), isBusy, problem }
}
