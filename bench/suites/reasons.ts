// Three reasons for each row: their time beside that of scoring the rows, and the command's memory as the rows grow.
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
import { type Bench, timed } from '../support/bench'
import { runCommand } from '../support/command'
import { findDataset, loadTable } from '../support/datasets'
import { generateDataset } from '../support/generated'
import { megabytes, ratio, seconds, table, verdict } from '../support/report'

const ROWS = 10_000
const REASONS = 3
const MOST_TIMES = 30
const SHAPE = { numbers: 6, categories: 2 }
/** With fewer rows the heap is still growing to its steady size. */
const FILE_ROWS = [500_000, 2_000_000]
const MOST_GROWTH = 1.2

async function speed(bench: Bench): Promise<void> {
  const dataset = findDataset(bench, 'churn')
  if (!dataset) return
  const read = await loadTable(dataset)
  const rows = Int32Array.from(tabulate(ROWS, (at) => at % read.rowCount))
  const row = table(`churn, ${formatCount(ROWS)} rows`, 'scoring', `${REASONS} reasons`, 'ratio')
  let worst = 0
  for (const kernel of ['rbf', 'laplace', 'polynomial', 'linear'] as const) {
    const { settings } = await completeSettings(read, { target: dataset.target, kernel }, unattended)
    const model = await trainModel({ name: 'churn', table: read }, settings, localEngine, unattended)
    const scoring = await timed(() => predictRows(model, read, rows, unattended))
    const explaining = await timed(async () =>
      (await reasonsFor(model, read, rows, { most: REASONS }, unattended)).map((own) =>
        own.map(describeReason)
      )
    )
    row(kernel, seconds(scoring), seconds(explaining), ratio(explaining / scoring))
    worst = Math.max(worst, explaining / scoring)
  }
  console.log()
  verdict(
    `Reasons take up to ${ratio(worst)} the time of scoring (at most ${MOST_TIMES}×)`,
    worst <= MOST_TIMES
  )
}

function memory(bench: Bench): void {
  const model = join(bench.scratch, 'reasons-model.json')
  const out = join(bench.scratch, 'reasons.csv')
  const training = generateDataset(bench, { ...SHAPE, rows: 500 })
  runCommand('train', training.path, '--target', training.target, '--folds=0', '--out', model)
  const row = table(`predict --reasons ${REASONS}`, 'time', 'peak memory')
  const [small, large] = FILE_ROWS.map((rows) => {
    const { path } = generateDataset(bench, { ...SHAPE, rows })
    const run = runCommand('predict', model, path, `--reasons=${REASONS}`, '--out', out)
    row(`${formatCount(rows)} rows`, seconds(run.seconds), megabytes(run.peakBytes))
    for (const file of [path, out]) rmSync(file)
    return run.peakBytes
  })
  console.log()
  verdict(
    `${FILE_ROWS[1] / FILE_ROWS[0]} times the rows: ${(large / small).toFixed(2)} times the memory (at most ${MOST_GROWTH})`,
    large <= MOST_GROWTH * small
  )
}

export default async function reasons(bench: Bench): Promise<void> {
  if (bench.wants('churn')) await speed(bench)
  if (bench.wants('memory')) memory(bench)
}
