// The loss of the search's model and of Margin's yardsticks (its baseline models), compared with
// scikit-learn's learners on the same splits.
import { dateParts } from '#core/features/date-parts'
import { encodeRows } from '#core/features/encode'
import { evaluatorFor } from '#core/features/expression'
import { fitPreparation } from '#core/features/preparation'
import type { Transform } from '#core/features/transform'
import { tabulate, valuesAt } from '#core/numeric/arrays'
import { meanOf } from '#core/numeric/statistics'
import { type FitPlan, planFit } from '#core/pipeline/fit'
import { localEngine } from '#core/svm/parallel/local-engine'
import { type Column, columnsNamed, hasLevels } from '#core/table/table'
import { byTask, hasClasses } from '#core/tasks/by-task'
import { errorOf, type Goal, type MetricValues } from '#core/tasks/metrics'
import { readTarget } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import { type Bench, geometricMean, type Suite } from '../support/bench'
import { runJson } from '../support/command'
import { type Dataset, type DatasetName, findDataset, loadTable } from '../support/datasets'
import { runPeer } from '../support/python'
import { checkTarget, formatMegabytes, formatSeconds, startTable } from '../support/report'

const names: DatasetName[] = [
  'breast-cancer',
  'concrete',
  'cells',
  'ames',
  'abalone',
  'spam',
  'calls',
  'riders',
  'satellite',
  'churn',
  'caravan',
  'mammography',
  'census'
]
const SEEDS = [1, 2, 3]
const HOLDOUT = 0.25
/** The most levels that scikit-learn's trees accept in a category. */
const MAX_LEVELS = 255

interface AutoOutput {
  holdout: MetricValues
  yardsticks: Record<'linear' | 'boostedTrees', MetricValues>
}

/**
 * Prepares the same columns for the peers in two forms: encoded for a linear model, and as numbers and codes
 * for trees. Dates come with their parts.
 */
function peerInput({ table, target, settings, trainingRows, holdoutRows }: FitPlan): object {
  const columns = columnsNamed(table, settings.features)
  const dates = columns.filter(({ type }) => type === 'date')
  const transforms = dates.flatMap(({ name }) =>
    (['trend', 'weekday', 'month'] as const).map((kind): Transform => ({ column: name, kind }))
  )
  const preparation = fitPreparation(table, trainingRows, { ...settings, transforms })
  const cellsOf = (column: Column, rows: Int32Array): Float64Array[] => {
    if (hasLevels(column)) return [valuesAt(column.codes, rows).map((code) => (code < 0 ? NaN : code))]
    const parts = column.type === 'date' ? [dateParts.weekday, dateParts.month] : []
    return [
      valuesAt(column.values, rows),
      ...parts.map(({ indexOfDate }) => {
        const values = new Float64Array(rows.length)
        evaluatorFor(indexOfDate({ op: 'value', source: column }), () => column)(rows, values)
        return values
      })
    ]
  }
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
    return {
      answers: valuesAt(answers, rows),
      prepared: encodeRows(preparation, table, rows),
      coded: { rows: rows.length, columns: cells.length, values }
    }
  })
  const categorical = columns.flatMap((column) =>
    cellsOf(column, new Int32Array(0)).map(() => hasLevels(column) && column.levels.length <= MAX_LEVELS)
  )
  return { train, test, categorical, classCount: hasClasses(target) ? target.classes.length : 0 }
}

/**
 * The results of one split. The first six are losses: Margin's search and its two yardsticks, and then the
 * three peers.
 */
type Run = Record<
  | 'auto'
  | 'marginLinear'
  | 'marginTrees'
  | 'linear'
  | 'forest'
  | 'boosted'
  | 'autoSeconds'
  | 'tuneSeconds'
  | 'peakBytes',
  number
>

async function runSplit(bench: Bench, dataset: Dataset, seed: number): Promise<Run> {
  const loaded = await loadTable(dataset)
  const target = readTarget(loaded, { target: dataset.target, task: null, positive: null })
  let goal: Goal = 'rmse'
  if (hasClasses(target)) goal = target.classes.length === 2 ? 'rocAuc' : 'accuracy'
  const flags = [
    dataset.path,
    '--target',
    dataset.target,
    '--metric',
    goal,
    '--holdout',
    String(HOLDOUT),
    '--split',
    'random',
    '--seed',
    String(seed)
  ]
  const auto = runJson<AutoOutput>('auto', ...flags)
  const lossOf = (values: MetricValues): number => errorOf(goal, values[goal] ?? NaN)
  const { settings } = await completeSettings(
    loaded,
    { target: dataset.target, holdout: HOLDOUT, seed, split: { by: 'random' } },
    unattended
  )
  const dates = loaded.columns.filter(({ type }) => type === 'date').map(({ name }) => name)
  const plan = planFit(
    loaded,
    { ...settings, features: [...new Set([...settings.features, ...dates])], transforms: [] },
    localEngine
  )
  const peers = runPeer<Pick<Run, 'linear' | 'forest' | 'boosted'>>(bench, 'quality.py', peerInput(plan))
  return {
    linear: NaN,
    forest: NaN,
    boosted: NaN,
    ...peers,
    auto: lossOf(auto.output.holdout),
    marginLinear: lossOf(auto.output.yardsticks.linear),
    marginTrees: lossOf(auto.output.yardsticks.boostedTrees),
    autoSeconds: auto.seconds,
    peakBytes: auto.peakBytes,
    tuneSeconds: runJson('tune', ...flags).seconds
  }
}

const suite: Suite = async (bench) => {
  const ratios = {
    'auto / boosted': ({ auto, boosted }) => auto / boosted,
    'auto / forest': ({ auto, forest }) => auto / forest,
    'auto / linear': ({ auto, linear }) => auto / linear,
    'tree yardstick / boosted': ({ marginTrees, boosted }) => marginTrees / boosted,
    'linear yardstick / linear': ({ marginLinear, linear }) => marginLinear / linear,
    'time / tune’s': ({ autoSeconds, tuneSeconds }) => autoSeconds / tuneSeconds
  } satisfies Record<string, (run: Run) => number>
  const printRow = startTable('Table', 'Loss', 'Time', ...Object.keys(ratios))
  const totals: Run[] = []
  let peakBytes = 0
  for (const name of names.filter(bench.wants)) {
    const dataset = findDataset(bench, name)
    if (!dataset) continue
    const runs: Run[] = []
    for (const seed of SEEDS) runs.push(await runSplit(bench, dataset, seed))
    const mean = Object.fromEntries(
      Object.keys(runs[0]).map((key) => [key, meanOf(runs.map((run) => run[key as keyof Run]))])
    ) as Run
    printRow(
      name,
      mean.auto.toPrecision(4),
      formatSeconds(mean.autoSeconds),
      ...Object.values(ratios).map((ratioOf) => ratioOf(mean).toFixed(2))
    )
    totals.push(mean)
    peakBytes = Math.max(peakBytes, ...runs.map((run) => run.peakBytes))
  }
  const overall = (name: keyof typeof ratios): number => geometricMean(totals.map(ratios[name]))
  printRow(
    'Geometric mean',
    '',
    '',
    ...Object.keys(ratios).map((name) => overall(name as keyof typeof ratios).toFixed(2))
  )
  const targets = [
    ['auto / boosted', 0.97],
    ['tree yardstick / boosted', 1.05],
    ['linear yardstick / linear', 1.05],
    ['time / tune’s', 3]
  ] as const
  for (const [name, limit] of targets)
    if (!Number.isNaN(overall(name)))
      checkTarget(`${name}: ${overall(name).toFixed(2)} (target at most ${limit})`, overall(name) <= limit)
  checkTarget(`The search takes up to ${formatMegabytes(peakBytes)} (target under 2 GB)`, peakBytes < 2e9)
}

export default suite
