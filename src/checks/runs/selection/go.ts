import { folderOf, inFolder, isUnder } from '../../../domain/paths.ts'
import { isKnown } from '../../shell/scope.ts'
import { allOf, type Chooser, chosenBy, fromRoot, ownerFinder, textOf, valuesOf } from './choice.ts'

const BUILD_CONSTRAINT = /^\/\/(?:go:build| \+build) (.*)/m
const ALWAYS_MET = /^go1\.\d+$/

export const chooseGoPackages: Chooser = ({ operands, options, project, folder: typedIn, candidates }) => {
  const moved = valuesOf(options, /^--?C$/)
  const folder = fromRoot(project, typedIn, moved.values[0] ?? '.')
  const moduleOf = ownerFinder(project, 'go.mod')
  const module = moduleOf(folder)
  const importPath = /^module +"?([^\s"]+)/m.exec(textOf(project, inFolder(module ?? '', 'go.mod')) ?? '')?.[1]
  const tags = valuesOf(options, /^--?tags$/)
  const given = tags.values.flatMap((value) => value.split(/[ ,]/))

  function isBuilt(file: string): boolean {
    const constraint = BUILD_CONSTRAINT.exec(textOf(project, file)?.split(/^package /m)[0] ?? '')?.[1]?.trim()
    return constraint === undefined || ALWAYS_MET.test(constraint) || given.includes(constraint)
  }

  function filesIn(operand: string): string[] {
    const isImportPath = importPath !== undefined && isUnder(importPath, operand)
    const path = isImportPath
      ? fromRoot(project, module ?? '', `.${operand.slice(importPath.length)}`)
      : fromRoot(project, folder, operand)
    if (!/(?:^|\/)\.\.\.$/.test(path)) return candidates.filter((file) => folderOf(file) === path || file === path)
    // The wildcard enters no other module, and none of the folders that Go ignores.
    const top = folderOf(path)
    const isIgnored = (file: string): boolean => /(?:^|\/)(?:testdata\/|vendor\/|[_.])/.test(file.slice(top.length))
    return candidates.filter(
      (file) => isUnder(top, file) && moduleOf(folderOf(file)) === moduleOf(top) && !isIgnored(file),
    )
  }

  const choice = allOf(
    (operands.length > 0 ? operands : ['.']).map((operand) =>
      chosenBy(operand, isKnown(operand) ? filesIn(operand) : [], true),
    ),
  )
  const built = new Set(choice.files.filter(isBuilt))
  return {
    whole: operands.includes('./...'),
    files: [...built],
    partOf: choice.files.filter((file) => !built.has(file)),
    by: operands,
    understood: [...moved.options, ...tags.options],
  }
}
