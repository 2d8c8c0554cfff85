import type { Verb } from '../verb.ts'

export const careVerbs: Verb[] = [
  {
    name: 'doctor',
    usage: '[--remove-secrets [--yes]]',
    summary: 'Check the ledger and this folder, and say what to do about a fault',
    details:
      'It reads every row and changes none. The binary exits with 1 if it finds a problem. --remove-secrets redacts what an earlier release stored, and asks first unless --yes is given.',
    options: { 'remove-secrets': 'flag', yes: 'flag' },
    run: async (args, call) =>
      args.flag('remove-secrets')
        ? (await import('./secrets.ts')).runRemoveSecrets(args, call)
        : (await import('./doctor.ts')).runDoctor(call),
  },
  {
    name: 'backup',
    usage: '[FOLDER]',
    summary: 'Copy every task and finding to a new folder',
    details:
      'It is safe while hosts run. Without FOLDER (or --out FOLDER), the copy goes to outcome-ledger/backups in the DSH home.',
    options: { out: 'value' },
    words: [0, 1],
    run: async (args, call) => (await import('./backup.ts')).runBackup(args, call),
  },
  {
    name: 'restore',
    usage: 'FOLDER [--yes]',
    summary: "Put a backup in the ledger's place",
    details:
      'For the binary only, with every DSH host stopped. What it replaces is kept as a backup. It asks first, unless --yes is given.',
    options: { yes: 'flag' },
    words: [1, 1],
    personOnly: true,
    run: async (args, call) => (await import('./backup.ts')).runRestore(args, call),
  },
]
