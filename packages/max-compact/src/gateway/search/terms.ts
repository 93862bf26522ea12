import { stemmer } from 'stemmer'
import { splitAtKnownWords, translate } from './glossary.ts'
import { synonymsOf } from './synonyms.ts'

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu')
const WORD = /[\p{L}\p{N}]+/gu
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})/u

const STOP_WORDS = new Set(
  (
    'a an and any are as at be by can do for from has have how i if in into is it its like me my no not now of on or ' +
    'our please should so that the their them then this to us use using via want we what when which will with you your ' +
    'am did does look who why where some one two three four five ten'
  ).split(' '),
)

/** What a text is searched by: word stems and, for scripts without spaces, pairs of characters and their English. */
export function termsOf(text: string): string[] {
  const normal = text.normalize('NFKC')
  const runs = normal.match(UNSPACED_RUN) ?? []
  const spaced = [normal.replace(UNSPACED_RUN, ' '), ...runs.flatMap(translate)].join(' ')
  return [...stemsOf(spaced), ...runs.flatMap(pairsOf)]
}

/** One word of a query, with the terms that would answer it. */
export interface Idea {
  word: string
  terms: string[]
  synonyms: string[]
}

/** Chinese words that carry no more than English stop words do. */
const PARTICLES = /^[的了吗呢吧啊把被给在和与或请帮我你他这那些个一下里上中有是要想能都所]+$/

let segmenter: Intl.Segmenter | undefined

export function ideasOf(query: string): Idea[] {
  const normal = query.normalize('NFKC')
  const spaced = normal.replace(UNSPACED_RUN, ' ').match(WORD) ?? []
  const unspaced = (normal.match(UNSPACED_RUN) ?? []).flatMap(splitAtKnownWords).flatMap((part) => {
    if (translate(part).length > 0) return part
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
    return Array.from(segmenter.segment(part), ({ segment }) => segment).filter((word) => !PARTICLES.test(word))
  })
  return [...new Set([...spaced, ...unspaced])]
    .map((word) => ({ word, terms: termsOf(word), synonyms: termsOf(synonymsOf(word)) }))
    .filter(({ terms }) => terms.length > 0)
}

function stemsOf(text: string): string[] {
  const stems: string[] = []
  for (const word of text.match(WORD) ?? []) {
    const humps = word.split(CAMEL_HUMP)
    // "GitHub" is searched as a whole, and "createIssue" by its parts.
    for (const part of humps.length > 1 ? [word, ...humps] : humps) {
      const lower = part.toLowerCase()
      if (!STOP_WORDS.has(lower)) stems.push(stemmer(lower))
    }
  }
  return stems
}

function pairsOf(run: string): string[] {
  return run.length < 2 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2))
}
