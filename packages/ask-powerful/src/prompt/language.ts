import type { Settings } from '../config.ts'

const QUOTED = /`[^`]*`|"[^"]*"|“[^“”]*”/g

/** Judged by the question's first line, less what it quotes: the rest is often a log in another language. */
export function languageOf(question: string, setting: Settings['language']): 'en' | 'zh' {
  if (setting !== 'auto') return setting
  const prose = (question.trim().slice(0, 2000).split('\n', 1)[0] ?? '').replace(QUOTED, ' ')
  if (/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(prose)) return 'en'
  const han = prose.match(/\p{sc=Han}/gu)?.length ?? 0
  const words = prose.match(/[A-Za-z]+/g)?.length ?? 0
  return han > 0 && (han >= words || /^\p{sc=Han}/u.test(prose)) ? 'zh' : 'en'
}

/** Extensions and file names that are not themselves the usual name of their language. */
const SYNTAX = new Map(
  Object.entries({
    bash: 'sh zsh',
    c: 'h',
    cpp: 'cc cxx hh hpp',
    csharp: 'cs',
    dockerfile: 'dockerfile',
    elixir: 'ex exs',
    haskell: 'hs',
    javascript: 'js cjs mjs',
    kotlin: 'kt kts',
    makefile: 'makefile mk',
    markdown: 'md',
    perl: 'pl pm',
    powershell: 'ps1 psm1',
    python: 'py pyi',
    ruby: 'rb gemfile rakefile',
    rust: 'rs',
    text: 'txt log',
    typescript: 'ts cts mts',
    yaml: 'yml',
  }).flatMap(([syntax, endings]) => endings.split(' ').map((ending) => [ending, syntax])),
)

/** The language to name on a file's code fence. */
export function syntaxOf(path: string): string {
  const [, mark, ending = ''] = /(^|[./])([a-z0-9]{1,12})$/.exec(path.toLowerCase()) ?? []
  return SYNTAX.get(ending) ?? (mark === '.' ? ending : 'text')
}
