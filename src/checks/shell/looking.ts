// Most of an agent's lines only look at files, and are not worth parsing. This knows the plainest of them by sight.

const IN_BOTH = 'cat|ls|pwd|echo|git (?:status|diff|log|show)'
/** Nothing that a shell expands, runs or redirects. `git --output` writes a file. */
const PLAIN_WORD = String.raw`(?!\S*--ou)(?:[\w./:=+*-]+|'[\w ./:,=+*|-]*'|"[\w ./:,=+*|-]*")`

function pipelineOf(programs: string): RegExp {
  const command = `(?:${IN_BOTH}|${programs})(?: ${PLAIN_WORD})*`
  return new RegExp(String.raw`^${command}(?: \| ${command})*$`)
}

const ONLY_LOOKS = {
  bash: pipelineOf('head|tail|wc|grep|nl'),
  powershell: pipelineOf('Get-Content|Get-ChildItem|Select-String|Select-Object'),
}

/** Whether the line is sure to write nothing, and to start no program that one of these checks names. */
export function onlyLooks(line: string, dialect: keyof typeof ONLY_LOOKS, checks: readonly string[]): boolean {
  if (!ONLY_LOOKS[dialect].test(line)) return false
  const programs = line.split(' | ').map((command) => command.split(' ', 1)[0]!.toLowerCase())
  return !checks.some((check) => programs.some((program) => check.toLowerCase().includes(program)))
}
