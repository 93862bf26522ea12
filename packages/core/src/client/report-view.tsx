import { Fragment, type ReactNode, useState } from 'react'
import { messages } from '../locales/index.ts'
import type { Block, Text } from '../report.ts'
import { useSay } from './locale.ts'
import { Stacks } from './stacks.tsx'

type Of<Kind> = Extract<Block, { kind: Kind }>

export function Card(props: { label: string; title: Text; failed?: boolean; children?: ReactNode }): ReactNode {
  const say = useSay()
  return (
    <section className="lean-card" data-failed={props.failed || undefined} aria-label={props.label}>
      <header>
        <code>{props.label}</code>
        <strong role={props.failed ? 'alert' : undefined}>{say(props.title)}</strong>
      </header>
      {props.children}
    </section>
  )
}

export function Blocks({ blocks }: { blocks: Block[] }): ReactNode {
  return blocks.map((block, index) => <BlockView key={index} block={block} />)
}

function BlockView({ block }: { block: Block }): ReactNode {
  const say = useSay()
  switch (block.kind) {
    case 'text':
      return <p data-tone={block.tone}>{say(block.text)}</p>
    case 'code':
      return <pre tabIndex={0}>{block.text}</pre>
    case 'facts':
      return (
        <dl>
          {block.rows.map(([label, value], index) => (
            <Fragment key={index}>
              <dt>{say(label)}</dt>
              <dd>{say(value)}</dd>
            </Fragment>
          ))}
        </dl>
      )
    case 'table':
      return <Table {...block} />
    case 'bars':
      return <Bars {...block} />
    case 'figures':
      return <Figures {...block} />
    case 'lists':
      return <Lists {...block} />
    case 'stacks':
      return <Stacks {...block} />
    case 'fold':
      return (
        <details className="lean-fold">
          <summary>{say(block.title)}</summary>
          <Blocks blocks={block.blocks} />
        </details>
      )
  }
}

function Figures({ figures }: Of<'figures'>) {
  const say = useSay()
  return (
    <div className="lean-figures">
      {figures.map(([label, value, note], index) => (
        <div key={index}>
          <div data-tone="muted">{say(label)}</div>
          <b>{say(value)}</b> <span data-tone="muted">{say(note)}</span>
        </div>
      ))}
    </div>
  )
}

function Lists({ lists }: Of<'lists'>) {
  const say = useSay()
  return (
    <div className="lean-lists">
      {lists.map(({ title, rows }, index) => (
        <div key={index}>
          <div data-tone="muted">{say(title)}</div>
          <ul tabIndex={0} aria-label={say(title)}>
            {rows.map(([lead, text, value], row) => (
              <li key={row}>
                <span data-tone="muted">{say(lead)}</span>
                <span title={say(text)}>{say(text)}</span>
                <span className="lean-number">{say(value)}</span>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  )
}

const MAX_DRAWN_ROWS = 500

function Table({ head, rows, filterable }: Of<'table'>) {
  const say = useSay()
  const [filter, setFilter] = useState('')
  const words = filter.toLowerCase().split(/[\s*]+/)
  const matching = rows
    .map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en') : say(cell))))
    .filter((row) => words.every((word) => row.join(' ').toLowerCase().includes(word)))
  const drawn = matching.slice(0, MAX_DRAWN_ROWS)
  const align = (column: number) => (typeof rows[0]?.[column] === 'number' ? 'lean-number' : undefined)
  const filterLabel = say(messages.filter)
  return (
    <>
      {filterable && (
        <div className="lean-row">
          <input
            type="search"
            aria-label={filterLabel}
            placeholder={filterLabel}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <span role="status">{`${drawn.length} / ${rows.length}`}</span>
        </div>
      )}
      <div className="lean-scroll" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {head.map((cell, column) => (
                <th key={column} className={align(column)}>
                  {say(cell)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {drawn.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) => (
                  <td key={column} className={align(column)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  )
}

function Bars({ head: [label, before, now], rows }: Of<'bars'>) {
  const say = useSay()
  const longest = Math.max(1, ...rows.flatMap(([, ...sizes]) => sizes))
  const width = (size: number) => ({ width: `${(100 * size) / longest}%` })
  return (
    <table className="lean-bars">
      <thead>
        <tr>
          <th colSpan={2}>{say(label)}</th>
          <th className="lean-number">
            <i /> {say(before)}
          </th>
          <th className="lean-number">
            <i data-now /> {say(now)}
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, was, is], index) => (
          <tr key={index}>
            <td>{say(name)}</td>
            <td aria-hidden>
              <i style={width(was)} />
              <i style={width(is)} data-now />
            </td>
            <td className="lean-number">{was.toLocaleString('en')}</td>
            <td className="lean-number">{is.toLocaleString('en')}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
