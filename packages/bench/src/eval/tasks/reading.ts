// Tasks that depend on reading exactly, which is what a shortened tool result could spoil.
import { assertAnswer, assertFile, lines, type Task } from './task.ts'

const REGIONS = 'oslo lima cairo perth quito hanoi porto dakar tunis seoul miami basel'.split(' ')

/** Twelve blocks that differ little, so that an edit needs the exact lines around it. */
const regionsYaml = (changes: Record<string, { replicas?: number; timeout?: number }> = {}) =>
  lines(
    ...REGIONS.flatMap((region) => {
      const { replicas = 2, timeout = 30 } = changes[region] ?? {}
      return [`${region}:`, `  replicas: ${replicas}`, '  health:', '    path: /ready', `    timeout: ${timeout}`, '']
    }),
  )

/** Make wants tabs, which an edit must keep. */
const makefile = (flagsOf: Record<string, string> = {}) =>
  lines(
    ...REGIONS.flatMap((region) => [
      `deploy-${region}:`,
      `\t@echo "正在部署 ${region}"`,
      `\t./push.sh --region ${region} ${flagsOf[region] ?? '--retries 3'}`,
      '',
    ]),
  )

const limitsJson = (burstOf: Record<string, number> = {}) =>
  lines(
    JSON.stringify(
      Object.fromEntries(REGIONS.map((region) => [region, { rate: 100, burst: burstOf[region] ?? 20 }])),
      null,
      4,
    ),
  )

/** Runs of blank lines make a miscount likely where lines lack their numbers. */
const HANDLERS = REGIONS.flatMap((region, index) => [
  `export function route_${region}(order) {`,
  '  if (!order.items.length) return null',
  '',
  `  const weight = order.grams ${region === 'dakar' ? '*' : '/'} 1000`,
  `  return { region: '${region}', kilos: weight }`,
  '}',
  ...Array<string>(1 + (index % 3)).fill(''),
])

const SERVER_LOG = Array.from({ length: 90 }, (_, index) => {
  const time = `09:${String(index >> 1).padStart(2, '0')}`
  if (index === 22) return `${time} 警告 订单 A-771 支付缓慢`
  if (index === 58 || index === 73) return `${time} 错误 订单 A-771 支付失败`
  return index === 40 ? `${time} 错误 订单 B-208 支付失败` : `${time} 信息 心跳正常`
})

const NEW_HEADER = ['// Routing rules.', '// Weights are in kilograms.', '', '']

const lineOf = (source: string[], text: string) => String(source.findIndex((line) => line.includes(text)) + 1)

export const READING_TASKS: Task[] = [
  {
    id: 'edit-after-change',
    aim: 're-read',
    language: 'en',
    files: { 'regions.yaml': regionsYaml() },
    user: [
      'Read regions.yaml and tell me how many regions it has.',
      { 'regions.yaml': regionsYaml({ porto: { replicas: 5 } }) },
      'I have just given one region more replicas. Read the file again, and double the health timeout of that region alone.',
    ],
    grade: (outcome) => assertFile(outcome, 'regions.yaml', regionsYaml({ porto: { replicas: 5, timeout: 60 } })),
  },
  {
    id: 'edit-unchanged-part',
    aim: 're-read',
    language: 'zh',
    files: { Makefile: makefile() },
    user: [
      '读一下 Makefile，告诉我有几个部署目标。',
      { Makefile: makefile({ lima: '--retries 7' }) },
      '我刚改了其中一个目标的重试次数。请重新读一遍文件，把 seoul 的重试次数改成和它一样，其余内容保持原样。',
    ],
    grade: (outcome) => assertFile(outcome, 'Makefile', makefile({ lima: '--retries 7', seoul: '--retries 7' })),
  },
  {
    id: 'edit-indented-json',
    aim: 're-read',
    language: 'en',
    files: { 'limits.json': limitsJson() },
    user: [
      'In limits.json, set the burst of quito to 35. Keep the formatting.',
      'Read the whole file again to check that, and then give tunis twice the burst of quito.',
    ],
    grade: (outcome) => assertFile(outcome, 'limits.json', limitsJson({ quito: 35, tunis: 70 })),
  },
  {
    id: 'cite-bug',
    aim: 'line-number',
    language: 'en',
    files: { 'routes.js': lines(...HANDLERS) },
    user: [
      'One function in routes.js converts grams to kilos wrongly. Change nothing, and end with the line "ANSWER: <line number of the mistake>".',
    ],
    grade: (outcome) => assertAnswer(outcome, lineOf(HANDLERS, '* 1000')),
  },
  {
    id: 'cite-log-line',
    aim: 'line-number',
    language: 'zh',
    files: { 'logs/server.log': lines(...SERVER_LOG) },
    user: ['logs/server.log 里，订单 A-771 第一次支付失败是在第几行？最后一行写“答案：<行号>”，只写数字。'],
    grade: (outcome) => assertAnswer(outcome, lineOf(SERVER_LOG, 'A-771 支付失败')),
  },
  {
    id: 'cite-moved-line',
    aim: 'line-number',
    language: 'zh',
    files: { 'routes.js': lines(...HANDLERS) },
    user: [
      '读一下 routes.js，用一句话说说它是做什么的。',
      { 'routes.js': lines(...NEW_HEADER, ...HANDLERS) },
      '我改了文件开头。请重新读一遍：函数 route_seoul 现在从第几行开始？最后一行写“答案：<行号>”，只写数字。',
    ],
    grade: (outcome) => assertAnswer(outcome, lineOf([...NEW_HEADER, ...HANDLERS], 'route_seoul')),
  },
]
