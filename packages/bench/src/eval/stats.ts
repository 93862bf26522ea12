// Intervals for paired differences. Each value is one task's mean over its repeats, because repeats of a task are
// not independent: they say more about that task, and nothing about the next one.

export interface Estimate {
  mean: number
  /** The 95% interval, absent when there are too few tasks. */
  interval?: [number, number]
}

/** With fewer tasks, the interval would rest wholly on their differences being normal, which they are not. */
export const MIN_TASKS = 8

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
export const mean = (values: number[]): number => sum(values) / values.length

/** The 97.5% point of Student's t, by its Cornish-Fisher expansion. It is within 0.002 from 7 degrees of freedom. */
function tCritical(degrees: number): number {
  return 1.959964 + 2.372271 / degrees + 2.822499 / degrees ** 2 + 2.55585 / degrees ** 3
}

function tInterval(values: number[]): [number, number] {
  const centre = mean(values)
  const variance = sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1)
  const margin = tCritical(values.length - 1) * Math.sqrt(variance / values.length)
  return [centre - margin, centre + margin]
}

export function meanDifference(differences: number[]): Estimate {
  return { mean: mean(differences), interval: differences.length < MIN_TASKS ? undefined : tInterval(differences) }
}

/**
 * For differences in the share solved. Arms that agree on every task would get an interval of no width, so one task
 * won and one task lost are added, as in Bonett and Price's interval for paired proportions.
 */
export function shareDifference(differences: number[]): Estimate {
  if (differences.length < MIN_TASKS) return { mean: mean(differences) }
  const [low, high] = tInterval([...differences, 1, -1])
  return { mean: mean(differences), interval: [Math.max(low, -1), Math.min(high, 1)] }
}
