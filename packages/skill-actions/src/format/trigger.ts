// YAML and habit turn some triggers into ones that never fire, or fire on everything. Where the meaning is plain it
// is restored here, and where it is not the line is named.
import { joinText, type Text, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Trigger } from './manifest.ts'
import { at, type YamlFile } from './yaml-file.ts'

export interface Triggers {
  words: string[]
  patterns: RegExp[]
  /** Lines that load, but probably not as their author meant. */
  doubts: Text[]
}

const REGEX_SYNTAX = /\\[bdsw]|\.[*+]|\[.-.\]|\(.+\|.+\)/i

export function readTriggers({ type, words, patterns }: Trigger, { place, scalarAt }: YamlFile): Triggers {
  const where = (...keys: PropertyKey[]) => place(['trigger', ...keys])
  if (type === 'keyword' && words.length === 0) throw new UserError(`${where()}: `, messages.needsWords)
  if (type === 'regex' && patterns.length === 0) throw new UserError(`${where()}: `, messages.needsPatterns)

  const doubts: Text[] = []
  function item(list: 'words' | 'patterns', index: number) {
    const alone = scalarAt(['trigger', list])
    const scalar = alone ?? scalarAt(['trigger', list, index])
    const isPlain = scalar?.type === 'PLAIN'
    return {
      isPlain,
      isAlone: alone !== undefined,
      // After a space YAML takes `#` for a comment. A real comment has a space after it too.
      cut: isPlain && /^\S/.test(scalar.comment ?? '') ? (scalar.comment ?? '') : '',
      doubt: (text: Text) => doubts.push(joinText([where(list, index), text], ': ')),
    }
  }

  function readWord(word: string, index: number): string[] {
    const { isPlain, isAlone, cut, doubt } = item('words', index)
    if (cut) doubt(messages.cutByComment(word, cut))
    if (REGEX_SYNTAX.test(word)) doubt(messages.wordIsPattern(word))
    if (!isPlain) return [word]
    if (!isAlone && word.includes(',')) doubt(messages.wordHasComma(word))
    return word.split(isAlone ? /[,，、]/ : /[，、]/).flatMap((part) => part.trim() || [])
  }

  function readPattern(written: string, index: number): RegExp {
    const { cut, doubt } = item('patterns', index)
    const isRest = /^[\\[(]/.test(cut)
    if (cut && !isRest) doubt(messages.cutByComment(written, cut))
    // In double quotes YAML reads `\b` as a backspace.
    const source = (isRest ? `${written} #${cut.replace(/\s+#.*/s, '').trim()}` : written).replaceAll('\b', '\\b')
    const [, body, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(source) ?? []
    const isLiteral = body !== undefined && flags.includes('i')
    if (body && !isLiteral && REGEX_SYNTAX.test(body)) doubt(messages.patternHasSlashes(source))
    return at(
      () => where('patterns', index),
      () => (isLiteral ? compile(body, flags) : compile(source, '')),
    )
  }

  return { words: words.flatMap(readWord), patterns: patterns.map(readPattern), doubts }
}

/** The `u` flag rejects everyday escapes such as `\-`, so only the patterns that need it get it. */
function compile(source: string, flags: string): RegExp {
  const wanted = new Set(`i${flags.replace('g', '')}${/\\[pPu]\{/.test(source) ? 'u' : ''}`)
  try {
    return new RegExp(source.replace(/^\(\?i\)/, ''), [...wanted].join(''))
  } catch (error) {
    throw new UserError(messages.badPattern((error as SyntaxError).message))
  }
}
