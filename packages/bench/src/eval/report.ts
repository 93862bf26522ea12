// The report: each mix beside the stock host, on the trials that both finished.
import { type ByTokenKind, costOf } from '@dsh-lean/core/internal'
import { type Arm, STOCK } from './arms.ts'
import { totalOf } from './log.ts'
import { isCutShort, isGraded, type Trial } from './results.ts'
import { type Estimate, mean, meanDifference, MIN_TASKS, shareDifference, sum } from './stats.ts'
import type { Task } from './tasks/task.ts'

interface Measure {
  name: string
  of(trial: Trial): number
  show(value: number): string
  /** How a difference is shown and estimated, where that is not as for any other amount. */
  showDifference?(value: number): string
  estimate?(differences: number[]): Estimate
}

type Pair = [stock: Trial, mix: Trial]

const NO_CALLS =
  'The model never called a tool. A server whose chat template has no place for tools drops them without a word.'

export const usd = (value: number, digits = 4): string => `$${value.toFixed(digits)}`
export const whole = (value: number): string => Math.round(value).toLocaleString('en')
const decimal = (value: number) => value.toFixed(2)
const isSolved = ({ ending }: Trial) => ending === 'solved'
const solvedOf = (trials: Trial[]) => `${trials.filter(isSolved).length} of ${trials.length}`

function measures(prices?: ByTokenKind): Measure[] {
  const counts: Measure[] = [
    {
      name: 'solved',
      of: (trial) => Number(isSolved(trial)),
      show: (share) => `${whole(share * 100)}%`,
      showDifference: (share) => `${whole(share * 100)} points`,
      estimate: shareDifference,
    },
    { name: 'steps', of: ({ steps }) => steps, show: decimal },
    { name: 'failed calls', of: ({ failedCalls }) => failedCalls, show: decimal },
    { name: 'tokens', of: ({ tokens }) => totalOf(tokens), show: whole },
    { name: '  cache hits', of: ({ tokens }) => tokens.hit, show: whole },
    { name: '  cache misses', of: ({ tokens }) => tokens.miss, show: whole },
    { name: '  output', of: ({ tokens }) => tokens.output, show: whole },
  ]
  if (!prices) return counts
  const show = (value: number) => usd(value, 5)
  const cold = ({ tokens: { hit, miss, output }, warmHits }: Trial) =>
    costOf({ hit: hit - warmHits, miss: miss + warmHits, output }, prices)
  return [
    ...counts,
    { name: 'money', of: ({ tokens }) => costOf(tokens, prices), show },
    { name: 'money, cold cache', of: cold, show },
  ]
}

function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)))
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd())
    .join('\n')
}

function pairsOf(trials: Trial[], mix: string): Pair[] {
  return trials.flatMap((ours): Pair[] => {
    const stock = trials.find(
      ({ arm, task, repeat }) => arm === STOCK.name && task === ours.task && repeat === ours.repeat,
    )
    return ours.arm === mix && stock ? [[stock, ours]] : []
  })
}

function comparisonRow(measure: Measure, byTask: Pair[][]): string[] {
  const meansOf = (value: (pair: Pair) => number) => byTask.map((pairs) => mean(pairs.map(value)))
  const sides = ([0, 1] as const).map((side) => measure.show(mean(meansOf((pair) => measure.of(pair[side])))))
  const differences = meansOf(([stock, mix]) => measure.of(mix) - measure.of(stock))
  const { mean: difference, interval } = (measure.estimate ?? meanDifference)(differences)
  const signed = (value: number) => (value < 0 ? '-' : '+') + (measure.showDifference ?? measure.show)(Math.abs(value))
  if (!interval) return [measure.name, ...sides, signed(difference), '', 'too few tasks']
  const [low, high] = interval
  const reading = low > 0 ? 'more' : high < 0 ? 'less' : 'cannot tell'
  return [measure.name, ...sides, signed(difference), `${signed(low)} to ${signed(high)}`, reading]
}

function comparison(mix: string, pairs: Pair[], prices?: ByTokenKind): string[] {
  const byTask = [...Map.groupBy(pairs, ([{ task }]) => task).values()]
  if (byTask.length === 0) return [`${mix} beside stock: no task has been finished on both.`]
  const { interval } = shareDifference(
    byTask.map((repeats) => mean(repeats.map(([stock, ours]) => Number(isSolved(ours)) - Number(isSolved(stock))))),
  )
  const [low = 0, high = 0] = interval ?? []
  const conclusion = !interval
    ? `The sample is too small to tell: an interval needs at least ${MIN_TASKS} tasks.`
    : low > 0 || high < 0
      ? `On these tasks, ${mix} solves ${low > 0 ? 'more' : 'fewer'} than stock.`
      : `The sample is too small to tell which solves more: ${mix} may be up to ${whole(-low * 100)} points worse or ${whole(high * 100)} points better.`
  return [
    `${mix} beside stock, mean for a task (tasks: ${byTask.length}, pairs of trials: ${pairs.length})`,
    table([
      ['', STOCK.name, mix, 'difference', '95% interval', ''],
      ...measures(prices).map((measure) => comparisonRow(measure, byTask)),
    ]),
    conclusion,
  ]
}

/** What each arm did in all, and how many it solved of each aim. */
function totals(trials: Trial[], tasks: Task[], arms: Arm[], prices?: ByTokenKind): string {
  const row = (name: string, cell: (own: Trial[]) => string, among = trials) => [
    name,
    ...arms
      .map((arm) => among.filter((trial) => trial.arm === arm.name))
      .map((own) => (own.length > 0 ? cell(own) : '-')),
  ]
  const total = (value: (trial: Trial) => number) => (own: Trial[]) => whole(sum(own.map(value)))
  const ofAim = (group: Task[]) => trials.filter(({ task }) => group.some(({ id }) => id === task))
  return table([
    ['', ...arms.map(({ name }) => name)],
    row('solved', solvedOf),
    ...[...Map.groupBy(tasks, ({ aim }) => aim)].map(([aim, group]) => row(`  ${aim}`, solvedOf, ofAim(group))),
    row(
      'steps',
      total(({ steps }) => steps),
    ),
    row(
      'failed calls',
      total(({ failedCalls }) => failedCalls),
    ),
    row(
      'tokens',
      total(({ tokens }) => totalOf(tokens)),
    ),
    ...(prices ? [row('money', (own) => usd(sum(own.map(({ tokens }) => costOf(tokens, prices)))))] : []),
  ])
}

function listed(title: string, trials: Trial[]): string[] {
  const rows = trials.map(({ task, arm, repeat, ending, detail }) => [
    task,
    arm,
    `#${repeat}`,
    ending,
    detail.replace(/\s+/g, ' ').slice(0, 100),
  ])
  return rows.length > 0 ? [title, table(rows)] : []
}

export function report(all: readonly Trial[], tasks: Task[], arms: Arm[], prices?: ByTokenKind): string {
  const among = (group: Task[]) =>
    all.filter(({ task, arm }) => group.some(({ id }) => id === task) && arms.some(({ name }) => name === arm))
  const { common = [], special = [] } = Object.groupBy(tasks, ({ needs }) => (needs ? 'special' : 'common'))
  const section = (title: string, group: Task[]) => {
    const graded = among(group).filter(isGraded)
    return graded.length > 0 ? [title, totals(graded, group, arms, prices)] : []
  }
  const mixes = arms.includes(STOCK) && common.length > 0 ? arms.filter((arm) => arm !== STOCK) : []
  const finished = among(tasks).filter((trial) => !isCutShort(trial))
  const neverCalled = finished.some(({ tokens }) => tokens.output > 0) && finished.every(({ calls }) => calls === 0)
  const unmetered = sum(finished.map((trial) => trial.unmetered.replies))
  return [
    ...section('Totals of the tasks that every arm can do', common),
    ...mixes.flatMap(({ name }) => comparison(name, pairsOf(among(common).filter(isGraded), name), prices)),
    ...section('Tasks that need a plugin, and are in no comparison', special),
    ...listed(
      'Not solved',
      finished.filter((trial) => isGraded(trial) && !isSolved(trial)),
    ),
    ...listed(
      'Left out, because the endpoint refused the first request',
      finished.filter((trial) => !isGraded(trial)),
    ),
    ...(unmetered > 0
      ? [`Replies that came with no token usage, and are missing from tokens and money: ${unmetered}.`]
      : []),
    ...(neverCalled ? [NO_CALLS] : []),
  ].join('\n\n')
}
