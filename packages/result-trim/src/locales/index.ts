import { defineMessages, type Messages } from '@dsh-lean/core/internal/messages'
import { en } from './en.ts'
import { zh } from './zh.ts'

export const messages: Messages<typeof en> = defineMessages(en, zh)
