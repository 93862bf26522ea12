/** A step looks at a share of the files in a long list; a command looks at them all. */
export type Scan = 'some' | 'all'

/** The same array until one of its values changes. */
export type Poll<Value> = (scan: Scan) => readonly Value[]

const FILES_PER_STEP = 16

/** Polls `readers` in rotation, so that a step costs the same however many there are. */
export function pollInRotation<Value>(readers: readonly (() => Value)[]): Poll<Value> {
  let values = readers.map((read) => read())
  let next = 0
  return (scan) => {
    const count = scan === 'some' ? Math.min(FILES_PER_STEP, readers.length) : readers.length
    for (let polled = 0; polled < count; polled += 1, next = (next + 1) % readers.length) {
      const value = readers[next]?.()
      if (value !== undefined && value !== values[next]) values = values.with(next, value)
    }
    return values
  }
}
