import { CODE_TASKS } from './code.ts'
import { PLUGIN_TASKS } from './plugins.ts'
import { POLICY_TASKS } from './policy.ts'
import { READING_TASKS } from './reading.ts'
import type { Task } from './task.ts'
import { TOOL_TASKS } from './tools.ts'

export const TASKS: Task[] = [...CODE_TASKS, ...TOOL_TASKS, ...READING_TASKS, ...POLICY_TASKS, ...PLUGIN_TASKS]
