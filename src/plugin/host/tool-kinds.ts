import type { ShellCall } from '../../domain/observation.ts'

/** Tools that write nothing themselves. What code, subagents and workflows call is seen call by call. Any other tool may write. */
const HARMLESS = new Set([
  'read',
  'read_image',
  'glob',
  'grep',
  'lsp',
  'web_fetch',
  'web_search',
  'skill',
  'todo_write',
  'ask_user_question',
  'exit_plan_mode',
  'report',
  'create_goal',
  'get_goal',
  'update_goal',
  'job_list',
  'job_output',
  'job_kill',
  'list_agents',
  'send_message',
  'interrupt_agent',
  'run_code',
  'subagent',
  'subagent_fork',
  'workflow',
  'ralph',
  'finding_record',
  'finding_search',
  'finding_get',
  'finding_update',
])

const fieldOf = (args: unknown, name: string): unknown => (args as Record<string, unknown> | null | undefined)?.[name]

export function shellCallOf(tool: string, args: unknown): ShellCall | undefined {
  const [command, workdir] = [fieldOf(args, 'command'), fieldOf(args, 'workdir')]
  if ((tool !== 'bash' && tool !== 'pwsh') || typeof command !== 'string') return undefined
  return {
    command,
    dialect: tool === 'bash' ? 'bash' : 'powershell',
    workdir: typeof workdir === 'string' ? workdir : undefined,
    ...(fieldOf(args, 'sandbox_permissions') !== undefined && { escalated: true }),
  }
}

/** Both shell tools have one name, but only the one that starts a shell for each call takes a description. */
export const isPersistent = (args: unknown): boolean => fieldOf(args, 'description') === undefined

export const mayWrite = (tool: string, args: unknown): boolean =>
  !HARMLESS.has(tool) && !(tool === 'str_replace_editor' && fieldOf(args, 'command') === 'view')
