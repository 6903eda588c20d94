// The loss and the time of `margin auto`, beside those of CatBoost with its defaults on the same splits.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { dateParts } from '#core/features/date-parts'
import { evaluatorFor } from '#core/features/evaluate'
import { tabulate, valuesAt } from '#core/numeric/arrays'
import { type FitPlan, planFit } from '#core/pipeline/fit'
import { predictRows } from '#core/pipeline/predict'
import type { Effort } from '#core/search/best/effort'
import { localEngine } from '#core/svm/parallel/local-engine'
import { type Column, hasLevels, type Table } from '#core/table/table'
import { byTask, hasClasses } from '#core/tasks/by-task'
import { errorOf, type Goal, metrics, type MetricValues } from '#core/tasks/metrics'
import { readTarget, testPredictionsOf } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { decodeModelFile } from '#files/model-file/model-file'
import { completeSettings } from '#operations/complete-settings'
import { type Bench, geometricMean, type Suite } from '../support/bench'
import { runCommand, runJson } from '../support/command'
import { type Dataset, type DatasetName, findDataset, loadTable } from '../support/datasets'
import { runPeer } from '../support/python'
import { checkTarget, formatMegabytes, formatSeconds, startTable } from '../support/report'

const names: DatasetName[] = [
  'energy',
  'pima',
  'titanic',
  'concrete',
  'insurance',
  'cells',
  'fetal',
  'ames',
  'abalone',
  'spam',
  'calls',
  'wine',
  'riders',
  'bank',
  'staff',
  'telescope',
  'bikes',
  'satellite',
  'churn',
  'caravan',
  'mammography',
  'census'
]
const SEEDS = [1, 2, 3]
const HOLDOUT = 0.25
const MAX_RATIO_ON_ONE_TABLE = 1.15

interface Measurement {
  loss: number
  seconds: number
}

/** The results of one split. */
interface Run {
  normal: Measurement & { peakBytes: number }
  quick: Measurement
  peer: Measurement
  /** The loss of Margin's own boosted trees. */
  yardstick: number
}

/** Returns a column as numbers or codes. A date comes with its weekday and month. */
function cellsOf(column: Column, rows: Int32Array): Float64Array[] {
  if (hasLevels(column)) return [valuesAt(column.codes, rows)]
  const parts = column.type === 'date' ? [dateParts.weekday, dateParts.month] : []
  const partValues = parts.map(({ indexOfDate }) => {
    const values = new Float64Array(rows.length)
    evaluatorFor(indexOfDate({ op: 'value', source: column }), () => column)(rows, values)
    return values
  })
  return [valuesAt(column.values, rows), ...partValues]
}

/** The peer gets every column but the target, as the file has it. */
function peerInput(table: Table, { target, trainingRows, holdoutRows }: FitPlan): object {
  const columns = table.columns.filter(({ name }) => name !== target.name)
  const answers = byTask(target, {
    classify: ({ labels }): ArrayLike<number> => labels,
    regress: ({ values }) => values,
    outliers: () => []
  })
  const [train, test] = [trainingRows, holdoutRows].map((rows) => {
    const cells = columns.flatMap((column) => cellsOf(column, rows))
    const values = tabulate(
      rows.length * cells.length,
      (at) => cells[at % cells.length][Math.floor(at / cells.length)]
    )
    return { answers: valuesAt(answers, rows), cells: { rows: rows.length, columns: cells.length, values } }
  })
  const categorical = columns.flatMap((column) =>
    cellsOf(column, new Int32Array(0)).map(() => hasLevels(column))
  )
  return { train, test, categorical, classCount: hasClasses(target) ? target.classes.length : 0 }
}

/** Copies the header and some rows to a new file. Each row of these datasets is one line. */
function writeRows(bench: Bench, { path }: Dataset, rows: Int32Array): string {
  const bytes = readFileSync(path)
  const [header, ...lines] = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().split('\n')
  const copy = join(bench.scratch, 'training.csv')
  writeFileSync(copy, [header, ...Array.from(rows, (row) => lines[row])].join('\n'))
  return copy
}

function goalFor({ target }: Pick<FitPlan, 'target'>): Goal {
  if (!hasClasses(target)) return 'rmse'
  return target.classes.length === 2 ? 'rocAuc' : 'accuracy'
}

async function runSplit(bench: Bench, dataset: Dataset, seed: number): Promise<Run> {
  const table = await loadTable(dataset)
  const choices = {
    target: dataset.target,
    holdout: HOLDOUT,
    seed,
    split: { by: 'random' },
    extremes: 'keep'
  } as const
  const { settings } = await completeSettings(table, choices, unattended)
  const plan = planFit(table, settings, localEngine)
  const goal = goalFor(plan)
  const flags = ['--target', dataset.target, '--metric', goal, '--task', plan.target.task, '--folds=0']
  const trainingFile = writeRows(bench, dataset, plan.trainingRows)

  async function search(effort: Effort): Promise<Run['normal']> {
    const modelFile = join(bench.scratch, 'model.json')
    const run = runCommand(
      'auto',
      trainingFile,
      ...flags,
      '--holdout=0',
      '--effort',
      effort,
      '--out',
      modelFile
    )
    const { model } = decodeModelFile(readFileSync(modelFile), 'model')
    const predictions = await predictRows(model, table, plan.holdoutRows, unattended)
    const tested = testPredictionsOf(readTarget(table, model.settings), plan.holdoutRows, predictions)
    return { ...run, loss: errorOf(goal, metrics[goal].compute(tested) ?? NaN) }
  }
  const splitFlags = [`--holdout=${HOLDOUT}`, '--split=random', `--seed=${seed}`]
  const { yardsticks } = runJson<{ yardsticks: { boostedTrees: MetricValues } }>(
    'train',
    dataset.path,
    ...flags,
    ...splitFlags,
    '--kernel=linear',
    '--yardsticks'
  ).output
  return {
    normal: await search('normal'),
    quick: await search('quick'),
    peer: runPeer<Measurement>(bench, 'quality.py', peerInput(table, plan)) ?? { loss: NaN, seconds: NaN },
    yardstick: errorOf(goal, yardsticks.boostedTrees[goal] ?? NaN)
  }
}

/** Each figure is divided by CatBoost's. A ratio's limit applies to its geometric mean over the tables. */
const ratios: { name: string; limit: number | null; of(run: Run): number }[] = [
  { name: 'Loss', limit: 0.97, of: ({ normal, peer }) => normal.loss / peer.loss },
  { name: 'Time', limit: 1, of: ({ normal, peer }) => normal.seconds / peer.seconds },
  { name: 'Quick: loss', limit: null, of: ({ quick, peer }) => quick.loss / peer.loss },
  { name: 'Quick: time', limit: 1, of: ({ quick, peer }) => quick.seconds / peer.seconds },
  { name: 'Yardstick’s loss', limit: 1.05, of: ({ yardstick, peer }) => yardstick / peer.loss }
]

const suite: Suite = async (bench) => {
  const printRow = startTable('Against CatBoost', 'Margin', 'CatBoost', ...ratios.map(({ name }) => name))
  const byTable: number[][] = []
  let peakBytes = 0
  for (const name of names.filter(bench.wants)) {
    const dataset = findDataset(bench, name)
    if (!dataset) continue
    const runs: Run[] = []
    for (const seed of SEEDS) runs.push(await runSplit(bench, dataset, seed))
    const means = ratios.map((ratio) => geometricMean(runs.map(ratio.of)))
    const times = (['normal', 'peer'] as const).map((who) =>
      geometricMean(runs.map((run) => run[who].seconds))
    )
    printRow(name, ...times.map(formatSeconds), ...means.map((mean) => mean.toFixed(2)))
    byTable.push(means)
    peakBytes = Math.max(peakBytes, ...runs.map(({ normal }) => normal.peakBytes))
  }
  const overall = ratios.map((_, at) => geometricMean(byTable.map((means) => means[at])))
  printRow('Geometric mean', '', '', ...overall.map((mean) => mean.toFixed(3)))
  console.log()
  checkTarget(`The search takes up to ${formatMegabytes(peakBytes)} (target under 2 GB)`, peakBytes < 2e9)
  if (!bench.python) return

  ratios.forEach(({ name, limit }, at) => {
    if (limit !== null)
      checkTarget(`${name}: ${overall[at].toFixed(3)} (target at most ${limit})`, overall[at] <= limit)
  })
  const worst = Math.max(...byTable.map(([loss]) => loss))
  checkTarget(
    `Loss on the worst table: ${worst.toFixed(2)} (target at most ${MAX_RATIO_ON_ONE_TABLE})`,
    worst <= MAX_RATIO_ON_ONE_TABLE
  )
}

export default suite
