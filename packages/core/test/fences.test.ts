import { expect, test } from 'vitest'
import { withoutFences } from '../src/fences.ts'

test.each([
  ['a\n```sh\ncode\n```\nb', 'a\n_\nb'],
  ['a\r\n> ~~~\r\n> code\r\n> ~~~\r\nb', 'a\r\n_\nb'],
  ['````\n```\ncode\n````\nb', '_\nb'],
  ['a\n```\nnever closed', 'a\n_'],
  ['```inline``` b', '```inline``` b'],
])('%j loses its fenced blocks', (markdown, expected) => {
  expect(withoutFences(markdown, '_')).toBe(expected)
})
