// A process that reads a task, waits, and writes the next revision; after a conflict it starts over.
import { setTimeout as sleep } from 'node:timers/promises'
import { Store } from '../../src/persistence/store.ts'

const [home, id, name, times] = process.argv.slice(2)
const store = new Store(home)

async function revise(read, write) {
  const seen = await store.read(({ sidecar }) => read(sidecar))
  await sleep(2)
  await store
    .write(({ sidecar }) => write(sidecar, seen))
    .catch((error) => {
      if (error.code !== 'contract-revision-conflict') throw error
      return revise(read, write)
    })
}

for (let n = 0; n < Number(times); n++) {
  await revise(
    (sidecar) => sidecar.contract(id),
    (sidecar, seen) =>
      sidecar.putContract(
        {
          ...seen,
          revision: seen.revision + 1,
          constraints: [...seen.constraints, { id: `${name}${n}`, description: name }],
        },
        seen.revision,
      ),
  )
  await revise(
    (sidecar) => sidecar.disposition(id)?.revision ?? 0,
    (sidecar, seen) =>
      sidecar.putDisposition({ contractId: id, status: 'revised', revision: seen + 1, updatedAt: n }, seen),
  )
}
store.close()
