import { expect, test } from 'vitest'
import { defineMessages } from '../src/messages.ts'

test('a message quotes another in its own language, and passes other values as they are', () => {
  const messages = defineMessages(
    { disk: 'the disk', full: (what: string, left: number) => `${what} has ${left} bytes left` },
    { disk: '磁盘', full: (what, left) => `${what}剩余 ${left} 字节` },
  )
  expect(messages.full(messages.disk, 3)).toEqual({ en: 'the disk has 3 bytes left', zh: '磁盘剩余 3 字节' })
  expect(messages.full('C:', 0)).toEqual({ en: 'C: has 0 bytes left', zh: 'C:剩余 0 字节' })
})
