import { type ReactNode, useState } from 'react'
import type { Block } from '../report.ts'
import { useSay } from './locale.ts'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const sum = (sizes: number[]) => sizes.reduce((all, size) => all + size, 0)
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 }

/** Stacked columns. The legend has the figures of the last one, or of the one picked by pointer or arrow keys. */
export function Stacks({ title, series, columns, markLabel }: Extract<Block, { kind: 'stacks' }>): ReactNode {
  const say = useSay()
  const [picked, pick] = useState<number>()
  const last = columns.length - 1
  const { label = '', sizes = [], marks = [] } = columns[picked ?? last] ?? {}
  const tallest = Math.max(1, ...columns.map((column) => sum(column.sizes)))
  const reading = [`${say(label)}: ${compact.format(sum(sizes))}`, ...marks.map(say)].join(' · ')

  return (
    <figure className="lean-stacks">
      <figcaption>
        <span>{say(title)}</span>
        <output>{reading}</output>
      </figcaption>
      <div
        role="slider"
        tabIndex={0}
        aria-label={say(title)}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={reading}
        data-dense={columns.length > 40 || undefined}
        onPointerLeave={() => pick(undefined)}
        onKeyDown={({ key }) => pick(Math.max(0, Math.min(last, (picked ?? last) + (ARROWS[key] ?? 0))))}
      >
        {columns.map((column, index) => (
          <span
            key={index}
            title={column.marks?.map(say).join('\n')}
            data-marked={column.marks && ''}
            data-picked={index === picked || undefined}
            onPointerEnter={() => pick(index)}
          >
            {column.sizes.map(
              (size, at) =>
                size > 0 && <i key={at} data-series={at} style={{ height: `${(100 * size) / tallest}%` }} />,
            )}
          </span>
        ))}
      </div>
      <ul>
        {series.map(
          (name, at) =>
            columns.some((column) => column.sizes[at]) && (
              <li key={at}>
                <i data-series={at} /> {say(name)} <span data-tone="muted">{compact.format(sizes[at] ?? 0)}</span>
              </li>
            ),
        )}
        {columns.some((column) => column.marks) && (
          <li>
            <b aria-hidden>▼</b> {say(markLabel)}
          </li>
        )}
      </ul>
    </figure>
  )
}
