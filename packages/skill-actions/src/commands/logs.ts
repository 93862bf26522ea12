import { muted, t } from '@dsh-lean/core/internal'
import type { Services } from '../services.ts'
import type { Command } from './shared.ts'

const SHOWN = 50

export function logsCommand({ library, log }: Services): Command {
  return {
    path: 'logs',
    summary: t('Show recent decisions, newest first', '显示最近的决策，最新的在前'),
    run() {
      const { logLevel } = library.settings()
      const rows = log.recent(SHOWN).map(({ time, level, text }) => [new Date(time).toLocaleString('sv'), level, text])
      if (rows.length === 0) return { title: t(`Nothing is logged at level ${logLevel}`, `${logLevel} 级别下没有日志`) }
      return {
        title: t(`Recent decisions at level ${logLevel}`, `${logLevel} 级别的最近决策`),
        blocks: [
          {
            kind: 'table',
            head: [t('Time', '时间'), t('Level', '级别'), t('Decision', '决策')],
            rows: rows.reverse(),
            filterable: true,
          },
          muted(log.path),
        ],
      }
    },
  }
}
