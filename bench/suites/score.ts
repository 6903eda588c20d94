// `margin predict` on one million rows and on ten: its memory must not grow with the file, and its time must
// grow only linearly.
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { formatCount } from '#core/phrases'
import type { Bench } from '../support/bench'
import { type CommandRun, runCommand } from '../support/command'
import { generateDataset } from '../support/generated'
import { checkTarget, formatMegabytes, formatSeconds, startTable } from '../support/report'

/** SCORE_ROWS resizes both files. Under a million rows the heap is still growing to its steady size. */
const ROWS = Number(process.env.SCORE_ROWS ?? 1_000_000)
const TIMES = 10
const SHAPE = { numbers: 6, categories: 2 }
const TRAINING_ROWS = 2000
const ALLOWED_EXCESS = 0.2

/** Writes the same rows over and over. That is a fair test, since scoring keeps nothing that a repeat could reuse. */
function writeRepeated(path: string, times: number): string {
  const text = readFileSync(path)
  const longer = path.replace(/\.csv$/, `-times-${times}.csv`)
  writeFileSync(longer, text)
  for (let copy = 1; copy < times; copy++) appendFileSync(longer, text.subarray(text.indexOf('\n') + 1))
  return longer
}

export default async function score(bench: Bench): Promise<void> {
  if (!bench.wants('score')) return
  const model = join(bench.scratch, 'scoring-model.json')
  const out = join(bench.scratch, 'predictions.csv')
  const training = generateDataset(bench, { ...SHAPE, rows: TRAINING_ROWS })
  const fit = JSON.parse(
    runCommand('train', training.path, '--target', training.target, '--folds=0', '--json', '--out', model)
      .output
  )
  const { path } = generateDataset(bench, { ...SHAPE, rows: ROWS })

  const printRow = startTable(
    `RBF, ${formatCount(fit.machines[0].supportVectors.length)} support vectors`,
    'time',
    'rows a second',
    'peak memory'
  )
  const measure = (file: string, rowCount: number): CommandRun => {
    const run = runCommand('predict', model, file, '--out', out)
    printRow(
      `${formatCount(rowCount)} rows`,
      formatSeconds(run.seconds),
      formatCount(rowCount / run.seconds),
      formatMegabytes(run.peakBytes)
    )
    return run
  }
  const longer = writeRepeated(path, TIMES)
  const small = measure(path, ROWS)
  const large = measure(longer, TIMES * ROWS)
  for (const file of [path, longer, out]) rmSync(file)

  const memory = large.peakBytes / small.peakBytes
  const time = large.seconds / small.seconds
  console.log()
  checkTarget(
    `${TIMES} times the rows: ${memory.toFixed(2)} times the memory (at most ${1 + ALLOWED_EXCESS})`,
    memory <= 1 + ALLOWED_EXCESS
  )
  checkTarget(
    `${TIMES} times the rows: ${time.toFixed(1)} times the time (at most ${TIMES * (1 + ALLOWED_EXCESS)})`,
    time <= TIMES * (1 + ALLOWED_EXCESS)
  )
}
