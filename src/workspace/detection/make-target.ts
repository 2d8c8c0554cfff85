import type { Folder } from './folder.ts'
import { commandsOf, mayRunTests } from './scripts.ts'

interface Rule {
  prerequisites: string[]
  recipe: string
}

interface Makefile {
  rules: Map<string, Rule>
  variables: Map<string, string>
}

const SUBMAKE = /(?:\$[({]MAKE[)}]|\bmake) +([\w-]+)/g

/** The targets that a target brings in, itself included, and their commands. */
function expand(target: string, { rules, variables }: Makefile): { targets: string[]; recipe: string } {
  const reached = new Set([target])
  let recipe = ''
  for (const next of reached) {
    const { prerequisites = [], recipe: lines = '' } = rules.get(next) ?? {}
    recipe += lines.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? name.toLowerCase())
    const submakes = Array.from(lines.matchAll(SUBMAKE), (match) => match[1] ?? '')
    for (const other of [...prerequisites, ...submakes]) reached.add(other)
  }
  return { targets: [...reached], recipe }
}

/** A Makefile's test target, with the commands that it and its prerequisites run. Only plain rules and variables are read. */
export function makeTestTarget(folder: Folder): { command: string; recipe: string } | undefined {
  const name = ['GNUmakefile', 'makefile', 'Makefile'].find((candidate) => folder.names.includes(candidate))
  if (!name) return undefined
  const makefile = parse(folder.read(name))

  for (const target of ['test', 'tests', 'check'].filter((candidate) => makefile.rules.has(candidate))) {
    const { targets, recipe } = expand(target, makefile)
    // `check` is as often a linter's target.
    if (target === 'check' && !/test|spec/i.test(`${targets.join(' ')} ${recipe}`)) continue
    const isPartlyUnread = targets.some((other) => !makefile.rules.has(other))
    if (isPartlyUnread || mayRunTests(commandsOf(recipe))) return { command: `make ${target}`, recipe }
  }
  return undefined
}

function parse(makefile: string): Makefile {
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
