import type { Entries } from '../catalogue.ts'

type Words = { words: string }
type Name = { name: string }

const HIDDEN_CODE = { eval: 'eval', source: 'a sourced script', function: 'a function' }

/** How a command line differs from a check, or why it is not understood. */
export const lines = {
  'line-too-complex': () => 'the command line is too complex, or does not parse',
  'line-runs-no-check': () => 'the command line runs no check',
  'line-uses': ({ words }: Words) => `the line uses ${words}`,
  'line-computes-exports': () => 'the line exports variables that it computes',
  'line-starts-coprocess': () => 'the line starts a coprocess',

  'shell-state-unknown': () => 'the state of the persistent shell is not known',
  'shell-runs-nothing': () => 'the shell is told not to run commands',
  'shell-option-conditional': () => 'a shell option is set only on some condition',
  'shell-trap': () => 'a trap may change the exit status',
  'shell-shopt': () => 'shopt changes how the shell runs commands',
  'shell-hidden-code': ({ by }: { by: keyof typeof HIDDEN_CODE }) =>
    `${HIDDEN_CODE[by]} may have changed what commands mean`,

  'command-redefined': ({ name }: Name) => `${name} is redefined in the shell`,
  'command-shadowed': ({ file, name }: Name & { file: string }) => `${file} takes the place of ${name}`,
  'command-path-changed': ({ name }: Name) => `${name} is changed, so the command may name another program`,
  'command-variable-for-function': ({ name }: Name) => `${name} is set for a function`,
  'command-in-loop': ({ isCase }: { isCase: boolean }) => `it runs inside a ${isCase ? 'case statement' : 'loop'}`,
  'command-folder-unknown': () => 'the folder that it ran in is not known',
  'command-may-run-elsewhere': ({ words }: Words) => `${words} may run it elsewhere`,
  'command-not-followed': ({ name }: Name) => `it ran through ${name}, which is not followed`,
  'make-skips-target': ({ name }: Name) =>
    `make skips "${name}", which names an existing file or folder and is not in .PHONY`,
  'make-disarmed': () => 'make was told not to run its recipes, or to ignore their failures',

  'ran-with': ({ words }: Words) => `it ran with ${words}`,
  'ran-without': ({ words }: Words) => `it ran without ${words}`,
  'ran-with-variable': ({ name }: Name) => `it ran with ${name} set, which may select tests`,
  'ran-without-variable': ({ name }: Name) => `it ran without ${name} set`,
  'ran-other-program': ({ ran, wanted }: { ran: string; wanted: string }) => `it ran ${ran}, not ${wanted}`,
  'ran-other-input': () => 'it read other input',
  'ran-other-order': () => 'it ran the parts of the check in another order',
  'ran-other-tests': () => 'it ran tests that the check does not',
  'ran-only': ({ words }: Words) => `it ran only ${words}`,
  'ran-only-on': ({ words }: Words) => `it ran only on ${words}`,
  'ran-on-more': ({ words }: Words) => `it ran on ${words}, which is more than the check covers`,
  'ran-a-part': () => 'it ran only a part of the check',
  'ran-leaving-out': ({ words }: Words) => `it left out ${words}`,
  'ran-only-tools': ({ tools }: { tools: string[] }) => `it ran only ${tools.join(' and ')}`,
  'ran-stashed': () => 'it ran while changes were stashed',
  'ran-on-other-code': () => 'it ran on neither the starting code nor the final code',
  'ran-no-test-file': ({ words }: Words) => `${words} is not a test file`,
} satisfies Entries
