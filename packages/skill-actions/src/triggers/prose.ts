import { withoutFences } from '@dsh-lean/core/internal'

/** Stands where code was, so that the words around it do not join. */
const GAP = '\n\uFFFC\n'
const MAX_CHARS = 20_000

const INLINE_CODE = /(?<!`)(`{1,3})(?!`)([^\n]{1,2000}?)(?<!`)\1(?!`)/g
/** With a scheme, as git writes an SSH remote, or a host followed by a path. */
const URL =
  /(?<![\w.-])(?:[a-z][\w+.-]{0,20}:\/\/|[\w.-]{1,64}@[\w.-]{1,255}:|www\.|[\w.-]{1,255}\.(?:com|org|net|io|cn)\/)[!-~]+/gi

/** A message without its fenced code. Of a very long one, its start and its end, where the request is. */
export function excerpt(message: string): string {
  const text = withoutFences(message, GAP)
  if (text.length <= MAX_CHARS) return text
  // Half a word must not pass for a whole one.
  const [start, end] = [text.slice(0, MAX_CHARS / 2), text.slice(-MAX_CHARS / 2)]
  return start.slice(0, -64) + start.slice(-64).replace(/\w+$/, '') + GAP + end.replace(/^\w+/, '')
}

export function withoutInlineCode(text: string): string {
  return text.replace(INLINE_CODE, GAP)
}

export function withoutUrls(text: string): string {
  return /[/@]|www\./i.test(text) ? text.replace(URL, GAP) : text
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`
const TOKEN = new RegExp(String.raw`[[\p{L}\p{N}\p{M}_]--${UNSPACED}]+|\S`, 'gv')

/** Words, and single characters of everything else. So `git` is not in `digit`, and 日报 is in 写日报吧. */
export function tokenize(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().replaceAll('’', "'").match(TOKEN) ?? []
}
