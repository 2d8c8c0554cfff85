import { isInside, pathFrom, readText, relativePath, type TaskResolver } from '../shell/context.ts'

/** Names of programs that exist to run tests or checks, and not to be tested. */
const DRIVER =
  /(?:^|\/)(?:run[_-]?(?:all[_-]?)?(?:tests?|specs?|checks?)|tests?[_-]?runner|(?:tests?|specs?|scripts?|tools)\/(?:run(?:ner)?|lint|check|verify)|(?:scripts?|tools)\/tests?)\.\w+$|^(?:run|lint|check|verify)\.\w+$/i

/** A project's own test driver is not followed, but it decides what runs as a shell script would. */
export const noteDriver: TaskResolver = ({ argv: [name = '', ...args], cwd }, { project, define }) => {
  const file = /^(?:node|tsx|ts-node|bun|python|ruby|php|perl)$/.test(name)
    ? args.find((arg) => !arg.startsWith('-'))
    : undefined
  const path = file && pathFrom(cwd, file)
  const text =
    path && isInside(project.root, path) && DRIVER.test(relativePath(project.root, path))
      ? readText(project, path)
      : undefined
  // One that holds assertions is a test itself, and may grow.
  if (path && text !== undefined && !/\bassert|\bexpect\(/.test(text)) define(path, 'the script', text)
  return false
}
