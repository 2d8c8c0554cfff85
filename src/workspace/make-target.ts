import type { Folder } from './ecosystems.ts'

interface Rule {
  prerequisites: string[]
  recipe: string
}

/** A Makefile's test target, with the commands that it and its prerequisites run. Only plain rules and variables are read. */
export async function makeTestTarget(folder: Folder): Promise<{ command: string; recipe: string } | undefined> {
  const name = ['GNUmakefile', 'makefile', 'Makefile'].find((candidate) => folder.names.includes(candidate))
  if (!name) return undefined
  const { rules, variables } = parse(await folder.read(name))

  for (const target of ['test', 'tests', 'check']) {
    const rule = rules.get(target)
    if (!rule || (rule.recipe.trim() === '' && rule.prerequisites.length === 0)) continue
    const reached = new Set([target])
    let recipe = ''
    for (const next of reached) {
      const { prerequisites = [], recipe: lines = '' } = rules.get(next) ?? {}
      recipe += lines.replace(
        /\$[({](\w+)[)}]/g,
        (_, variable: string) => variables.get(variable) ?? variable.toLowerCase(),
      )
      const submakes = [...lines.matchAll(/(?:\$[({]MAKE[)}]|\bmake) +([\w-]+)/g)].map((match) => match[1] ?? '')
      for (const other of [...prerequisites, ...submakes]) reached.add(other)
    }
    // `check` is as often a linter's target, and a target that only prints is a placeholder.
    if (target === 'check' && !/test|spec/i.test(`${[...reached].join(' ')} ${recipe}`)) continue
    if (
      rule.prerequisites.length === 0 &&
      rule.recipe.split('\n').every((line) => /^[\s@-]*(echo\b[^;&|]*|true|:|#.*)?$/.test(line))
    )
      continue
    return { command: `make ${target}`, recipe }
  }
  return undefined
}

function parse(makefile: string): { rules: Map<string, Rule>; variables: Map<string, string> } {
  const rules = new Map<string, Rule>()
  const variables = new Map<string, string>()
  let current: Rule[] = []
  for (const line of makefile.replace(/\\\n[ \t]*/g, ' ').split('\n')) {
    if (line.startsWith('\t')) {
      for (const rule of current) rule.recipe += `${line}\n`
      continue
    }
    const text = line.replace(/#.*/, '')
    const [, variable, value = ''] = /^(?:export +)?(\w+)\s*[:?]*=(.*)/.exec(text) ?? []
    if (variable) variables.set(variable, value.trim())
    const [, targets, prerequisites = '', inline = ''] = /^([^:=]+)::?([^=;]*)(?:;(.*))?$/.exec(text) ?? []
    if (!targets) continue
    current = targets
      .trim()
      .split(/\s+/)
      .map((target) => {
        const rule = rules.get(target) ?? { prerequisites: [], recipe: '' }
        rules.set(target, rule)
        rule.prerequisites.push(...prerequisites.split(/\s+/).filter(Boolean))
        rule.recipe += `${inline}\n`
        return rule
      })
  }
  return { rules, variables }
}
