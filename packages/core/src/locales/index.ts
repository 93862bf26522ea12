import { defineMessages, type Messages } from '../messages.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export const messages: Messages<typeof en> = defineMessages(en, zh)
