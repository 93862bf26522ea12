export interface Figure {
  name: string
  value: number
  unit?: string
  /** The target, or the figure that this one is compared with. */
  note?: string
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

/** The median milliseconds of `work`, after one run to warm it. */
export async function timeOf(work: (run: number) => unknown, runs = 21): Promise<number> {
  const times: number[] = []
  for (let run = 0; run <= runs; run += 1) {
    const start = performance.now()
    await work(run)
    times.push(performance.now() - start)
  }
  return median(times.slice(1))
}
