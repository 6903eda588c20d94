import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { seededRandom } from '#core/numeric/random'
import { FaultRun, type Victim } from '../faults/fault-run'
import { killDuringMigration } from '../faults/migration'
import type { OperationName } from '../faults/operations'
import { buildTool } from '../faults/tool'
import { test } from '../harness'
import { fixture } from '../releases/fixtures'

const KILLS = Number(process.env.FAULT_KILLS ?? 7)
const SEED = Number(process.env.FAULT_SEED ?? 1)

/** Taken in turn. The first seven cover every operation. Saving and deleting use no job. */
const PLAN: [OperationName | 'migration', Victim][] = [
  ['import', 'app'],
  ['fit', 'job'],
  ['save', 'app'],
  ['export', 'job'],
  ['delete', 'app'],
  ['migration', 'app'],
  ['steps', 'app'],
  ['import', 'job'],
  ['fit', 'app'],
  ['export', 'app'],
  ['steps', 'job']
]

test(`${KILLS} kills at random moments lose nothing and leave nothing half made`, async ({ margin }) => {
  test.setTimeout(120_000 + KILLS * 30_000)
  const random = seededRandom(SEED)
  const run = new FaultRun(margin)
  await buildTool()
  await run.setUp()

  const released = ['1', '2'].map((release) =>
    margin.file(`release-${release}.sqlite`, gunzipSync(readFileSync(fixture(release, 'library.sqlite.gz'))))
  )

  const counts: Record<string, number> = {}
  for (let kill = 0; kill < KILLS; kill++) {
    const [operation, victim] = PLAN[kill % PLAN.length]
    const share = random()
    await test.step(`kill ${kill + 1}: the ${victim}, at ${share.toFixed(2)} of ${operation}`, async () => {
      if (operation !== 'migration') return run.killDuring(operation, victim, share)
      await margin.quit()
      for (const library of released) await killDuringMigration(library, 'real', share)
      await killDuringMigration(run.library, 'trial', share)
      if (kill + 1 < KILLS) await margin.launch()
    })
    counts[`${operation}, ${victim}`] = (counts[`${operation}, ${victim}`] ?? 0) + 1
  }
  console.log(`Kills with seed ${SEED}:`, counts)
})
