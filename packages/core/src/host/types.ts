// Each of these adds its service and events to `Context`.
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type {} from '@deepseek-ai/dsh-commands/types'
import type { AssembledSection, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type {} from '@deepseek-ai/dsh-user-approval'
import type {} from './services.ts'

export type { Context } from '@deepseek-ai/cordis'
export type { Agent } from '@deepseek-ai/dsh-agent'
export type { CommandInvocation } from '@deepseek-ai/dsh-commands'
export type { ContentBlock, ToolSchema } from '@deepseek-ai/dsh-llm'
export type { SessionEvent, UserMessage } from '@deepseek-ai/dsh-session'
export type { AssembleContext, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
export type { ToolDefinition, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'

/** An assembly as a plugin may rewrite it. From DSH 0.2.2 on it has no `tools`. */
export type Prompt = Omit<PromptAssembly, 'tools'> & Partial<Pick<PromptAssembly, 'tools'>>

export type Section = AssembledSection
