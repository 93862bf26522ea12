import { joinText, muted } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Services } from '../services.ts'
import type { Command } from './shared.ts'

const SHOWN = 50

export function logsCommand({ library, log }: Services): Command {
  return {
    path: 'logs',
    summary: messages.logsSummary,
    run() {
      const { logLevel } = library.settings()
      const rows = log
        .recent(SHOWN)
        .map(({ time, level, text }) => [
          new Date(time).toLocaleString('sv'),
          level === 'debug' ? joinText(['debug: ', text]) : text,
        ])
      if (rows.length === 0) return { title: messages.nothingLogged(logLevel) }
      const head = [messages.time, messages.decision]
      return {
        title: messages.recentDecisions(logLevel),
        blocks: [{ kind: 'table', head, rows: rows.reverse(), filterable: true }, muted(log.path)],
      }
    },
  }
}
