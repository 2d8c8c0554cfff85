// tox and nox start a runner with a command from their settings, which is not followed.
import { inFolder } from '../../../domain/paths.ts'
import { programOf, type Step } from '../../shell/flow.ts'
import { allOf, type Chooser, chosenBy, fromRoot, textOf, under, valuesOf } from './choice.ts'
import { fileOf } from './paths.ts'

const SETTINGS = new Map([
  ['tox', ['tox.ini', 'tox.toml', 'setup.cfg', 'pyproject.toml']],
  ['nox', ['noxfile.py']],
])

/** The names of the files in which the step's sessions may be defined. None if it is neither tox nor nox. */
export const sessionSettingsOf = (step: Step): string[] => SETTINGS.get(programOf(step)) ?? []

/** The words that are handed on to the runner. */
export const passedOn = ({ argv }: Step): string[] => (argv.includes('--') ? argv.slice(argv.indexOf('--') + 1) : [])

export const chooseSessions: Chooser = ({ step, project, folder, candidates, options }) => {
  const own = under(folder, candidates).filter((file) => file.endsWith('.py'))
  const passed = passedOn(step)
  const paths = passed.filter((word) => !/^-[vq]+$/.test(word))
  const understood = [
    ...valuesOf(options, /^(?:-[es]|--sessions?)$/).options,
    ...passed.filter((word) => !paths.includes(word)),
  ]
  if (paths.length === 0) return { whole: understood.length === 0, files: own, by: [], understood }
  const takesPaths = sessionSettingsOf(step).some((name) =>
    textOf(project, inFolder(folder, name))?.includes('posargs'),
  )
  const choices = paths
    .filter((word) => !word.startsWith('-'))
    .map((word) =>
      chosenBy(word, under(fromRoot(project, folder, fileOf(word)), own), takesPaths && word === fileOf(word)),
    )
  return { ...allOf(choices), understood }
}
