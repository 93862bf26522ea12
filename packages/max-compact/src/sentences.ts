let segmenter: Intl.Segmenter | undefined

/** The text's sentences, each with the space that follows it. A line break inside one does not end it. */
export function sentencesOf(text: string): string[] {
  // Made on first use: loading the break rules would slow the host's boot.
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' })
  // The copy has the same length, so its offsets hold for the text.
  const unwrapped = text.replace(/(?<!\n)\n(?=[ \t]*\p{Ll})/gu, ' ').replace(/\b(e\.g|i\.e)\./g, '$1,')
  return Array.from(segmenter.segment(unwrapped), ({ index, segment }) => text.slice(index, index + segment.length))
}

/** The first sentence, on one line. */
export function firstSentence(text: string): string {
  return (sentencesOf(text.trimStart().slice(0, 1000))[0] ?? '').replace(/\s+/g, ' ').trim()
}
