import type { HomeOptions } from '../home.ts'

/**
 * Ways in which later hosts differ from the one installed here. Each is a file in `forms/` that patches the real
 * host before it starts, in this order.
 */
export const FORMS = [
  'sign-in',
  'messages-wire',
  'flat-results',
  'session-log',
  'split-persona',
  'preset-registry',
  'tool-set',
  'tool-step',
  'section-updates',
  'no-root',
] as const

export type Form = (typeof FORMS)[number]

/** The host's other model adapter can speak the format that later hosts use for DeepSeek. */
const MESSAGES_ROUTE = {
  'llm-pi-ai': {
    providers: {
      scripted: {
        api: 'anthropic-messages',
        apiKeyEnv: 'DEEPSEEK_API_KEY',
        baseURL: { __jsExpr: 'process.env.DEEPSEEK_BASE_URL' },
        models: [{ id: 'deepseek-v4-flash' }],
      },
    },
  },
  'agent-default-model': { provider: 'scripted', model: 'deepseek-v4-flash' },
}

/** Options that give the installed host these forms. `tool-set` and `tool-step` are two generations of one service. */
export function reshape(...forms: Form[]): Required<Pick<HomeOptions, 'preload' | 'config'>> {
  const patches = FORMS.filter((form) => forms.includes(form) && form !== 'messages-wire')
  return {
    preload: patches.map((form) => new URL(`forms/${form}.ts`, import.meta.url)),
    config: forms.includes('messages-wire') ? MESSAGES_ROUTE : {},
  }
}
