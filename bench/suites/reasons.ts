// Three reasons for each row: their time compared with the time to score the rows, and the command's memory as
// the rows grow.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { reasonsFor } from '#core/explain/reasons'
import { tabulate } from '#core/numeric/arrays'
import { formatCount } from '#core/phrases'
import { predictRows } from '#core/pipeline/predict'
import { localEngine } from '#core/svm/parallel/local-engine'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import { trainModel } from '#operations/train'
import { describeReason } from '#presentation/reasons'
import { type Bench, medianSeconds } from '../support/bench'
import { runCommand } from '../support/command'
import { findDataset, loadTable } from '../support/datasets'
import { generateDataset } from '../support/generated'
import { checkTarget, formatMegabytes, formatRatio, formatSeconds, startTable } from '../support/report'

const ROWS = 10_000
const REASONS = 3
const MAX_TIME_RATIO = 30
const SHAPE = { numbers: 6, categories: 2 }
/** With fewer rows the heap is still growing to its steady size. */
const FILE_ROWS = [500_000, 2_000_000]
const MAX_MEMORY_RATIO = 1.2

async function measureSpeed(bench: Bench): Promise<void> {
  const dataset = findDataset(bench, 'churn')
  if (!dataset) return
  const table = await loadTable(dataset)
  const rows = Int32Array.from(tabulate(ROWS, (at) => at % table.rowCount))
  const printRow = startTable(`churn, ${formatCount(ROWS)} rows`, 'scoring', `${REASONS} reasons`, 'ratio')
  let worst = 0
  for (const kernel of ['rbf', 'laplace', 'polynomial', 'linear'] as const) {
    const { settings } = await completeSettings(table, { target: dataset.target, kernel }, unattended)
    const model = await trainModel({ name: 'churn', table }, settings, {
      engine: localEngine,
      work: unattended
    })
    const scoring = await medianSeconds(() => predictRows(model, table, rows, unattended))
    const explaining = await medianSeconds(async () =>
      (await reasonsFor(model, { table, rows }, { maxReasons: REASONS }, unattended)).map((reasons) =>
        reasons.map(describeReason)
      )
    )
    printRow(kernel, formatSeconds(scoring), formatSeconds(explaining), formatRatio(explaining / scoring))
    worst = Math.max(worst, explaining / scoring)
  }
  console.log()
  checkTarget(
    `Reasons take up to ${formatRatio(worst)} the time of scoring (at most ${MAX_TIME_RATIO}×)`,
    worst <= MAX_TIME_RATIO
  )
}

function measureMemory(bench: Bench): void {
  const model = join(bench.scratch, 'reasons-model.json')
  const out = join(bench.scratch, 'reasons.csv')
  const training = generateDataset(bench, { ...SHAPE, rows: 500 })
  runCommand('train', training.path, '--target', training.target, '--folds=0', '--out', model)
  const printRow = startTable(`predict --reasons ${REASONS}`, 'time', 'peak memory')
  const [small, large] = FILE_ROWS.map((rows) => {
    const { path } = generateDataset(bench, { ...SHAPE, rows })
    const run = runCommand('predict', model, path, `--reasons=${REASONS}`, '--out', out)
    printRow(`${formatCount(rows)} rows`, formatSeconds(run.seconds), formatMegabytes(run.peakBytes))
    for (const file of [path, out]) rmSync(file)
    return run.peakBytes
  })
  console.log()
  checkTarget(
    `${FILE_ROWS[1] / FILE_ROWS[0]} times the rows: ${(large / small).toFixed(2)} times the memory (at most ${MAX_MEMORY_RATIO})`,
    large <= MAX_MEMORY_RATIO * small
  )
}

export default async function reasons(bench: Bench): Promise<void> {
  if (bench.wants('churn')) await measureSpeed(bench)
  if (bench.wants('memory')) measureMemory(bench)
}
